import csv
import re
import subprocess
import sys
from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from statistics import mean, quantiles
from types import SimpleNamespace

import pytest

from complaints.vocabulary import EXCLUSIONS, ISSUES, OUTCOMES
from episodes.vocabulary import ADMISSION_TYPES, DESTINATIONS
from operations.simulator import Counts, simulate
from practitioners.vocabulary import LOCATIONS, PROFESSIONS, SEXES, SPECIALTIES, TRAINING

UNTIL = date(2024, 2, 29)
LAST_DAY = UNTIL.isoformat()
KINDS = ("practitioners", "complaints", "episodes")
SMALL = {"practitioners": 500, "episodes": 50, "seed": 1, "until": UNTIL}


def run(folder, **arguments):
    counts = simulate(folder, **SMALL | arguments)
    tables = {}
    for kind in KINDS:
        with (folder / f"{kind}.csv").open(encoding="utf-8", newline="") as file:
            tables[kind] = list(csv.DictReader(file))
    return SimpleNamespace(counts=counts, **tables)


def contents(folder):
    return [(folder / f"{kind}.csv").read_bytes() for kind in KINDS]


def grouped(rows, column):
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def share(rows, column, value):
    return sum(row[column] == value for row in rows) / len(rows)


def values(rows, column):
    return {row[column] for row in rows} - {""}


@pytest.fixture(scope="module")
def agency(tmp_path_factory):
    """A tenth of the national register."""
    agency = run(tmp_path_factory.mktemp("agency"), practitioners=71_500, episodes=4_000)
    agency.against = grouped(agency.complaints, "registration_number")
    agency.professions = grouped(agency.practitioners, "profession")
    return agency


def histories(agency, people):
    return [agency.against.get(person["registration_number"], []) for person in people]


def complaints_each(agency, people):
    return mean(map(len, histories(agency, people)))


def test_another_process_writes_the_same_bytes_without_django(tmp_path):
    run(tmp_path)
    first = contents(tmp_path)
    script = (
        "import datetime, pathlib, sys; from operations.simulator import simulate;"
        f"simulate(pathlib.Path(sys.argv[1]), **{SMALL!r}); assert 'django' not in sys.modules"
    )
    subprocess.run(
        [sys.executable, "-c", script, tmp_path], check=True, cwd=Path(__file__).parents[2]
    )
    assert contents(tmp_path) == first


def test_the_seed_changes_every_file(tmp_path):
    first, second = run(tmp_path), run(tmp_path, seed=2)
    assert all(getattr(first, kind) != getattr(second, kind) for kind in KINDS)


def test_the_register_and_the_hospital_are_sized_independently(tmp_path):
    first = run(tmp_path)
    assert run(tmp_path, episodes=7).complaints == first.complaints
    assert run(tmp_path, practitioners=7).episodes == first.episodes


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_tiny_agencies_have_headers_and_true_counts(tmp_path, agency, size, seed):
    tiny = run(tmp_path, practitioners=size, episodes=size - 1, seed=seed)
    assert tiny.counts == Counts(size, len(tiny.complaints), size - 1)
    assert (len(tiny.practitioners), len(tiny.episodes)) == (size, size - 1)
    for kind, content in zip(KINDS, contents(tmp_path), strict=True):
        assert content.decode().splitlines()[0].split(",") == list(getattr(agency, kind)[0])


@pytest.mark.parametrize("wrong", [{"practitioners": 0}, {"episodes": -1}, {"seed": -1}])
def test_impossible_arguments_write_nothing(tmp_path, wrong):
    with pytest.raises(ValueError, match=r"at least one|negative"):
        run(tmp_path, **wrong)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("kind", "column", "vocabulary"),
    [
        ("practitioners", "profession", PROFESSIONS),
        ("practitioners", "specialty", SPECIALTIES),
        ("practitioners", "sex", SEXES),
        ("practitioners", "location", LOCATIONS),
        ("practitioners", "training", TRAINING),
        ("complaints", "excluded", EXCLUSIONS),
        ("complaints", "outcome", OUTCOMES),
        ("episodes", "admission_type", ADMISSION_TYPES),
        ("episodes", "destination", DESTINATIONS),
        ("episodes", "pccl", "01234"),
    ],
)
def test_a_column_uses_its_whole_vocabulary_and_no_more(agency, kind, column, vocabulary):
    assert values(getattr(agency, kind), column) == set(vocabulary)


def test_the_register_has_the_published_mix(agency):
    people = agency.practitioners
    published = {"doctor": 0.15, "midwife": 0.06, "psychologist": 0.05, "pharmacist": 0.04}
    for profession, expected in published.items():
        assert share(people, "profession", profession) == pytest.approx(expected, abs=0.01)
    assert share(people, "sex", "male") == pytest.approx(0.22, abs=0.02)


def test_register_rows_are_consistent(agency):
    people = agency.practitioners
    assert len(values(people, "registration_number")) == agency.counts.practitioners == 71_500
    for person in people:
        assert person["birth_date"] < person["registered_from"]
        assert person["registered_from"] <= (person["registered_to"] or LAST_DAY) <= LAST_DAY
        assert person["profession"] == "doctor" or not person["specialty"]
        assert re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*@example\.org", person["email"])


def test_the_register_has_gaps(agency):
    for column in ("sex", "birth_date", "specialty", "location", "training"):
        assert 0.01 < share(agency.professions["doctor"], column, "") < 0.02
    assert any(len(person["birth_date"]) == 4 for person in agency.practitioners)


def test_names_are_varied_and_match_sex(agency):
    names = Counter(person["name"] for person in agency.practitioners)
    assert 0.7 < len(names) / names.total() < 0.99
    assert set("é'-") <= set("".join(names))
    for given, sex in (("Sarah ", "female"), ("David ", "male")):
        bearers = [person for person in agency.practitioners if person["name"].startswith(given)]
        assert share(bearers, "sex", sex) > 0.95


def test_complaint_rates_follow_the_papers(agency):
    assert agency.counts.complaints == pytest.approx(4_000, rel=0.1)
    order = ("dentist", "pharmacist", "registered_nurse", "midwife")
    rates = [complaints_each(agency, agency.professions[name]) for name in order]
    assert rates == sorted(rates, reverse=True)
    for column, higher, lower in (
        ("sex", "male", "female"),
        ("specialty", "psychiatry", "radiology"),
    ):
        doctors = grouped(agency.professions["doctor"], column)
        assert complaints_each(agency, doctors[higher]) > 1.4 * complaints_each(
            agency, doctors[lower]
        )


def test_complaints_cluster_among_few_doctors(agency):
    counts = sorted(map(len, histories(agency, agency.professions["doctor"])), reverse=True)
    assert sum(counts[: len(counts) * 3 // 100]) / sum(counts) == pytest.approx(0.5, abs=0.07)
    assert mean(count > 1 for count in counts if count) == pytest.approx(0.3, abs=0.05)


def test_recurrence_rises_with_the_number_of_complaints(agency):
    two_years = timedelta(days=730)
    recurred = defaultdict(list)
    for history in histories(agency, agency.professions["doctor"]):
        dates = [date.fromisoformat(row["received"]) for row in history]
        for number, (this, following) in enumerate(pairwise([*dates, date.max]), start=1):
            if this + two_years <= UNTIL:
                recurred[min(number, 3)].append(following < this + two_years)
    assert 0.12 < mean(recurred[1]) < mean(recurred[2]) < mean(recurred[3])
    assert mean(recurred[3]) > 0.5


def test_issues_follow_the_papers(agency):
    lists = [row["issues"].split(";") for row in agency.complaints]
    assert all(len(issues) == len(set(issues)) for issues in lists)
    assert {issues[0] for issues in lists} == set(ISSUES)
    assert 0.05 < mean(len(issues) > 1 for issues in lists) < 0.3
    assert mean(issues[0] == "treatment" for issues in lists) == pytest.approx(0.42, abs=0.04)
    pharmacy = [row for rows in histories(agency, agency.professions["pharmacist"]) for row in rows]
    dispensing = mean(row["issues"].startswith("prescribing_dispensing") for row in pharmacy)
    assert dispensing == pytest.approx(0.39, abs=0.1)


def test_a_complaints_rows_agree(agency):
    complaints = grouped(agency.complaints, "reference").values()
    assert 0.005 < mean(len(rows) > 1 for rows in complaints) < 0.05
    for rows in complaints:
        assert len({row["registration_number"] for row in rows}) == len(rows) <= 3
        for column in ("received", "closed", "summary", "restricted"):
            assert len({row[column] for row in rows}) == 1


def test_complaint_dates_are_in_order_and_within_registration(agency):
    for row in agency.complaints:
        notified = row["notified"] or row["received"]
        assert "2018-02-28" < row["received"] <= notified <= (row["closed"] or LAST_DAY) <= LAST_DAY
        assert row["closed"] or not row["outcome"]
    people = agency.practitioners
    assert values(agency.complaints, "registration_number") <= values(people, "registration_number")
    for person, history in zip(people, histories(agency, people), strict=True):
        for row in history:
            assert person["registered_from"] <= row["received"]
            assert row["received"] <= (person["registered_to"] or LAST_DAY)


def test_a_few_complaints_are_unusual_and_old_ones_are_closed(agency):
    assert 0 < share(agency.complaints, "registration_number", "") < 0.02
    assert 0.98 < share(agency.complaints, "excluded", "") < 0.99
    assert 0 < share(agency.complaints, "restricted", "yes") < 0.01
    assert (
        share([row for row in agency.complaints if row["received"] < "2023"], "closed", "") < 0.02
    )
    assert share([row for row in agency.complaints if row["received"] > "2024"], "closed", "") > 0.7


def test_episode_rows_are_consistent(agency):
    assert len(values(agency.episodes, "episode_id")) == 4_000
    assert 0.01 < share(agency.episodes, "discharged", "") < 0.05
    for row in agency.episodes:
        assert "2023-02-28" < row["admitted"] <= (row["discharged"] or LAST_DAY) <= LAST_DAY
        assert bool(row["discharged"]) == bool(row["destination"]) == bool(row["judged_complex"])
        assert row["discharged"] or not (row["creatinine_discharge"] or row["leucocytes_discharge"])
        assert all(float(row[f"creatinine_{at}"] or 15) >= 15 for at in ("admission", "discharge"))
        assert re.fullmatch(r"([A-Z]\d\d(\.\d)?;)+", row["diagnoses"] + ";")
        assert re.fullmatch(r"none;|([A-Z]\d\d[A-Z]{2}\d\d;)+", row["admission_drugs"] + ";")


def test_a_patient_returns_only_after_leaving_alive(agency):
    patients = grouped(agency.episodes, "patient_id").values()
    assert mean(len(stays) > 1 for stays in patients) > 0.1
    for stays in patients:
        assert len(values(stays, "sex")) <= 1
        for earlier, later in pairwise(stays):
            assert earlier["destination"] not in ("", "death")
            assert earlier["discharged"] <= later["admitted"]


def test_episodes_follow_the_paper(agency):
    episodes = [row for row in agency.episodes if row["discharged"]]
    assert share(episodes, "judged_complex", "yes") == pytest.approx(0.3, abs=0.04)
    assert share(episodes, "destination", "death") == pytest.approx(0.07, abs=0.02)
    assert mean(int(row["age"] or 0) >= 80 for row in episodes) == pytest.approx(0.31, abs=0.03)
    counts = [row["diagnoses"].count(";") + 1 for row in episodes]
    assert quantiles(counts) == pytest.approx([6, 10, 14], abs=1)


def test_heavy_nursing_goes_with_being_judged_complex(agency):
    by_hours = sorted(agency.episodes, key=lambda row: float(row["nursing_hours"]))
    lighter, heaviest = by_hours[:3_000], by_hours[3_000:]
    assert share(heaviest, "judged_complex", "yes") > 2 * share(lighter, "judged_complex", "yes")
