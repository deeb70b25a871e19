"""Records whose right scores are known, through `ingest` and `scores`."""

from collections import Counter
from itertools import groupby

import pytest

from tests.helpers import EXAMPLES, REFERENCE_DATA, csv_rows, needs_reference_data

RESULT = ["subject", "score", "score_max", "tier"]


def results(rows):
    return sorted(tuple(row[name] for name in RESULT) for row in rows)


def test_every_expected_score_is_matched(forewarn):
    for kind in ["practitioners", "complaints", "episodes"]:
        assert forewarn("ingest", kind, EXAMPLES / f"{kind}.csv").ok
    expected = csv_rows((EXAMPLES / "expected-scores.csv").read_text())
    assert len(expected) == 624

    for (card, as_of), rows in groupby(
        sorted(expected, key=lambda row: row["card"] + row["as_of"]),
        lambda row: (row["card"], row["as_of"]),
    ):
        scored = forewarn("scores", card, *(["--as-of", as_of] if as_of else []))
        assert results(csv_rows(scored.out)) == results(rows), (card, as_of)
    assert forewarn("verify").ok


@needs_reference_data
@pytest.mark.parametrize("name", ["australia", "mimic", "uranium"])
def test_charlson_agrees_with_the_r_package(forewarn, tmp_path, name):
    cases = csv_rows((REFERENCE_DATA / "charlson" / f"{name}.csv").read_text())
    lines = [f"{case['id']},{case['id']},2025-01-01,{case['diagnoses']}" for case in cases]
    file = tmp_path / "episodes.csv"
    file.write_text("\n".join(["episode_id,patient_id,admitted,diagnoses", *lines]))
    assert forewarn("ingest", "episodes", file).ok

    assert results(csv_rows(forewarn("scores", "charlson").out)) == sorted(
        (case["id"], case["expected"], case["expected"], "") for case in cases
    )


def totals(ran):
    rows = csv_rows(ran.out)
    tiers = Counter(row["tier"] for row in rows if row["tier"])
    return len(rows), sum(int(row["score"]) for row in rows), dict(tiers)


@needs_reference_data
@pytest.mark.slow
def test_chicago(forewarn):
    for kind in ["practitioners", "complaints"]:
        assert forewarn("ingest", kind, REFERENCE_DATA / "chicago" / f"{kind}.csv.gz").ok

    assert totals(forewarn("scores", "prone", "--as-of", "2026-12-31")) == (
        10_756,
        86_941,
        {"letter": 442, "cme": 1_916, "referral": 2_081},
    )
    flags = Counter(flag["tier"] for flag in csv_rows(forewarn("export", "flags").out))
    assert flags == totals(forewarn("scores", "prone"))[2]


@needs_reference_data
def test_mimic(forewarn):
    assert forewarn("ingest", "episodes", REFERENCE_DATA / "mimic" / "episodes.csv").ok
    icd9 = forewarn("ingest", "episodes", REFERENCE_DATA / "mimic" / "episodes-icd9.csv")

    assert not icd9.ok
    assert icd9.err.count("is not an ICD-10 code") == 10
    assert totals(forewarn("scores", "pca")) == (123, 2_120, {"follow_up": 17})
    assert totals(forewarn("scores", "charlson")) == (123, 420, {})
