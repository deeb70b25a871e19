"""Rescores that fail, come late, or meet a change that was committed beside theirs."""

import pytest

from episodes.models import Episode
from practitioners.models import Practitioner
from scoring import tasks
from scoring.models import Pattern, Pending, Snapshot
from tests.helpers import complaint, days_ago, episode, practitioner
from tests.scoring.support import change, flags, key, on, stored

pytestmark = pytest.mark.usefixtures("agency")


@pytest.mark.parametrize("end", ["9999-12-30", "9999-12-31"])
def test_a_registration_may_run_to_the_end_of_the_calendar(forewarn, end):
    doctor = practitioner(birth_date="", registered_to=end)
    assert "prone-hp" in stored(doctor)
    assert forewarn("verify").ok


def test_a_failing_rescore_is_reported_and_holds_up_no_other(forewarn, no_worker, monkeypatch):
    failing, other = practitioner(), practitioner()

    def fail_for_one(calculation, *_):
        if calculation.ids == [failing.pk]:
            raise ValueError("odd")

    monkeypatch.setattr("interventions.receivers.update_flags", fail_for_one)
    monkeypatch.setattr("scoring.services.every_batch", lambda kind: [])
    ran = forewarn("rescore")
    assert (ran.ok, f"{Pending.objects.get()} failed: ValueError('odd')" in ran.err) == (
        False,
        True,
    )
    assert (bool(stored(failing)), bool(stored(other))) == (False, True)


def test_a_death_holds_the_flag_of_a_stay_that_its_save_could_not_see(request):
    stay, last = episode(patient_id="P1"), episode(patient_id="P1")
    request.getfixturevalue("no_worker")
    change(last, destination="death")
    Pending.objects.update(subject_ids=[last.pk])
    tasks.rescore(Pending.objects.get().pk)
    assert flags(stay)[0]["held_because"] == "The patient has died."


def test_verify_fails_on_a_rescore_that_is_long_overdue(forewarn, no_worker):
    practitioner()
    assert forewarn("verify").ok
    with on(days_ago(-2)):
        assert "owed for over an hour: 1. Run `forewarn rescore`" in forewarn("verify").err
        assert forewarn("rescore").ok
        assert forewarn("verify").ok


def test_a_score_that_awaits_the_nightly_pass_is_judged_as_of_its_last_day(forewarn):
    with on("2025-03-01"):
        doctor = practitioner(birth_date="1980-09-01")
        complaint(doctor, received="2023-03-10")
    with on("2025-03-18"):
        assert "out of date for over a week: 1. Run `forewarn rescore`" in forewarn("verify").err
    with on("2025-03-17"):
        assert "of 1 subjects agree" in forewarn("verify").out
        Practitioner.objects.update(sex="female")
        assert key(doctor) in forewarn("verify").err


def test_marking_a_score_as_due_does_not_hide_a_change(forewarn):
    stay = episode()
    Episode.objects.update(age=85)
    Snapshot.objects.update(next_change=days_ago(0))
    assert key(stay) in forewarn("verify").err


def test_past_clinical_values_can_be_erased_and_verify_shows_it(forewarn):
    change(episode(diagnoses=["Z21"]), diagnoses=["I50"])
    past = Pattern.objects.get(facts__contains="Z21")
    Pattern.objects.filter(pk=past.pk).update(facts="{}")
    assert f"pattern {past.pk} were edited" in forewarn("verify").err
