"""What a cell means."""

import pytest
import time_machine

from exchange.formats import FORMATS
from exchange.reading import Unanswered
from tests.exchange.reading.saving import text

VALID = {
    "practitioners": {"registration_number": "N{}", "profession": "doctor"},
    "complaints": {"reference": "C{}", "received": "2020-06-01"},
    "episodes": {"episode_id": "E{}", "patient_id": "P1", "admitted": "2020-06-01"},
}


@pytest.fixture
def column(read):
    """The values of a column with these cells, and the reason in place of each that is refused."""

    def run(name, *cells, separator=";", **options):
        kind = next(kind for kind, layout in FORMATS.items() if name in layout.fields)
        rows = [
            {key: value.format(n) for key, value in VALID[kind].items()} | {name: cell}
            for n, cell in enumerate(cells)
        ]
        sheet = read(text([rows[0], *map(dict.values, rows)], separator), kind, **options)
        found = dict(zip(sheet.numbers, sheet.columns[name], strict=True))
        found |= {problem.row: problem.message for problem in sheet.problems}
        return [found[number] for number in sorted(found)]

    return run


@pytest.mark.parametrize(
    ("name", "cells", "value"),
    [
        ("sex", ["Male", "M", " m. "], "male"),
        ("specialty", ["General Practice", "GP", "general-practice"], "general_practice"),
        ("specialty", ["Obstetrics & Gynaecology", "O&G"], "obstetrics_gynaecology"),
        ("specialty", ["", "N/A", "NULL", "-"], ""),
        ("name", ["Null"], "Null"),
        ("excluded", ["No", "FALSE"], ""),
        ("restricted", ["Y", "TRUE", "1"], True),
        ("judged_complex", ["N", "false", "0"], False),
        ("judged_complex", ["", "NA"], None),
        ("creatinine_unit", ["µmol/l", "μmol/L", ""], "umol/L"),
        ("issues", ["Honesty; Mental health", "honesty, mental_health;"], "honesty;mental_health"),
        ("issues", ["", ";", "n/a"], "unknown"),
        ("diagnoses", ["I50.0", "I500", "i50.0", " I50.0 ", "I50.0*"], "I500"),
        ("diagnoses", ["C7A8;V270XXA", "C7A8, V270XXA", "C7A8 V270XXA"], "C7A8;V270XXA"),
        ("diagnoses", ["", ";", "NULL"], None),
        ("admission_drugs", ["None"], ""),
        ("admission_drugs", ["", " ; ", "NA"], None),
        ("age", ["54", "54.0", "54,0"], 54),
        ("imaging_cost", ["1234.5", "1.234,5", "$1,234.50", "1 234,5 €", "1'234.5"], 1234.5),
        ("birth_date", ["1980", "1980.0"], "1980"),
        ("birth_date", ["25/03/1980", "29305"], "1980-03-25"),
        (
            "registered_from",
            [
                *("2024-03-05", "2024/3/5", "20240305", "45356", "45356.75", "2024-Mar-05"),
                *("5 Mar 2024", "05-MAR-24", "05MAR2024:10:00:00", "5th of March 2024"),
                *("March 5, 2024", "Tuesday, 5 March 2024", "2024-03-05 23:59:59.999"),
                *("2024-03-05T23:30:00-08:00", "2024-03-05T00:00Z", "5 Mar 2024 1:05 PM"),
            ],
            "2024-03-05",
        ),
    ],
)
def test_each_spelling_gives_one_value(column, name, cells, value):
    assert column(name, *cells) == [value] * len(cells)


@pytest.mark.parametrize(
    ("name", "cells", "says"),
    [
        ("registration_number", ["1,18281E+13", "1.18281E+13", "1e+15"], "spreadsheet has rounded"),
        ("patient_id", ["NULL", "NA", "n/a", "-"], "stands for a missing value"),
        ("registration_number", ["Total", "Grand total", "TOTAL: 25", "Subtotal"], "row of totals"),
        ("profession", ["Wizard", "Nurse"], "is not one of"),
        ("profession", ["N/A"], "required"),
        ("sex", ["U", "1"], "is not one of"),
        ("excluded", ["yes"], "is not one of"),
        ("creatinine_unit", ["mmol/L"], "is not one of"),
        ("diagnoses", ["41401", "I10;414.01"], "not an ICD-10 code. It looks like ICD-9"),
        ("imaging_cost", ["1,2,3", "12 34", "<0.1", "5%", "1_000", "١٢"], "not a number"),
        (
            "registered_from",
            ["2024", "Mar 2024", "5 Mar", "31/04/2024", "5 Foo 2024", "2024-25-03", "12:30", "7"],
            "not a day",
        ),
    ],
)
def test_what_cannot_be_known_is_refused(column, name, cells, says):
    assert [says in reason for reason in column(name, *cells)] == [True] * len(cells)


def test_an_identifier_is_otherwise_kept_as_it_is(column):
    kept = ["004512", "12E34", "2019.10", "'007", "2019.0", "007.0", "Totally"]
    assert column("registration_number", *kept) == kept


def test_a_whole_number_with_a_point_is_mended_and_pointed_out(read):
    sheet = read("registration_number,profession\n12345.0,doctor")
    assert sheet.columns["registration_number"] == ["12345"]
    assert "'12345.0' was read as 12345" in sheet.notes[0]


def test_dates_that_could_start_with_a_short_year_are_asked_about(column):
    with pytest.raises(Unanswered, match="'24-03-05' could start with the year"):
        column("registered_from", "24-03-05", "09-11-17")
    assert column("registered_from", "24-03-05", date_order="dmy") == ["2005-03-24"]
    assert column("registered_from", "24-03-05", "25-03-98") == ["2005-03-24", "1998-03-25"]


def test_an_agencys_own_categories_are_mapped(column):
    own = {"Fraud, billing": "honesty", "1.11": "procedures", "11.1": "treatment", "None": ""}
    cells = ["FRAUD, BILLING; 1.11", "11.1", "none", "Rude;Late"]
    *known, unknown = column("issues", *cells, values={"issues": own})
    assert known == ["honesty;procedures", "treatment", "unknown"]
    assert "'Rude' is not" in unknown
    assert "'Late' is not" in unknown
    assert column("sex", "M", values={"sex": {"m": "female"}}) == ["female"]  # mujer


def test_one_date_settles_the_order_for_the_whole_file(column, columns):
    assert column("registered_from", "01/02/2024", "25/03/2024") == ["2024-02-01", "2024-03-25"]
    assert column("registered_from", "1/2/2024", "3/25/2024 9:00") == ["2024-01-02", "2024-03-25"]
    content = "reference,received,closed\nC1,01.02.2024,25.03.2024"
    assert columns(content, "complaints")["received"] == ["2024-02-01"]


@pytest.mark.parametrize("cell", ["01/02/2024", '="01/02/2024"', "1-2-24 10:00"])
def test_dates_that_fit_both_orders_are_asked_about(column, cell):
    with pytest.raises(Unanswered, match=r"Every date fits both orders, such as .* in row 3"):
        column("registered_from", "2024-03-25", cell)
    assert column("registered_from", cell, date_order="dmy") == ["2024-02-01"]
    assert column("registered_from", cell, date_order="mdy") == ["2024-01-02"]


def test_dates_in_both_orders_are_not_both_taken(column):
    with pytest.raises(Unanswered, match=r"row 2 has the day first, but .* row 3 has the month"):
        column("registered_from", "25/03/2024", "03/25/2024")
    day, reason = column("registered_from", "25/03/2024", "03/25/2024", date_order="dmy")
    assert (day, "day first" in reason) == ("2024-03-25", True)


@time_machine.travel("2027-01-15")
def test_a_year_of_two_digits_is_placed_and_pointed_out(column, read):
    assert column("birth_date", "25/3/25", "25/3/05") == ["1925-03-25", "2005-03-25"]
    assert column("registered_to", "25/3/30", "25/3/75") == ["2030-03-25", "1975-03-25"]
    assert "future" in column("received", "25/3/28")[0]
    assert read("reference,received\nC1,25/3/24", "complaints").notes == [
        "Some dates in received have no full year: '25/3/24' was read as 2024-03-25."
    ]


@pytest.mark.parametrize(
    ("cells", "separator", "first"),
    [
        (["1.234"], ",", 1.234),
        (["1.234", "2.5"], ";", 1.234),
        (["1.234", "2,5"], ";", 1234),
        (["1,234", "2.5"], ",", 1234),
        (["1,234", "0,125"], ";", 1.234),
    ],
)
def test_the_files_other_numbers_tell_decimals_from_thousands(column, cells, separator, first):
    assert column("imaging_cost", *cells, separator=separator)[0] == first


@pytest.mark.parametrize(
    ("cells", "separator"),
    [(["1.234"], ";"), (["1.234", "1,234"], ","), (["1.234", "2.5", "2,5"], "\t")],
)
def test_where_they_do_not_the_mark_is_asked_for(column, cells, separator):
    with pytest.raises(Unanswered, match="decimals or thousands"):
        column("imaging_cost", *cells, separator=separator)
    assert column("imaging_cost", *cells, separator=separator, decimal_mark="comma")[0] == 1234
