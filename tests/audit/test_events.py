"""What each write leaves in the trail."""

import json

import pytest
from django.core.exceptions import ValidationError

from accounts.services import add_user, issue_token
from audit import reads
from audit.models import Event
from complaints.services.records import change_complaint, lodge_complaint
from core.permissions import OPERATOR
from episodes.services import add_episode, change_episode
from exchange.exports.services import export
from exchange.services import ingest
from interventions.services.decisions import decide_flag
from practitioners.services import add_practitioner, change_practitioner
from scoring import cards
from scoring.services import activate_card
from tests.helpers import complaint, days_ago, episode, practitioner
from tests.scoring.support import change, change_part, flags, key, listed

pytestmark = pytest.mark.usefixtures("agency")


def events(**filters):
    return listed("audit", **filters)[::-1]


def test_every_write_leaves_one_event_with_its_actor(user, tmp_path):
    actor = user("supervisor", "coordinator", "administrator", name="sam")
    file = tmp_path / "register.csv"
    file.write_text("registration_number,profession\nN1,midwife")

    values = {"registration_number": "D1", "profession": "doctor", "specialty": "psychiatry"}
    doctor = add_practitioner(actor=actor, values=values)
    change_practitioner(actor=actor, practitioner_id=doctor.pk, values={"sex": "male"})
    case = lodge_complaint(
        actor=actor, reference="C1", received=days_ago(0), respondents=[{"practitioner": doctor}]
    )
    change_complaint(actor=actor, complaint_id=case.pk, summary="Rude.")
    (flag,) = flags(doctor)
    decide_flag(
        actor=actor, flag_id=flag["id"], revision=flag["revision"], outcome="accepted", reason="Yes"
    )
    values = {"episode_id": "E1", "patient_id": "P1", "admitted": days_ago(1)}
    stay = add_episode(actor=actor, values=values)
    change_episode(actor=actor, episode_pk=stay.pk, values={"age": 70})
    ingest(actor=actor, kind="practitioners", path=file)
    list(export(actor=actor, kind="complaints"))
    reads.collect()  # as the sweep would
    activate_card(actor=actor, card=cards.published("pca"))
    add_user(actor=actor, username="kim", roles=["officer"], password=None)
    issue_token(actor=actor, username="kim")

    assert [(event["verb"], event["subject"]) for event in events(actor="sam")] == [
        ("practitioner.added", "D1"),
        ("practitioner.changed", "D1"),
        ("complaint.lodged", "C1"),
        ("complaint.changed", "C1"),
        ("flag.decided", "D1"),
        ("intervention.started", "D1"),
        ("episode.added", "E1"),
        ("episode.changed", "E1"),
        ("file.imported", ""),
        ("file.exported", ""),
        ("version.activated", "pca"),
        ("user.added", "kim"),
        ("token.issued", "kim"),
    ]
    assert [event["position"] for event in events()] == list(range(1, Event.objects.count() + 1))


def test_a_change_records_the_values_before_and_after():
    doctor = practitioner()
    change(doctor, sex="female", name=doctor.name)
    change_part(complaint(doctor), doctor, excluded="vexatious")
    (changed,), (excluded,) = events(verb="practitioner.changed"), events(verb="complaint.excluded")
    assert changed["detail"] == {"sex": {"from": "male", "to": "female"}}
    assert excluded["detail"]["excluded"] == {"from": "", "to": "vexatious"}


def test_a_write_that_changes_nothing_or_is_refused_leaves_no_event():
    doctor = practitioner()
    case = complaint(doctor)
    before = events()
    change(doctor, sex="male")
    change_complaint(actor=OPERATOR, complaint_id=case.pk, received=case.received)
    with pytest.raises(ValidationError):
        complaint(doctor, issues=["rudeness"])
    assert events() == before


def test_each_score_and_each_step_of_a_flag_is_an_event_of_the_systems():
    doctor = practitioner()
    complaint(doctor)
    for specialty in ["dermatology", "plastic_surgery", "radiology", "dermatology"]:
        change(doctor, specialty=specialty)
    steps = ["opened", "escalated", "updated", "held", "released"]
    assert [event["verb"] for event in events(subject=key(doctor), actor="(system)")] == [
        "score.stored",
        *(verb for step in steps for verb in ("score.stored", f"flag.{step}")),
    ]


def test_personal_values_are_in_the_erasable_detail_and_not_in_the_event():
    complaint(practitioner(name="Zoe Quill"), summary="Ms Vantongeren says so")
    episode(patient_id="MRN-77", diagnoses=["Z21"])
    rows, details = str(list(Event.objects.values())), json.dumps(events())
    for personal in ["Quill", "Vantongeren", "MRN-77", "Z21"]:
        assert (personal in rows, personal in details) == (False, True)


def test_equal_values_have_different_digests_so_none_can_be_guessed():
    for doctor in [practitioner(), practitioner()]:
        change(doctor, sex="female")
    changes = Event.objects.filter(verb="practitioner.changed")
    assert len({event.detail_digest for event in changes}) == 2


def test_no_password_or_token_reaches_the_trail(forewarn):
    add_user(actor=OPERATOR, username="kim", roles=["officer"], password="a long test password")
    token = issue_token(actor=OPERATOR, username="kim")
    trail = forewarn("export", "audit").out
    assert [text in trail for text in ["kim", "test password", "md5$", token]] == [True] + [
        False
    ] * 3


def test_a_bulk_job_is_one_event_for_each_step_with_a_digest_of_its_rows(forewarn, tmp_path):
    start, numbers = len(events()), range(300)
    register, cases = tmp_path / "register.csv", tmp_path / "cases.csv"
    register.write_text(
        "registration_number,profession,specialty\n"
        + "".join(f"D{n},doctor,psychiatry\n" for n in numbers)
    )
    cases.write_text(
        "reference,registration_number,received\n"
        + "".join(f"C{n},D{n},{days_ago(1)}\n" for n in numbers)
    )
    assert forewarn("ingest", "practitioners", register).ok
    assert forewarn("ingest", "complaints", cases).ok

    made = events()[start:]
    assert [event["verb"] for event in made] == [
        *["file.imported", "score.stored"] * 2,
        "flag.opened",
    ]
    assert [event["detail"].get("new") or event["detail"]["rows"] for event in made] == [300] * 5
    assert len({event["detail"]["digest"] for event in made}) == 5
    assert forewarn("verify").ok
