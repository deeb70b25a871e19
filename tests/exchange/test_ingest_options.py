"""The `ingest` command's options, and real agencies' files."""

import pytest

from episodes.models import Episode
from tests.exchange.reading.saving import xlsx
from tests.helpers import REFERENCE_DATA, days_ago, practitioner
from tests.scoring.support import key, stored

REGISTER = "registration_number,profession"
GERMAN = ["Nummer;Beruf;emial;Telefon", "N1;Arzt;x;555"]
MAPPING = [
    *("--map", "registration_number=Nummer", "--map", "profession=beruf"),
    *("--ignore", "emial", "--value", "profession:doctor=Arzt"),
]


def test_columns_and_categories_are_mapped_once(ingest, exported):
    assert "Pass --map FIELD=HEADER, or --ignore HEADER." in ingest("practitioners", *GERMAN).err
    assert "--value FIELD:OURS=THEIRS" in ingest("practitioners", *GERMAN, options=MAPPING[:-2]).err
    assert ingest("practitioners", *GERMAN, options=[*MAPPING, "--dry-run"]).ok
    assert not ingest("practitioners", *GERMAN).ok

    ran = ingest("practitioners", *GERMAN, options=MAPPING)
    assert "Columns left out: 'emial', 'Telefon'." in ran.err
    assert "`forewarn undo " in ran.err
    assert ingest("practitioners", GERMAN[0], "N2;ARZT;;").ok
    assert ingest("practitioners", REGISTER, "N3,doctor").ok
    assert exported("practitioners", "profession", "email") == [("doctor", "")] * 3


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--map", "sex"], "is not FIELD=HEADER"),
        (["--map", "colour=Note"], "'colour' is not one of"),
        (["--map", "name=Noet"], "No column is headed 'Noet'"),
        (["--map", "name=Note", "--ignore", "NOTE"], "mapped twice"),
        (["--ignore", " "], "blank"),
        (["--ignore", "profession"], "no profession column"),
        (["--value", "sex=W"], "is not FIELD:OURS=THEIRS"),
        (["--value", "sex:woman=W"], "'woman' is not one of: female"),
        (["--value", "name:a=b"], "not a field that has categories"),
        (["--value", "profession:=Other"], "required"),
        (["--every-row", "sex"], "is not FIELD=VALUE"),
        (["--every-row", "sex=W"], "'W' is not one of"),
        (["--sheet", "Register"], "no sheets"),
    ],
)
def test_a_wrong_option_is_explained_and_nothing_is_written(ingest, everything, options, says):
    before = everything()
    ran = ingest("practitioners", f"{REGISTER},Note", "N1,doctor,x", options=options)
    assert (ran.ok, says in ran.err, everything()) == (False, True, before), ran.err


def test_each_question_names_the_option_that_answers_it(forewarn, exported, tmp_path):
    rows = [[*REGISTER.split(","), "registered_from", "clinical_hours"]]
    rows.append(["N1", "doctor", "01/02/2020", "1,125"])
    (file := tmp_path / "register.xlsx").write_bytes(xlsx(Old=rows[:1], New=rows))
    command = ["ingest", "practitioners", file]
    assert "Pass --sheet NAME." in forewarn(*command).err
    asked = forewarn(*command, "--sheet", "New").err
    assert "Pass --date-order dmy or mdy." in asked
    assert "Pass --decimal-mark point or comma." in asked
    assert forewarn(*command, "--sheet=New", "--date-order=mdy", "--decimal-mark=comma").ok
    found = exported("practitioners", "registered_from", "clinical_hours")
    assert found == [("2020-01-02", "1.125")]


def test_a_board_for_one_profession_names_it_once(ingest, exported):
    options = ["--every-row", "profession=dentist"]
    assert ingest("practitioners", "Licence number,Name", "N1,Ada Li", options=options).ok
    assert "own column" in ingest("practitioners", REGISTER, "N2,doctor", options=options).err
    assert exported("practitioners", "profession") == [("dentist",), ("doctor",)]
    assert not ingest("practitioners", "Licence number,Name", "N3,Bo Li").ok


def test_a_dry_run_tells_of_the_flags_that_would_open(ingest):
    doctor = practitioner()
    lines = ["reference,registration_number,received", f"C1,{key(doctor)},{days_ago(1)}"]
    ran = ingest("complaints", *lines, options=["--dry-run"])
    assert ran.err == "Flags that would open. Letter: 1.\n"


def test_what_looks_odd_in_real_files_is_accepted(ingest):
    young = [
        "registration_number,profession,birth_date,registered_from",
        "N1,midwife,2000,2016-08-01",
    ]
    assert ingest("practitioners", *young).ok
    drugs = ";".join(f"A{n:02}" for n in range(100))
    assert ingest(
        "episodes",
        "episode_id,patient_id,admitted,discharged,admission_drugs",
        f"E1,P1,2020-01-01,2020-01-09,{drugs}",
        "E2,P1,2020-01-05,2020-01-12,",
    ).ok


def test_two_codes_of_one_condition_count_once(ingest):
    header = "episode_id,patient_id,age,admitted,discharged,diagnoses"
    assert ingest("episodes", header, "E1,P1,30,2020-01-01,2020-01-02,I21.1;I21.2").ok
    assert stored(Episode.objects.get())["charlson"]["score"] == 1


@pytest.mark.skipif(not REFERENCE_DATA.exists(), reason="needs the public data sets")
class TestAgencyExports:
    @pytest.fixture
    def load(self, forewarn):
        def run(kind, name, *options):
            return forewarn("ingest", kind, REFERENCE_DATA / "agency-exports" / name, *options)

        return run

    def test_a_register_in_windows_1252_under_a_title(self, load, exported):
        file = "br_ans_register_cp1252.csv"
        assert "header in row 3 does not fit" in load("practitioners", file).err
        ran = load(
            *("practitioners", file, "--skip-invalid", "--map=registration_number=CNPJ"),
            *("--map=profession=Modalidade", "--value=profession:other=Autogestão"),
            *("--map=address=Cidade", "--map=registered_from=Data Registro ANS"),
        )
        assert "'Administradora de Benefícios' is not one of" in ran.err
        found = exported("practitioners", "registration_number", "address", "registered_from")
        assert found[0] == ("11828089000103", "Brasília", "2012-01-12")

    def test_the_same_register_with_its_numbers_rounded(self, load):
        options = ["--map=registration_number=CNPJ", "--map=profession=Modalidade"]
        ran = load("practitioners", "br_ans_register_excel_resaved.csv", *options)
        assert "Row 2, registration_number: '1,18281E+13' is a long number that a spread" in ran.err

    def test_a_workbook_with_line_breaks_in_its_header(self, load, exported):
        file = "ca_medical_board_alerts_2023.xlsx"
        assert "There is no profession column." in load("practitioners", file).err
        options = [
            "--map=reference=NAME",
            "--map=received=Date of action",
            "--ignore=Alert issue date",
        ]
        ran = load("complaints", file, *options)
        assert "Row 2, registration_number: 'A 1' is not in the register." in ran.err
        ran = load("practitioners", file, "--every-row=profession=doctor")
        assert ran.ok, ran.err
        assert exported("practitioners", "registration_number", "name")[0] == (
            "A 1",
            "Person, No000001",
        )

    def test_xml_that_is_named_as_a_workbook(self, load):
        assert "Excel 2003 XML" in load("practitioners", "ny_opmc_spreadsheetml.xls").err
