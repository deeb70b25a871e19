"""Each intervention from its decision to its end."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from pypdf import PdfReader

from interventions import tasks
from interventions.models import Intervention
from interventions.moves import MOVES
from interventions.vocabulary import COURSES
from scoring import tasks as scoring_tasks
from tests.config.support import nothing_written, results
from tests.helpers import days_ago, episode, practitioner
from tests.interventions.support import Course, flagged, ok, referral, refusal, told
from tests.scoring.support import change, on


def notices(client):
    return [notice["text"] for notice in results(client, "notices/")]


def test_a_letter_is_drafted_by_an_officer_approved_by_a_supervisor_and_kept(
    supervisor, officer, forewarn
):
    doctor, case = flagged(name="Eleni Papadopoulou")
    course = Course.start(supervisor, doctor)
    draft = ok(officer.get(f"{course.url}letter/"))
    edited = {"revision": draft["revision"], "body": "Dear {practitioner},\n\n{complaints}"}
    ok(officer.patch(f"{course.url}letter/", edited))
    assert course.by(officer).approve_letter().status_code == 403
    stale = course.approve_letter(revision=draft["revision"])
    assert "Something has happened" in refusal(stale)

    ok(course.approve_letter())
    assert course.state == "sending"
    ok(course.by(officer).post_letter())
    assert (course.state, course.read()["result"]) == ("completed", "sent")
    copy = officer.get(f"/api/v1/intervention-letters/{course.letter()['id']}/pdf/")
    text = PdfReader(io.BytesIO(copy.content)).pages[0].extract_text()
    assert "Dear Eleni Papadopoulou" in text
    assert f"{case.reference}, received" in text
    assert forewarn("verify").ok


def test_a_withdrawn_letter_goes_back_to_be_written_again(supervisor):
    course = Course.start(supervisor, flagged()[0])
    ok(course.approve_letter())
    assert "approved already" in refusal(course.approve_letter())
    ok(course.letter("withdraw", reason="A slip in the wording."))
    course.write()
    assert [each["delivery"] for each in course.now["letters"]] == ["posted", "withdrawn"]


def test_an_emailed_letter_goes_once_however_often_its_task_runs(supervisor, mailbox):
    course = Course.start(supervisor, flagged(email="doctor@example.org")[0])
    letter = ok(course.approve_letter(by_email=True))
    tasks.send_letter(letter["id"])
    tasks.sweep()
    assert "already emailed" in refusal(course.letter("email"))
    assert (len(mailbox.messages), course.state) == (1, "completed")


def test_cme_proposes_the_commonest_issue_and_is_chased_until_its_evidence_is_accepted(
    supervisor, officer
):
    doctor = practitioner()
    told(doctor, 20, ["fees_servicing", "records_reports"])
    told(doctor, 10, ["records_reports"])
    course = Course.start(supervisor, doctor)
    assert course.read()["topic"] == "Clinical records and reports"
    ok(course.step("terms", topic="Note keeping", due=days_ago(-30)))
    ok(course.step("assign", owner="oli"))
    course.write()
    assert "this topic: Note keeping." in course.letter()["body"]

    for days, chased in [(30, 0), (31, 1), (44, 1), (45, 2)]:
        with on(days_ago(-days)):
            tasks.sweep()
        assert sum("overdue" in text for text in notices(officer)) == chased
    with on(days_ago(-46)):
        scoring_tasks.sweep()
        assert len(results(officer, "interventions/", list="overdue")) == 1
        course.by(officer).write()
        assert (course.letter()["template"], course.state) == ("cme-reminder", "studying")
        proof = SimpleUploadedFile("certificate.pdf", b"Passed")
        ok(course.by(officer).step("evidence", on=days_ago(0), text="A course.", file=proof))
        assert results(officer, "interventions/", list="overdue") == []
        file = officer.get(f"/api/v1/intervention-files/{course.now['steps'][0]['id']}/")
        assert file.getvalue() == b"Passed"
        assert course.by(officer).step("pass").status_code == 403
        assert ok(course.step("pass"))["result"] == "passed"


def test_a_referral_needs_a_check_a_reply_and_a_second_supervisor(supervisor, second, officer):
    course = Course.start(supervisor, flagged()[0], "raised", tier="referral")
    assert "wellbeing check due" in refusal(course.approve_letter())
    ok(course.step("wellbeing", on=days_ago(0), text="Spoke by phone."))
    course.write()
    assert "awaiting their reply" in refusal(course.by(second).step("approve", text="Agreed."))
    with on(days_ago(-28)):
        assert "They have until" in refusal(course.step("no_reply"))
    with on(days_ago(-29)):
        ok(course.step("no_reply"))
        assert notices(second) == ["A referral needs a second supervisor."]
        assert "another supervisor" in refusal(course.step("approve", text="Agreed."))
        assert ok(course.by(second).step("approve", text="Agreed."))["approved_by"] == "kim"
        pack = officer.get(f"/api/v1/intervention-files/{course.now['steps'][0]['id']}/")
        assert pack.getvalue().startswith(b"%PDF")
        ok(course.by(officer).step("refer", regulator="The Medical Board", on=days_ago(0)))
        done = ok(course.by(officer).step("outcome", result="conditions", on=days_ago(0)))
    assert (done["state"], done["result"]) == ("completed", "conditions")


def test_a_late_reply_undoes_the_approval_and_an_unread_one_stops_it(supervisor, second):
    course = referral(supervisor, flagged()[0]).by(second)
    seen = course.now["revision"]
    ok(course.step("reply", on=days_ago(0), text="And another thing."))
    assert "Something has happened" in refusal(course.step("approve", text="Yes.", revision=seen))
    ok(course.step("approve", text="Yes."))
    late = ok(course.step("reply", on=days_ago(0), text="From my lawyer."))
    assert (late["state"], late["approved_by"]) == ("replied", None)


def test_a_new_flag_joins_the_referral_that_is_under_way(supervisor):
    doctor, first = flagged()
    course, later = referral(supervisor, doctor), told(doctor)
    assert Course.start(supervisor, doctor, "raised", tier="referral").pk == course.pk
    behind = {each["reference"] for each in course.now["complaints"]}
    assert (behind, course.state) == ({first.reference, later.reference}, "replied")


def test_a_review_ends_in_a_finding_or_raises_on_the_same_evidence(supervisor):
    closed = Course.start(supervisor, flagged()[0], "lowered", tier="review")
    assert ok(closed.step("finding", text="One bad day."))["result"] == "no_concern"

    doctor, case = flagged()
    review = Course.start(supervisor, doctor, "lowered", tier="review")
    assert "not one of: letter, cme" in refusal(review.step("raise", tier="review", text="No."))
    ok(review.step("raise", tier="cme", text="A pattern."))
    (cme,) = results(supervisor, "interventions/", subject=doctor.registration_number, list="live")
    raised = Course(supervisor, cme["id"])
    assert (cme["tier"], raised.now["complaints"][0]["reference"]) == ("cme", case.reference)
    raised.write()


def test_a_follow_up_is_arranged_and_confirmed(api):
    coordinator, colleague = api("coordinator"), api("coordinator", name="cam")
    api("officer", name="oli")
    course, plan = Course.start(coordinator, episode()), {"service": "gp", "due": days_ago(-7)}
    assert "not one of" in refusal(course.step("arrange", owner="oli", **plan))
    ok(course.step("arrange", owner="cam", **plan))
    assert len(results(colleague, "interventions/", list="mine")) == 1
    assert ok(course.by(colleague).step("contact", on=days_ago(0)))["result"] == "contacted"


def test_a_death_in_any_stay_cancels_the_follow_up(api):
    coordinator, stay = api("coordinator"), episode()
    course = Course.start(coordinator, stay)
    last = episode(patient_id=stay.patient_id, destination="death")
    assert (course.state, course.read()["result"]) == ("cancelled", "died")
    assert "cancelled. Do not make contact." in notices(coordinator)[0]
    assert "has died" in refusal(course.step("resume", text="A mistake."))
    change(last, destination="home")
    assert ok(course.step("resume", text="A mistake."))["state"] == "arranging"


@pytest.mark.parametrize("tier", ["review", "letter", "cme", "referral"])
def test_a_step_out_of_turn_is_refused_alike_by_page_and_api(supervisor, client, tier):
    outcome = {"review": "lowered", "letter": "accepted"}.get(tier, "raised")
    course = Course.start(supervisor, flagged()[0], outcome, tier=tier)
    client.force_login(supervisor.user)
    for state in COURSES[tier]:
        Intervention.objects.update(state=state)
        wrong = [n for n, m in MOVES.items() if tier not in m.kinds or state not in m.start]
        with nothing_written(but_views=True):
            for action in wrong[:: len(COURSES[tier])]:
                answer = supervisor.post(f"{course.url}steps/", {"action": action})
                page = client.post(f"/interventions/{course.pk}/steps/{action}/")
                assert answer.status_code == 409
                assert answer.json()["detail"] in page.context["form"].non_field_errors()


def test_a_second_click_adds_no_second_note_and_a_step_names_what_it_lacks(supervisor):
    course = Course.start(supervisor, flagged()[0])
    ok(course.step("note", text="Rang.")), ok(course.step("note", text="Rang."))
    assert [step["action"] for step in course.now["steps"]] == ["note", "started"]
    assert course.step("cancel", due=days_ago(0)).json() == {
        "text": ["This step needs it."],
        "due": ["This step does not take it."],
    }


def test_a_cancelled_follow_up_is_not_resumed_beside_a_later_one(api):
    coordinator, stay = api("coordinator"), episode()
    change(stay, leucocytes_discharge=8)
    first = Course.start(coordinator, stay)
    ok(first.step("cancel", text="Not needed."))
    change(stay, leucocytes_discharge=22)
    Course.start(coordinator, stay)
    assert "Another follow-up" in refusal(first.step("resume", text="After all."))
