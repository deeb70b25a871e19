"""Which episodes are flagged for follow-up."""

import pytest

from tests.helpers import days_ago, episode
from tests.scoring.support import change, flags, stored

pytestmark = pytest.mark.usefixtures("agency")


def holds(stay):
    return [flag["held_because"] for flag in flags(stay, status="open")]


@pytest.mark.parametrize(("left", "flagged"), [(None, True), (0, True), (30, True), (31, False)])
def test_a_patient_is_flagged_while_in_and_for_30_days_after(left, flagged):
    discharged = None if left is None else days_ago(left)
    stay = episode(admitted=days_ago(60), discharged=discharged, destination="")
    assert stored(stay)["pca"]["tier"] == "follow_up"
    assert [(f["card"], f["tier"]) for f in flags(stay)] == [("pca", "follow_up")] * flagged


def test_the_discharge_results_raise_the_flag():
    stay = episode(discharged=None, destination="", leucocytes_discharge=None)
    assert flags(stay) == []
    change(stay, discharged=days_ago(0), destination="home", leucocytes_discharge=22)
    assert [(flag["score"], flag["backlog"]) for flag in flags(stay)] == [(25, False)]


def test_a_death_in_any_stay_bars_that_patients_flags_and_no_others():
    died = episode(patient_id="P", destination="death")
    earlier = episode(patient_id="P", admitted=days_ago(20), discharged=days_ago(15))
    assert [len(flags(stay)) for stay in (died, earlier, episode())] == [0, 0, 1]


def test_a_later_death_holds_an_open_flag_until_it_is_corrected():
    stay = episode(patient_id="P")
    died = episode(patient_id="P", destination="death")
    assert holds(stay) == ["The patient has died."]
    change(died, destination="home")
    assert (holds(stay), holds(died)) == ([""], [""])


@pytest.mark.parametrize("by_file", [False, True])
def test_a_death_moved_to_another_patient_takes_its_hold_along(forewarn, tmp_path, by_file):
    first, second = episode(patient_id="A"), episode(patient_id="B")
    died = episode(patient_id="A", destination="death")
    if by_file:
        file = tmp_path / "episodes.csv"
        file.write_text(f"episode_id,patient_id,admitted\n{died.episode_id},B,{died.admitted}")
        assert forewarn("ingest", "episodes", file).ok
    else:
        change(died, patient_id="B")
    assert (holds(first), holds(second)) == ([""], ["The patient has died."])
    assert forewarn("verify").ok
