"""Deciding a flag, and what it takes to open another."""

import pytest
from django.db import IntegrityError, transaction

from accounts.models import User
from interventions.models.flags import EVIDENCE_FIELDS, Decision, Flag
from scoring import tasks
from tests.helpers import complaint, days_ago, episode, practitioner
from tests.scoring.support import activate, change, change_part, document, flags, on


@pytest.fixture
def decide(api):
    client = api("supervisor", "coordinator", name="sam")

    def post(flag, outcome="dismissed"):
        body = {"revision": flag["revision"], "outcome": outcome, "reason": "Reviewed the file."}
        return client.post(f"/api/v1/flags/{flag['id']}/decisions/", body, format="json")

    return post


@pytest.fixture
def decided(decide):
    """A doctor who scores 6, whose CME flag was dismissed, and a complaint that did not count."""
    doctor = practitioner(specialty="dermatology")
    complaint(doctor)
    excluded = complaint(doctor, received=days_ago(500))
    change_part(excluded, doctor, excluded="duplicate")
    assert decide(*flags(doctor)).status_code == 201
    return doctor, excluded


def standing(subject):
    return [(flag["tier"], flag["status"]) for flag in flags(subject)]


@pytest.mark.parametrize("outcome", ["accepted", "dismissed"])
def test_a_decision_closes_the_flag_and_says_who_and_why(decide, outcome):
    doctor = practitioner()
    complaint(doctor)
    assert decide(*flags(doctor), outcome).status_code == 201
    (flag,) = flags(doctor, status=outcome)
    assert [(d["outcome"], d["decided_by"], d["reason"]) for d in flag["decisions"]] == [
        (outcome, "sam", "Reviewed the file.")
    ]


def test_nothing_that_the_supervisor_has_seen_opens_another_flag(forewarn, decided):
    doctor, _ = decided
    seen = doctor.responses.first().complaint
    change(doctor, specialty="plastic_surgery")
    change(doctor, specialty="general_practice")
    change(doctor, specialty="dermatology")
    change_part(seen, doctor, excluded="vexatious")
    change_part(seen, doctor, excluded="", issues=["honesty"], outcome="substantiated")
    activate(document("prone"))
    assert forewarn("rescore").ok
    with on(days_ago(-400)):
        tasks.sweep()
        assert forewarn("verify").ok
    assert standing(doctor) == [("cme", "dismissed")]


@pytest.mark.parametrize(
    "news",
    [
        pytest.param(lambda doctor, _: complaint(doctor), id="lodged"),
        pytest.param(lambda doctor, _: complaint(doctor, received=days_ago(3000)), id="back-dated"),
        pytest.param(lambda doctor, case: change_part(case, doctor, excluded=""), id="restored"),
        pytest.param(lambda doctor, _: change_part(complaint(None), doctor), id="identified"),
    ],
)
def test_an_unseen_complaint_opens_another_flag_in_the_same_tier(decided, news):
    news(*decided)
    assert standing(decided[0]) == [("cme", "dismissed"), ("cme", "open")]


def test_an_unseen_complaint_counts_although_the_facts_are_the_same(decided):
    doctor, _ = decided
    seen = doctor.responses.first().complaint
    with transaction.atomic():
        change_part(seen, doctor, excluded="misattributed")
        complaint(doctor)
    assert standing(doctor) == [("cme", "dismissed"), ("cme", "open")]


def test_an_unseen_complaint_opens_nothing_without_a_tier(decided):
    doctor, _ = decided
    change(doctor, sex="female", specialty="radiology")
    complaint(doctor, received=days_ago(500))
    assert standing(doctor) == [("cme", "dismissed")]


def test_a_higher_tier_opens_another_flag_and_the_latest_decision_rules(decide):
    doctor = practitioner()
    complaint(doctor)
    decide(*flags(doctor))
    change(doctor, specialty="dermatology")
    decide(*flags(doctor, status="open"), "accepted")
    change(doctor, specialty="plastic_surgery")
    assert standing(doctor) == [("letter", "dismissed"), ("cme", "accepted")]


def test_a_complaint_whose_rescore_was_on_its_way_is_unseen(decide, request):
    doctor = practitioner(specialty="dermatology")
    complaint(doctor)
    restart = request.getfixturevalue("no_worker")
    complaint(doctor)
    assert decide(*flags(doctor)).status_code == 201
    restart()
    tasks.sweep_on_start()
    assert standing(doctor) == [("cme", "dismissed"), ("cme", "open")]


def test_a_flag_that_changed_since_it_was_read_or_is_decided_gives_409(decide):
    doctor = practitioner(specialty="dermatology")
    complaint(doctor)
    (stale,) = flags(doctor)
    complaint(doctor)
    assert decide(stale).status_code == 409

    (current,) = flags(doctor, status="open")
    assert [decide(current).status_code, decide(current, "accepted").status_code] == [201, 409]
    assert Decision.objects.get().outcome == "dismissed"


def test_a_decided_episode_is_not_flagged_again(decide):
    stay = episode()
    decide(*flags(stay))
    change(stay, admission_type="elective")
    assert standing(stay) == [("follow_up", "dismissed")]


def test_the_database_refuses_to_rewrite_a_decision(decided):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        Decision.objects.update(outcome="accepted")
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        Decision.objects.all().delete()


def test_a_reason_can_be_erased_and_verify_shows_it(forewarn, decided):
    Decision.objects.update(reason="Erased.")
    assert f"decision on flag {Flag.objects.get().pk} was edited" in forewarn("verify").err


def test_verify_catches_a_decision_that_nobody_made(forewarn, decided):
    doctor = practitioner()
    complaint(doctor)
    flag = Flag.objects.get(practitioner=doctor)
    evidence = {name: getattr(flag, name) for name in EVIDENCE_FIELDS}
    forged = {
        "outcome": "dismissed",
        "reason": "Nothing.",
        "queue": flag.tier,
        "decided_by": User.objects.get(),
    }
    Decision.objects.create(flag=flag, **forged, **evidence)
    Flag.objects.update(status="dismissed")
    assert forewarn("verify").err.splitlines() == [
        f"A decision on flag {flag.pk} was edited or forged.",
        "Problems: 1.",
    ]


@pytest.mark.parametrize("status", ["accepted", "open"])
def test_verify_catches_a_status_that_is_not_the_decisions(forewarn, decided, status):
    Flag.objects.update(status=status)
    assert f"is {status}, which does not follow" in forewarn("verify").err
