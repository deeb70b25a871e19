"""Which column is which."""

import pytest

from exchange import reading
from exchange.formats import FORMATS
from exchange.reading import IGNORE, Category, Column, Misfit, Options, synonyms
from exchange.reading.options import plain
from tests.exchange.reading.saving import text, xlsx

REGISTER, CASES = "registration_number,profession", "reference,received"
STAYS = "episode_id,patient_id,admitted"


@pytest.mark.parametrize("separator", ",;\t")
def test_headings_are_known_in_any_case_and_by_their_synonyms(columns, separator):
    header = ["LICENCE\nNumber ", "Profession", "Gender", "Date of birth", "Note, if any"]
    assert columns(text([header, ["A 1", "Doctor", "M", "1980", "a;b"]], separator)) == {
        "registration_number": ["A 1"],
        "profession": ["doctor"],
        "sex": ["male"],
        "birth_date": ["1980"],
    }
    found = columns("Case #,Date received\nC1,2020-01-01", "complaints")
    assert list(found) == ["reference", "received"]


@pytest.mark.parametrize("kind", FORMATS)
def test_no_synonym_has_two_meanings(kind):
    layout = FORMATS[kind]
    meanings = {(plain(each), n) for n in layout.targets for each in [n, *synonyms.headings(n)]}
    assert len(dict(meanings)) == len(meanings)


def test_other_columns_are_left_out_and_named(read):
    sheet = read(f",{REGISTER},Phone,Unused,sex,Gender\n0,N1,doctor,555,,male,F")
    assert (sheet.problems, sheet.columns["sex"]) == ([], ["male"])
    assert sheet.notes == ["Columns left out: 'Column A', 'Phone', 'Gender'."]


@pytest.mark.parametrize(
    ("heading", "field"),
    [
        ("exclued", "excluded"),
        ("Exlcuded", "excluded"),
        ("Excluded (Y/N)", "excluded"),
        ("Is duplicate", "excluded"),
        ("Confidential", "restricted"),
        ("isues", "issues"),
        ("Licence numbr", "registration_number"),
        ("Final outcome", "outcome"),
    ],
)
def test_a_near_miss_must_be_mapped_or_ignored(read, heading, field):
    content = f"{CASES},{heading}\nC1,2020-01-01,"
    with pytest.raises(Misfit, match=f"may be {field}"):
        read(content, "complaints")
    assert field in read(content, "complaints", columns={heading: field}).columns
    assert field not in read(content, "complaints", columns={heading: IGNORE}).columns


def test_a_column_is_no_near_miss_of_one_that_the_file_has(columns):
    assert columns(f"{CASES},outcome,Outcome date\nC1,2020-01-01,resolved,x", "complaints")


def test_every_fault_of_a_header_is_reported_at_once(read):
    with pytest.raises(Misfit) as error:
        read("Title\nregistration_number,sex,Sex,Beruf,emial\n")
    assert str(error.value).splitlines()[:5] == [
        "The header in row 2 does not fit.",
        "There is no profession column.",
        "'emial' may be email. Map it or ignore it.",
        "sex comes twice: as 'sex' and 'Sex (column C)'.",
        "Not recognised: 'Beruf', 'emial'.",
    ]


def test_columns_with_the_same_heading_or_none_can_be_mapped(columns):
    mapped = {"Column A": "reference", "Date": "received", "Date (column C)": "closed"}
    found = columns(",Date,Date\nC1,2020-01-01,2020-02-02", "complaints", columns=mapped)
    assert found == {"reference": ["C1"], "received": ["2020-01-01"], "closed": ["2020-02-02"]}


@pytest.mark.parametrize(
    ("headings", "cells", "name"),
    [
        ("Surname,First name", "Li,Ada", "Ada Li"),
        ("Given name,Middle name,Family name", "Ada,,Li", "Ada Li"),
        ("Last name,Middle initial,Forename", "Li,B,Ada", "Ada B Li"),
        ("Name,First name,Last name", "Dr Ada Li,Ada,Li", "Dr Ada Li"),
        ("Full name,Surname", "Ada Li,Li", "Ada Li"),
    ],
)
def test_the_parts_of_a_name_are_joined(columns, headings, cells, name):
    assert columns(f"{REGISTER},{headings}\nN1,doctor,{cells}")["name"] == [name]


def test_name_beside_a_surname_is_asked_about(read, columns):
    content = f"{REGISTER},Name,Surname\nN1,doctor,Ada,Li"
    with pytest.raises(Misfit, match="'Name' may be first_name"):
        read(content)
    assert columns(content, columns={"Name": "first_name"})["name"] == ["Ada Li"]
    assert columns(content, columns={"Name": "name"})["name"] == ["Ada"]


def test_a_list_or_an_address_may_be_spread_over_columns(read, columns):
    header = f"{STAYS},Diagnosis 2,Principal diagnosis,Diagnosis 3"
    found = columns(f"{header}\nE1,P1,2020-01-01,I10,I50.0,NULL", "episodes")
    assert found["diagnoses"] == ["I500;I10"]
    with pytest.raises(Misfit, match="'Diagnosys 4' may be diagnoses"):
        read(f"{header},Diagnosys 4", "episodes")
    content = f"{REGISTER},Address 1,Address line 2,Town\nN1,doctor,1 High St,,Carlton"
    assert columns(content, columns={"Town": "address"})["address"] == ["1 High St, Carlton"]


def test_a_row_that_an_unquoted_comma_has_shifted_is_refused(read):
    rows = ["N1,doctor,Li, Ada,", "N2,doctor,Bo,", "N3,doctor,Wu, Al,High St"]
    assert read("\n".join([f"{REGISTER},name,address", *rows])).refused() == {2, 4}


def test_a_survey_gives_a_page_what_to_ask(survey):
    content = "Liste\nNummer;Profession;Emial;Registered from\n1;Arzt;;1/2/2020\n2;ARZT;;\n3;rn;;"
    found = survey(content)
    assert (found.header_row, found.rows, found.missing) == (2, 3, ["registration_number"])
    assert found.columns[:3] == [
        Column("Nummer", "", ["1", "2", "3"]),
        Column("Profession", "profession", ["Arzt", "ARZT", "rn"]),
        Column("Emial", "", [], resembles="email"),
    ]
    assert found.unknown == [Category("profession", "Arzt", 2)]
    assert ([each.option for each in found.questions], found.readable) == (["date_order"], False)

    mapped = {"nummer": "registration_number", "Emial": IGNORE, "Elsewhere": "sex"}
    values = {"profession": {"arzt": "doctor"}}
    found = survey(content, columns=mapped, values=values, date_order="dmy")
    assert (found.readable, found.unknown, found.columns[2].ignored) == (True, [], True)


def test_a_value_for_every_row_is_quoted_as_a_column(saved):
    path, options = saved("Licence number,Name\nN1"), Options(every_row={"profession": "doctor"})
    assert list(reading.original_rows(path, FORMATS["practitioners"], options, [2])) == [
        (1, ["Licence number", "Name", "profession"]),
        (2, ["N1", "", "doctor"]),
    ]


@pytest.mark.parametrize("save", [text, xlsx])
def test_quoted_rows_mean_the_same_without_the_rest_of_their_file(saved, columns, save):
    content = (
        f"{REGISTER},name,registered_from,clinical_hours,Phone\n".replace(",", ";")
        + "N1;doctor;;03/25/2020;1,5;\nN2;doctor;'=Li;01/02/2020;1,234;555"
    )
    layout = FORMATS["practitioners"]
    (_, header), (number, row) = reading.original_rows(saved(content), layout, Options(), [3])
    assert (number, row) == (3, ["N2", "doctor", "=Li", "2020-01-02", "1.2340", "555"])
    again = columns(save([[*synonyms.OWN_HEADINGS, *header], ["Why", 3, *row]]))
    assert again == {name: values[1:] for name, values in columns(content).items()}
