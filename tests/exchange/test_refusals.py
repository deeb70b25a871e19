"""A bad file is refused by row and column, and nothing is written."""

import gzip
import re

import pytest

from tests.helpers import complaint, practitioner
from tests.scoring.support import change_part

VALID = {
    "practitioners": {"registration_number": "N{}", "profession": "doctor"},
    "complaints": {"reference": "C{}", "registration_number": "D1", "received": "2020-06-01"},
    "episodes": {"episode_id": "E{}", "patient_id": "P1", "admitted": "2020-06-01"},
}
REGISTER, CASES = "registration_number,profession", "reference,registration_number,received"


@pytest.fixture(autouse=True)
def doctor(agency):
    return practitioner(registration_number="D1", registered_from="2010-01-01")


def places(ran):
    return [(int(row), column) for row, column in re.findall(r"^Row (\d+), (\w+):", ran.err, re.M)]


@pytest.mark.parametrize(
    ("kind", "column", "cell", "says"),
    [
        ("practitioners", "registration_number", "", "required"),
        ("practitioners", "registration_number", "9" * 65, "64"),
        ("practitioners", "profession", "", "required"),
        ("practitioners", "profession", "wizard", "wizard"),
        ("practitioners", "specialty", "surgery", "general_surgery"),
        ("practitioners", "birth_date", "1980-02-30", "1980-02-30"),
        ("practitioners", "birth_date", "80", "80"),
        ("practitioners", "birth_date", "2999", "future"),
        ("practitioners", "clinical_hours", "169", "168"),
        ("practitioners", "email", "nobody", "email"),
        ("practitioners", "name", "a\0b", "null"),
        ("complaints", "registration_number", "D2", "not in the register"),
        ("complaints", "received", "", "required"),
        ("complaints", "received", "2999-01-01", "future"),
        ("complaints", "received", "2021-02-29", "2021-02-29"),
        ("complaints", "received", "0020-06-01", "1900"),
        ("complaints", "closed", "2020-05-31", "before"),
        ("complaints", "notified", "2020-05-31", "before"),
        ("complaints", "issues", "honesty;rudeness", "rudeness"),
        ("complaints", "excluded", "withdrawn", "duplicate"),
        ("complaints", "restricted", "maybe", "yes"),
        ("episodes", "patient_id", "", "required"),
        ("episodes", "age", "-1", "0"),
        ("episodes", "age", "54.5", "whole"),
        ("episodes", "age", "1e30", "125"),
        ("episodes", "discharged", "2020-05-31", "before"),
        ("episodes", "diagnoses", "41401", "ICD-10"),
        ("episodes", "admission_drugs", "aspirin", "ATC"),
        ("episodes", "admission_drugs", "none;N02", "none"),
        ("episodes", "creatinine_admission", "1.1", "mg/dL"),
        ("episodes", "creatinine_unit", "mmol/L", "umol/L"),
        ("episodes", "imaging_cost", "-5", "zero or more"),
        ("episodes", "imaging_cost", "nan", "not a number"),
        ("episodes", "imaging_cost", "1e999", "not a number"),
    ],
)
def test_a_bad_cell_is_named_and_nothing_is_written(ingest, everything, kind, column, cell, says):
    good = {column: ""} | VALID[kind]
    rows = [good, good | {column: cell}]
    before = everything()
    ran = ingest(
        kind, ",".join(good), *(",".join(r.values()).format(n) for n, r in enumerate(rows))
    )
    assert (ran.ok, ran.out, places(ran)) == (False, "", [(3, column)])
    assert says in ran.err.splitlines()[0].partition(":")[2]
    assert everything() == before


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b"registration_number,name\nN1,", "no profession column"),
        ("a.csv", b"%s,specalty\nN1,doctor,", "may be specialty"),
        ("a.csv", b"%s,sex,sex\nN1,doctor,male,female", "sex comes twice"),
        ("a.csv", b"%s,name\nN1,doctor,Li, Ada", "Row 2"),
        ("a.csv", b'%s,name\nN1,doctor,Ada\nN2,doctor,"Li\nN3,doctor,Bo', "Row 3"),
        ("a.csv", b"%PDF-1.7\n\xe2\xe3\xcf\xd3", "a PDF"),
        ("a.csv.gz", gzip.compress(REGISTER.encode() + b"\nN1,doctor" * 50)[:-9], "gzip"),
        ("a.csv", None, "No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_explained(forewarn, everything, tmp_path, name, content, says):
    if content is not None:
        (tmp_path / name).write_bytes(re.sub(rb"^%s", REGISTER.encode(), content))
    before = everything()
    ran = forewarn("ingest", "practitioners", tmp_path / name)
    assert not ran.ok
    assert says in ran.err
    assert everything() == before


@pytest.mark.parametrize(
    ("kind", "lines", "column"),
    [
        ("practitioners", [REGISTER, "N1,doctor", "N2,doctor", "N1,dentist"], "profession"),
        (
            "complaints",
            [CASES, "C1,D1,2020-01-01", "C2,D1,2020-01-01", "C1,,2020-01-02"],
            "received",
        ),
    ],
)
def test_rows_that_disagree_are_both_refused(ingest, kind, lines, column):
    ran = ingest(kind, *lines)
    assert (ran.ok, places(ran)) == (False, [(2, column), (4, column)])
    assert "Rows 2 and 4" in ran.err


def test_a_row_is_checked_against_the_stored_columns_that_the_file_lacks(ingest, doctor):
    ran = ingest("practitioners", f"{REGISTER},registered_to", "D1,doctor,2009-12-31")
    assert places(ran) == [(2, "registered_to")]

    case = complaint(doctor, None, reference="C1", received="2020-01-01")
    change_part(case, doctor, notified="2020-01-05")
    assert places(ingest("complaints", CASES, "C1,,2020-01-06")) == [(2, "received")]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(ingest):
    lines = [f"{REGISTER},address", 'N1,doctor,"1 High St\nCarlton"', "", "N2,wizard,", "N3,,"]
    assert places(ingest("practitioners", *lines)) == [(4, "profession"), (5, "profession")]


@pytest.mark.parametrize(
    ("row", "columns"),
    [
        ("C1,D1,2020-13-01,rudeness,", ["issues", "received"]),
        ("C1,D2,2020-06-01,rudeness,", ["issues", "registration_number"]),
        ("C1,D1,2020-06-01,rudeness,2020-05-01", ["closed", "issues"]),
    ],
)
def test_every_problem_of_a_row_is_reported_in_one_pass(ingest, row, columns):
    ran = ingest("complaints", f"{CASES},issues,closed", row)
    assert sorted(places(ran)) == [(2, column) for column in columns]


def test_skip_invalid_loads_the_rest_and_names_what_it_left(ingest, exported):
    rows = ["C1,D1,2020-01-01", "C2,D2,2020-01-01", "C3,D1,soon", "C4,,2020-01-01"]
    ran = ingest("complaints", CASES, *rows, options=["--skip-invalid"])
    assert (ran.ok, ran.out) == (True, "2 new, 0 changed, 0 unchanged, 2 refused.\n")
    assert places(ran) == [(3, "registration_number"), (4, "received")]
    assert exported("complaints", "reference") == [("C1",), ("C4",)]
    assert exported("practitioners", "registration_number") == [("D1",)]


@pytest.mark.parametrize("kind", VALID)
def test_a_file_with_no_valid_row_or_no_row_at_all_writes_nothing(ingest, everything, kind):
    before, header = everything(), ",".join(VALID[kind])
    assert ingest(kind, header).out.startswith("0 new")
    assert ingest(kind, header, "X1", options=["--skip-invalid"]).out.endswith("1 refused.\n")
    assert everything() == before


@pytest.mark.parametrize(("options", "ok"), [([], False), (["--skip-invalid"], True)])
def test_a_dry_run_reports_the_problems_and_writes_nothing(ingest, everything, options, ok):
    before = everything()
    ran = ingest("practitioners", REGISTER, "N1,doctor", "N2,", options=["--dry-run", *options])
    assert (ran.ok, places(ran)) == (ok, [(3, "profession")])
    assert everything() == before
