import pytest

from tests.config.support import (
    NOT_CHOICES,
    NOT_IDENTIFIERS,
    NOT_PAST_DATES,
    NOT_QUANTITIES,
    NOT_TEXT,
    each_of,
    misjudged,
    nothing_written,
    results,
    send,
)
from tests.helpers import days_ago, episode

STAY = {
    "episode_id": "0042/1.a",
    "patient_id": "007",
    "age": 64,
    "sex": "female",
    "ward": "4 North",
    "admitted": "2024-01-02",
    "discharged": "2024-01-09",
    "admission_type": "elective",
    "destination": "home",
    "diagnoses": ["I500", "E43"],
    "admission_drugs": ["N02BE01", "L"],
    "creatinine_admission": 80.0,
    "creatinine_discharge": 120.0,
    "creatinine_unit": "umol/L",
    "leucocytes_admission": 8.0,
    "leucocytes_discharge": 9.5,
    "imaging_cost": 0.0,
    "laboratory_cost": 410.25,
    "nursing_hours": 31.0,
    "pccl": 3,
    "judged_complex": False,
}
ADDRESS = f"episodes/{STAY['episode_id']}/"
NOT_CODES = [
    "I50",
    7,
    {"I50": 1},
    ["wizard"],
    ["I50;E43"],
    *([value] for value in NOT_TEXT),
    [None],
]

BAD_VALUES = [
    *each_of("episode_id", NOT_IDENTIFIERS),
    *each_of("patient_id", ["", None, "x" * 65, "nul\0"]),
    *each_of("age", [200, 64.5], NOT_QUANTITIES),
    *each_of("pccl", [-1, 7, 10**30]),
    *each_of("ward", ["x" * 101, "nul\0"]),
    *each_of("admitted", [None], NOT_PAST_DATES),
    *each_of("discharged", ["2024-01-01", "2999-01-01"]),
    *each_of("destination", NOT_CHOICES),
    *((name, "wizard") for name in ["sex", "admission_type", "creatinine_unit", "judged_complex"]),
    *each_of("diagnoses", NOT_CODES, [[f"A{n:04}" for n in range(501)]]),
    *each_of("admission_drugs", [["Z01"], ["N2"], "N02"]),
    *each_of("creatinine_admission", [1.1], NOT_QUANTITIES),  # 1.1 is surely in mg/dL
    *((name, -1) for name in ["leucocytes_discharge", "imaging_cost", "nursing_hours"]),
    ("diagnosis", ["I50"]),
]


@pytest.fixture
def coordinator(api):
    return api("coordinator")


def test_an_episode_has_the_files_columns_with_lists_as_arrays(coordinator):
    response = send(coordinator, "POST", "episodes/", STAY)
    assert (response.status_code, response.json()) == (201, STAY)
    assert coordinator.get(f"/api/v1/{ADDRESS}").json() == STAY
    assert coordinator.get("/api/v1/episodes/").json() == {"results": [STAY], "next": None}
    # PCA: age 5, elective 3, malnutrition 4, drugs 8 + 3, creatinine 9; three unset cut-offs 0-22.
    scores = [
        (s["card"], s["score"], s["score_max"]) for s in results(coordinator, f"{ADDRESS}scores/")
    ]
    assert scores == [("pca", 32, 54), ("charlson", 1, 1)]


def test_an_identifier_that_exists_is_a_409(coordinator):
    send(coordinator, "POST", "episodes/", STAY)
    with nothing_written():
        assert send(coordinator, "POST", "episodes/", STAY | {"age": 1}).status_code == 409


@pytest.mark.parametrize(
    ("field", "sent", "kept"),
    [
        ("diagnoses", ["i50.0", "I500", " E43 "], ["I500", "E43"]),
        ("diagnoses", [], None),
        ("admission_drugs", [], []),
        ("admission_drugs", None, None),
    ],
)
def test_codes_have_one_spelling_and_missing_is_not_none(coordinator, field, sent, kept):
    send(coordinator, "POST", "episodes/", STAY | {field: sent})
    assert coordinator.get(f"/api/v1/{ADDRESS}").json()[field] == kept


def test_recording_the_discharge_settles_the_score_and_opens_a_follow_up(coordinator):
    episode(episode_id="E1", discharged=None, destination="", leucocytes_discharge=None)
    assert results(coordinator, "flags/") == []
    discharge = {"discharged": str(days_ago(0)), "leucocytes_discharge": 22}
    assert send(coordinator, "PATCH", "episodes/E1/", discharge).status_code == 200
    (flag,) = results(coordinator, "flags/", subject="E1")
    assert (flag["card"], flag["tier"], flag["score"]) == ("pca", "follow_up", 9 + 16)


def test_search_finds_an_episode_or_all_of_a_patients(coordinator):
    for number, patient in [("E1", "P1"), ("E2", "P1"), ("E3", "P11")]:
        episode(episode_id=number, patient_id=patient)
    for query, expected in {"p1": {"E1", "E2"}, "E3": {"E3"}, "P2": set()}.items():
        found = results(coordinator, "episodes/", search=query)
        assert {row["episode_id"] for row in found} == expected


def test_missing_required_fields_are_all_named(coordinator):
    response = send(coordinator, "POST", "episodes/", {})
    assert set(response.json()) == {"episode_id", "patient_id", "admitted"}


def test_a_bad_value_in_a_new_episode_is_refused_by_field(coordinator):
    assert misjudged(coordinator, "POST", "episodes/", STAY, BAD_VALUES) == []


def test_a_bad_value_in_a_change_is_refused_by_field(coordinator):
    send(coordinator, "POST", "episodes/", STAY)
    assert misjudged(coordinator, "PATCH", ADDRESS, {}, BAD_VALUES) == []


@pytest.mark.parametrize(
    ("name", "sent", "kept"),
    [
        ("creatinine_unit", "", "umol/L"),
        ("creatinine_unit", None, "umol/L"),
        ("admission_drugs", ["none"], []),
        ("admission_drugs", "", None),
        ("ward", None, ""),
        ("destination", None, ""),
        ("discharged", "", None),
    ],
)
def test_a_blank_means_what_it_does_in_a_file(api, name, sent, kept):
    body = {"episode_id": "E1", "patient_id": "P1", "admitted": "2020-01-01", name: sent}
    response = api("coordinator").post("/api/v1/episodes/", body, format="json")
    assert (response.status_code, response.json()[name]) == (201, kept)
