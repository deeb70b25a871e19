"""When a flag opens, escalates, is held and is released."""

import pytest
from django.db import IntegrityError, transaction

from interventions.models import Flag
from scoring import tasks
from tests.helpers import complaint, days_ago, episode, practitioner
from tests.scoring.support import change, change_part, flags, key, listed, on, stored

pytestmark = pytest.mark.usefixtures("agency")


def queued(subject):
    return [(flag["card"], flag["tier"]) for flag in flags(subject, status="open")]


@pytest.mark.parametrize(
    ("profession", "expected"),
    [
        ("doctor", [("prone", "letter")]),
        ("pharmacist", [("prone-pharm", "letter")]),
        ("dentist", [("prone-hp", "review")]),
        ("psychologist", []),
        ("other", []),
    ],
)
def test_each_profession_is_flagged_by_its_leading_card(profession, expected):
    subject = practitioner(profession=profession)
    complaint(subject, issues=["substance_use"])
    assert queued(subject) == expected


def test_a_card_in_shadow_raises_no_flag():
    doctor = practitioner(sex="female")
    complaint(doctor, issues=["substance_use"])
    shadow = stored(doctor)["prone-hp"]
    assert (shadow["tier"], shadow["leads"], flags(doctor)) == ("review", False, [])


def test_nobody_is_flagged_on_demographics_old_history_or_the_high_end():
    practitioner(specialty="plastic_surgery")
    complaint(practitioner(specialty="plastic_surgery"), received=days_ago(800))
    complaint(practitioner(specialty=""))
    episode(leucocytes_discharge=None)
    assert listed("flags") == []


def test_a_higher_tier_escalates_the_one_open_flag():
    doctor = practitioner()
    seen = []
    for _ in range(7):
        complaint(doctor)
        (flag,) = flags(doctor)
        seen.append(flag)
    assert [(flag["score"], flag["tier"]) for flag in seen] == [
        (4, "letter"),
        *((score, "cme") for score in [7, 8, 10, 11, 11]),
        (12, "referral"),
    ]
    assert len({flag["id"] for flag in seen}) == 1
    assert {flag["status"] for flag in seen} == {"open"}


@pytest.mark.parametrize("flagged", [lambda: complaint(practitioner()), episode])
def test_the_database_refuses_a_second_open_flag(flagged):
    flagged()
    twin = Flag.objects.get()
    twin.pk = None
    with pytest.raises(IntegrityError), transaction.atomic():
        twin.save()


def test_a_lower_tier_holds_the_flag_with_the_reason_until_the_score_is_back():
    doctor = practitioner()
    complaint(doctor)
    second = complaint(doctor)
    change_part(second, doctor, excluded="duplicate")
    (flag,) = flags(doctor)
    assert (flag["status"], flag["tier"], flag["score"]) == ("open", "cme", 4)
    for words in ["from 7", "to 4", "complaint number", "excluded"]:
        assert words in flag["held_because"]

    change_part(second, doctor, excluded="")
    assert [(f["id"], f["score"], f["held_because"]) for f in flags(doctor)] == [
        (flag["id"], 7, "")
    ]


def test_a_fall_inside_the_tier_holds_nothing():
    doctor = practitioner()
    complaint(doctor)
    change(doctor, specialty="internal_medicine")
    assert [(flag["score"], flag["held_because"]) for flag in flags(doctor)] == [(3, "")]


@pytest.mark.parametrize(
    ("values", "day", "reason"),
    [
        ({}, "2027-01-01", "two years"),
        ({"registered_to": "2025-06-30"}, "2025-07-01", "no longer applies"),
    ],
)
def test_time_holds_a_flag_and_never_closes_it(forewarn, values, day, reason):
    with on("2025-01-01"):
        doctor = practitioner(**values)
        complaint(doctor)
    with on(day):
        tasks.sweep()
        assert forewarn("verify").ok
    (flag,) = flags(doctor, status="open")
    assert reason in flag["held_because"]


def test_a_held_flag_keeps_saying_why_the_score_fell_when_it_partly_recovers():
    doctor = practitioner(specialty="dermatology")
    complaint(doctor)
    change(doctor, specialty="radiology")
    change(doctor, specialty="internal_medicine")
    (flag,) = flags(doctor)
    assert (flag["tier"], flag["score"]) == ("cme", 3)
    assert "from 6" in flag["held_because"]


def test_a_new_profession_moves_the_flag_to_its_leading_card():
    subject = practitioner(profession="dentist")
    complaint(subject, issues=["substance_use"])
    change(subject, profession="doctor")
    assert queued(subject) == [("prone", "letter")]


def test_flags_raised_by_an_import_are_backlog_and_can_be_filtered(forewarn, tmp_path):
    lodged, imported = practitioner(), practitioner()
    complaint(lodged)
    file = tmp_path / "complaints.csv"
    rows = [f"C1,{key(doctor)},{days_ago(3)}" for doctor in (lodged, imported)]
    file.write_text("\n".join(["reference,registration_number,received", *rows]))
    assert forewarn("ingest", "complaints", file).ok

    assert [flag["subject"] for flag in listed("flags", backlog="true")] == [key(imported)]
    assert [flag["subject"] for flag in listed("flags", backlog="false")] == [key(lodged)]

    change(imported, specialty="internal_medicine")
    assert flags(imported)[0]["backlog"]
    complaint(imported, received=days_ago(700))
    assert [(flag["tier"], flag["backlog"]) for flag in flags(imported)] == [("letter", False)]


def test_a_queue_is_ordered_by_published_risk_then_score_then_age():
    pharmacist = {"profession": "pharmacist", "birth_date": "1950"}
    subjects = {
        "8.9%": practitioner(**pharmacist),
        "26.1%, 3": practitioner(specialty="internal_medicine"),
        "26.1%, 4, older": practitioner(),
        "26.1%, 4": practitioner(),
        "24.3%": practitioner(**pharmacist, training="international"),
    }
    for subject in subjects.values():
        complaint(subject, issues=["mental_health"])
    order = ["26.1%, 4, older", "26.1%, 4", "26.1%, 3", "24.3%", "8.9%"]
    assert [flag["subject"] for flag in listed("flags", tier="letter")] == [
        key(subjects[name]) for name in order
    ]


@pytest.mark.parametrize(
    "values", [{"status": "dismissed"}, {"tier": "review"}, {"tier": "referral"}, {"score": 1}]
)
def test_verify_catches_a_flag_that_was_changed_behind_the_rules(forewarn, values):
    doctor = practitioner()
    complaint(doctor)
    Flag.objects.update(**values)
    ran = forewarn("verify")
    assert not ran.ok
    assert f"flag of practitioner {key(doctor)}" in ran.err
