"""What stops a letter or a referral, and what it must never say."""

import pytest

from complaints.services.records import change_complaint
from core.permissions import OPERATOR
from interventions import tasks
from scoring import tasks as scoring_tasks
from tests.challenges.support import dispute
from tests.config.support import results
from tests.helpers import complaint, days_ago, practitioner
from tests.interventions.support import Course, decide, flagged, ok, referral, refusal, told
from tests.scoring.support import change, change_part, merge, on


def two_complaints():
    """A dermatologist whom either complaint alone keeps in the CME queue."""
    doctor = practitioner(specialty="dermatology", email="doctor@example.org")
    return doctor, told(doctor, 9), told(doctor, 3)


CHANGES = {
    "no longer counts": lambda doctor, case: change_part(case, doctor, excluded="vexatious"),
    "now concerns honesty": lambda doctor, case: change_part(case, doctor, issues=["honesty"]),
    "was received on": lambda _, case: change_complaint(
        actor=OPERATOR, complaint_id=case.pk, received=days_ago(5)
    ),
    "has left the CME tier": lambda doctor, _: change(doctor, sex="female", specialty="radiology"),
    "was merged": lambda doctor, _: merge(doctor, practitioner()),
}


@pytest.mark.parametrize("what", CHANGES)
def test_a_correction_stops_an_unsent_letter_even_before_the_rescore(supervisor, what, request):
    doctor, _, case = two_complaints()
    course = Course.start(supervisor, doctor)
    ok(course.approve_letter())
    restart = request.getfixturevalue("no_worker")
    CHANGES[what](doctor, case)
    refusal(course.post_letter())
    restart()
    scoring_tasks.sweep_on_start()
    assert what in course.now["corrections"][0]
    refusal(course.post_letter())
    assert len(results(supervisor, "interventions/", list="corrected")) == 1


def test_a_queued_email_does_not_go_after_a_correction(supervisor, mailbox, monkeypatch):
    doctor, _, case = two_complaints()
    course = Course.start(supervisor, doctor)
    with monkeypatch.context() as patch:
        patch.setattr(tasks.send_letter, "apply_async", lambda *args, **kwargs: None)
        ok(course.approve_letter(by_email=True))
    change_part(case, doctor, excluded="misattributed")
    tasks.sweep()
    assert (mailbox.messages, course.letter()["delivery"]) == ([], "failed")


def test_after_review_the_letter_is_written_again_without_the_excluded_complaint(supervisor):
    doctor, kept, excluded = two_complaints()
    course = Course.start(supervisor, doctor)
    ok(course.approve_letter())
    change_part(excluded, doctor, excluded="duplicate")
    ok(course.step("review", text="The other complaint is enough."))
    assert "Withdraw this letter" in refusal(course.post_letter())
    ok(course.letter("withdraw", reason="Out of date."))
    course.write()
    body = course.letter()["body"]
    assert (kept.reference in body, excluded.reference in body) == (True, False)


def test_a_sent_letter_is_listed_for_a_correction_but_not_for_time_passing(supervisor):
    doctor, case = flagged()
    course = Course.start(supervisor, doctor)
    course.write()
    with on(days_ago(-800)):
        scoring_tasks.sweep()
    assert results(supervisor, "interventions/", list="corrected") == []
    change_part(case, doctor, excluded="misattributed")
    assert course.now["corrections"] == [f"{case} no longer counts."]
    ok(course.step("review", text="Wrote to withdraw it."))
    assert results(supervisor, "interventions/", list="corrected") == []


def test_with_no_complaint_left_it_can_only_be_cancelled(supervisor):
    doctor, case = flagged()
    course = Course.start(supervisor, doctor)
    change_part(case, doctor, excluded="vexatious")
    ok(course.step("review", text="Go on anyway."))
    assert "only be cancelled" in refusal(course.approve_letter())
    assert ok(course.step("cancel", text="No grounds."))["state"] == "cancelled"


def test_a_correction_takes_back_a_referrals_approval(supervisor, second):
    doctor, _, case = two_complaints()
    course = referral(supervisor, doctor).by(second)
    ok(course.step("approve", text="Agreed."))
    change_part(case, doctor, excluded="duplicate")
    assert (course.state, course.read()["approved_by"]) == ("replied", None)
    assert "held until a supervisor reviews" in refusal(course.step("approve", text="Again."))


def test_nothing_starts_on_a_score_that_is_about_to_change(supervisor, request):
    doctor, case = flagged()
    request.getfixturevalue("no_worker")
    change_part(case, doctor, excluded="vexatious")
    assert "being rescored" in refusal(decide(supervisor, doctor))


def test_a_letter_waits_until_they_are_told_and_only_imported_history_can_be_confirmed(
    supervisor, officer, forewarn, tmp_path
):
    doctor = practitioner(registration_number="D1")
    (file := tmp_path / "old.csv").write_text(
        f"reference,registration_number,received\nOLD-1,D1,{days_ago(40)}\n"
    )
    assert forewarn("ingest", "complaints", file).ok
    lodged = complaint(doctor)
    course = Course.start(supervisor, doctor)
    assert f"not been told of OLD-1, {lodged}" in refusal(course.approve_letter())
    assert course.by(officer).step("confirm_told").status_code == 403
    ok(course.step("confirm_told"))
    assert f"not been told of {lodged}." in refusal(course.approve_letter())
    change_part(lodged, doctor, notified=days_ago(0))
    course.write()


def test_a_letter_names_no_confidential_complainant_and_no_untold_complaint(supervisor):
    doctor = practitioner()
    told(doctor, complainant_name="Marta Kowalczyk", confidential=True)
    course, secret = Course.start(supervisor, doctor), complaint(doctor)
    assert "confidential" in refusal(course.approve_letter(body="Ms Kowalczyk says so."))
    assert "not been told" in refusal(course.approve_letter(body=f"See {secret}."))
    assert "no field '{summary}'" in refusal(course.approve_letter(body="{summary}"))
    course.write()
    assert secret.reference not in course.letter()["body"]


def test_only_its_own_restricted_evidence_hides_an_intervention(supervisor, officer):
    doctor, _ = flagged()
    letter = Course.start(supervisor, doctor)
    told(doctor, restricted=True)
    cme = Course.start(supervisor, doctor)
    ok(cme.approve_letter())
    assert [each["id"] for each in results(officer, "interventions/")] == [letter.pk]
    hidden = [cme.url, f"/api/v1/intervention-letters/{cme.letter()['id']}/pdf/"]
    assert [officer.get(url).status_code for url in hidden] == [404, 404]


def test_supervisors_of_different_cases_see_that_it_exists_and_none_of_its_words(
    supervisor, second
):
    doctor = practitioner()
    told(doctor, restricted=True, named_staff=[supervisor.user])
    other = told(doctor, issues=["honesty"], restricted=True, named_staff=[second.user])
    course = Course.start(supervisor, doctor)
    shown = supervisor.get(course.url).text
    assert [word for word in [other.reference, "ethics", "Read the file"] if word in shown] == []
    assert "may not see" in refusal(course.approve_letter())
    change_complaint(
        actor=OPERATOR, complaint_id=other.pk, named_staff=[supervisor.user, second.user]
    )
    course.write()


def test_a_dispute_holds_the_pdf_too_and_stays_with_its_maker_when_a_merge_is_undone(supervisor):
    (doctor, _), other = flagged(registration_number="D1"), practitioner()
    course = Course.start(supervisor, doctor)
    address = f"/api/v1/intervention-letters/{ok(course.approve_letter())['id']}/pdf/"
    merge(doctor, other)
    ok(dispute(supervisor))
    merge(doctor, None)
    ok(course.step("review", text="The merge was a slip."))
    assert "dispute is answered" in refusal(course.post_letter())
    assert "dispute is answered" in refusal(supervisor.get(address))


def test_a_cancelled_letter_that_may_have_arrived_is_still_traced(supervisor, mailbox):
    doctor, _, case = two_complaints()
    course, mailbox.answer = Course.start(supervisor, doctor), None
    ok(course.approve_letter(by_email=True))
    assert course.letter()["delivery"] == "uncertain"
    ok(course.step("cancel", text="Second thoughts."))
    change_part(case, doctor, excluded="vexatious")
    assert course.now["corrections"] == [f"{case} no longer counts."]


def test_typed_wording_survives_a_colleagues_draft_or_approval(supervisor, client):
    course = Course.start(supervisor, flagged()[0])
    client.force_login(supervisor.user)
    words = "My own careful words, which took a long while to get right."
    typed = {"revision": course.now["revision"], "subject": "Hello", "body": words}
    ok(supervisor.patch(f"{course.url}letter/", typed | {"body": "A colleague's."}))
    page = client.post(f"/interventions/{course.pk}/letter/", typed | {"preview": "page"}).text
    assert (words in page, "may have saved a draft" in page) == (True, True)
    ok(course.approve_letter())
    assert words in client.post(f"/interventions/{course.pk}/letter/", typed | {"save": ""}).text
