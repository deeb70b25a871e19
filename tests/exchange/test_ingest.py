"""What a valid file adds and changes."""

import gzip

import pytest
from django.db import connection

from tests.helpers import EXAMPLES, complaint, days_ago, episode, practitioner
from tests.scoring.support import change_part, flags, key, result, stored

KINDS = ["practitioners", "complaints", "episodes"]
CASES = "reference,registration_number,received"


def test_a_known_practitioner_changes_in_the_files_columns_only(ingest, exported):
    doctor = practitioner(name="Ada Li")
    complaint(doctor)
    ran = ingest(
        "practitioners",
        "profession,registration_number,specialty,location",
        f"doctor,{key(doctor)},dermatology,",
    )
    assert ran.out == "0 new, 1 changed, 0 unchanged, 0 refused.\n"
    assert exported("practitioners", "name", "sex", "specialty", "location") == [
        ("Ada Li", "male", "dermatology", "")
    ]
    assert result(stored(doctor)["prone"]) == (6, 6, "cme")


def test_a_known_episode_changes_in_the_files_columns_only(ingest, exported):
    stay = episode(creatinine_admission=0.9, creatinine_unit="mg/dL")
    row = f"{stay.episode_id},{stay.patient_id},{stay.admitted},1.2"
    assert ingest("episodes", "episode_id,patient_id,admitted,creatinine_discharge", row).ok
    columns = ["age", "admission_drugs", "creatinine_unit", "creatinine_discharge"]
    assert exported("episodes", *columns) == [("50", "none", "mg/dL", "1.2")]
    assert stored(stay)["pca"]["score"] == 34


def test_a_row_changes_its_practitioners_part_and_the_complaint_for_everyone(ingest, exported):
    named, left_out = practitioner(), practitioner()
    complaint(named, left_out, reference="C1", summary="Rude.")
    assert ingest("complaints", f"{CASES},outcome", f"C1,{key(named)},2020-01-01,resolved").ok
    assert exported("complaints", "received", "summary", "issues", "outcome") == [
        ("2020-01-01", "Rude.", "treatment", "resolved"),
        ("2020-01-01", "Rude.", "treatment", ""),
    ]
    assert result(stored(left_out)["prone"]) == (4, 4, "")


def test_a_file_without_registration_numbers_adds_nobody_to_a_known_complaint(ingest, exported):
    doctor = practitioner()
    complaint(doctor, reference="C1", received="2020-01-01")
    assert ingest("complaints", "reference,received,closed", "C1,2020-01-01,2020-02-01").ok
    assert exported("complaints", "registration_number", "closed") == [(key(doctor), "2020-02-01")]


def test_an_outcome_with_no_registration_number_is_refused_where_several_are_named(ingest):
    complaint(practitioner(), practitioner(), reference="C1", received="2020-01-01")
    ran = ingest("complaints", "reference,received,outcome", "C1,2020-01-01,resolved")
    assert not ran.ok
    assert "Row 2, outcome: The complaint names several" in ran.err


def test_the_same_files_twice_change_nothing(forewarn, everything):
    for kind in KINDS:
        assert forewarn("ingest", kind, EXAMPLES / f"{kind}.csv").ok
    before = everything()
    for kind in KINDS:
        assert forewarn("ingest", kind, EXAMPLES / f"{kind}.csv").out.startswith("0 new, 0 changed")
    assert everything() == before


def test_the_same_row_twice_is_one_complaint(ingest):
    doctor = practitioner()
    row = f"C1,{key(doctor)},{days_ago(1)}"
    assert ingest("complaints", CASES, row, row).out.startswith("1 new")
    assert stored(doctor)["prone"]["score"] == 4


@pytest.mark.parametrize(
    ("columns", "cells"), [("", ""), (",excluded,restricted", ",,"), (",restricted", ",no")]
)
def test_a_file_never_lifts_an_exclusion_or_a_restriction(ingest, exported, columns, cells):
    doctor, added = practitioner(), practitioner()
    change_part(complaint(doctor, reference="C1", restricted=True), doctor, excluded="vexatious")
    rows = [f"C1,{key(each)},2020-01-01{cells}" for each in (doctor, added)]
    assert ingest("complaints", CASES + columns, *rows).ok
    assert exported("complaints", "received", "excluded", "restricted") == [
        ("2020-01-01", "vexatious", "yes"),
        ("2020-01-01", "", "yes"),
    ]


def test_a_file_can_exclude_and_restrict(ingest, exported):
    doctor = practitioner()
    complaint(doctor, reference="C1")
    row = f"C1,{key(doctor)},{days_ago(0)},duplicate,yes"
    assert ingest("complaints", f"{CASES},excluded,restricted", row).ok
    assert exported("complaints", "excluded", "restricted") == [("duplicate", "yes")]
    assert "prone" not in stored(doctor)


def test_ingest_returns_with_its_flags_raised_when_no_worker_runs(ingest, no_worker):
    doctor = practitioner(registered_from=days_ago(10))
    assert ingest("complaints", CASES, f"C1,{key(doctor)},{days_ago(20)}").ok
    assert [flag["tier"] for flag in flags(doctor)] == ["letter"]


def test_a_gzipped_file_gives_the_same_records(forewarn, exported, tmp_path):
    file = tmp_path / "register.csv.gz"
    text = "registration_number,name,profession\r\n004512,Zoë Núñez,doctor\r\n"
    file.write_bytes(gzip.compress(text.encode()))
    assert forewarn("ingest", "practitioners", file).ok
    assert exported("practitioners", "registration_number", "name") == [("004512", "Zoë Núñez")]


def test_blank_cells_are_missing_and_unusual_values_are_accepted(ingest, exported):
    assert ingest("complaints", f"{CASES},issues,closed", "C1,,2020-01-01,,2020-01-01").ok
    assert exported("complaints", "registration_number", "issues") == [("", "unknown")]

    columns = ["diagnoses", "admission_drugs", "creatinine_admission", "creatinine_unit"]
    assert ingest(
        "episodes",
        ",".join(["episode_id,patient_id,admitted", *columns, "leucocytes_admission"]),
        "E1,P1,2020-01-01,I50.0; i500 ;C7A8;V270XXA,none,0.2,mg/dL,0.1",
        "E2,P1,2020-01-01,,,,,116",
    ).ok
    assert exported("episodes", *columns) == [
        ("I500;C7A8;V270XXA", "none", "0.2", "mg/dL"),
        ("", "", "", "umol/L"),
    ]


def test_a_dry_run_counts_and_writes_nothing(ingest, everything):
    same, changed = practitioner(), practitioner()
    before = everything()
    rows = [f"{key(same)},doctor", f"{key(changed)},dentist", "N1,midwife"]
    ran = ingest("practitioners", "registration_number,profession", *rows, options=["--dry-run"])
    assert ran.out == "Dry run: 1 new, 1 changed, 1 unchanged, 0 refused.\n"
    assert everything() == before


def test_a_simulated_agency_ingests_whole_and_verifies(forewarn, exported, tmp_path):
    assert forewarn("simulate", tmp_path, "--practitioners", 1500, "--episodes", 150).ok
    for kind in KINDS:
        assert forewarn("ingest", kind, tmp_path / f"{kind}.csv").out.endswith(" 0 refused.\n")
    assert [len(exported(kind)) for kind in ["practitioners", "episodes"]] == [1500, 150]
    assert set(exported("flags", "backlog")) == {("yes",)}
    assert forewarn("verify").ok


def test_a_large_import_tells_the_query_planner(ingest):
    rows = (f"N{n},midwife" for n in range(1_000))
    assert ingest("practitioners", "registration_number,profession", *rows).ok
    known = {"sqlite": "tbl FROM sqlite_stat1", "postgresql": "tablename FROM pg_stats"}
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {known[connection.vendor]}")
        assert {("practitioners_practitioner",), ("scoring_snapshot",)} <= set(cursor.fetchall())


def test_a_row_may_lack_its_last_cell_and_no_more(ingest, exported):
    practitioner(registration_number="D1")
    header = "registration_number,profession,sex,location"
    assert (
        "Row 2: The row ends after 2 of its 4" in ingest("practitioners", header, "D1,doctor").err
    )
    assert exported("practitioners", "sex", "location") == [("male", "major_city")]
    assert ingest("practitioners", header, "D1,doctor,male").ok
    assert exported("practitioners", "sex", "location") == [("male", "")]
