"""Two supervisors, a right of reply to every complaint, and a pack that is true and safe."""

import pytest

from tests.challenges.support import DISPUTES, dispute, text_of
from tests.helpers import days_ago, practitioner
from tests.interventions.support import Course, decide, flagged, ok, referral, refusal, told
from tests.scoring.support import change_part, flags, merge, on

SENT_ON = {"regulator": "The Board"}


def pack(course):
    step = next(each for each in course.now["steps"] if each["action"] == "pack")
    return course.client.get(f"/api/v1/intervention-files/{step['id']}/")


@pytest.mark.parametrize("already_sent", [False, True])
def test_a_complaint_that_joins_needs_its_own_notice_and_approval(supervisor, second, already_sent):
    doctor, _ = flagged()
    course = referral(supervisor, doctor)
    ok(course.by(second).step("approve", text="Agreed."))
    if already_sent:
        ok(course.step("refer", on=days_ago(0), **SENT_ON))
    later = told(doctor)
    ok(decide(supervisor, doctor, "raised", tier="referral"))
    if not already_sent:
        assert "further notice" in refusal(course.by(second).step("approve", text="Still."))
    assert ok(course.step("notify_again", text="Another complaint."))["approved_by"] is None
    course.write()
    ok(course.step("reply", on=days_ago(0), text="About the second."))
    ok(course.by(second).step("approve", text="Both."))
    assert later.reference in text_of(pack(course).getvalue())


def test_nobody_approves_what_only_they_put_forward(supervisor, second):
    doctor, first = flagged()
    course = referral(supervisor, doctor).by(second)
    told(doctor)
    ok(decide(second, doctor, "raised", tier="referral"))
    change_part(first, doctor, excluded="vexatious")
    ok(course.step("review", text="Go on."))
    assert "your own proposal" in refusal(course.step("approve", text="Yes."))


def test_the_pack_quotes_whoever_raised_a_review_to_a_referral(supervisor, second):
    review = Course.start(second, flagged()[0], "lowered", tier="review", reason="Slight.")
    ok(review.step("note", text="Private."))
    ok(review.by(supervisor).step("raise", tier="referral", text="A grave pattern."))
    text = text_of(supervisor.get(f"/api/v1/interventions/{review.pk + 1}/pack/").content)
    assert "A grave pattern." in text.partition("Why it was proposed")[2][:120]


def test_the_pack_is_not_for_someone_who_may_not_see_all_its_history(supervisor, second, officer):
    doctor, _ = flagged()
    course = referral(supervisor, doctor)
    ok(course.by(second).step("approve", text="Agreed."))
    assert pack(course.by(officer)).status_code == 200
    told(doctor, restricted=True)
    assert [pack(course.by(each)).status_code for each in [officer, second]] == [403, 200]


def test_a_dispute_holds_it_and_its_answer_must_reach_the_pack(supervisor, second):
    course = referral(supervisor, flagged(registration_number="D1")[0])
    ok(course.by(second).step("approve", text="Agreed."))
    raised = ok(dispute(supervisor))
    assert "dispute is answered" in refusal(course.step("refer", on=days_ago(0), **SENT_ON))
    ok(second.post(f"{DISPUTES}{raised['id']}/answer/", {"upheld": False, "answer": "It is."}))
    assert course.state == "replied"


def test_a_step_is_not_dated_before_the_stage_that_it_follows(supervisor, second):
    with on(days_ago(10)):
        course = referral(supervisor, flagged()[0])
    ok(course.by(second).step("approve", text="Agreed."))
    assert list(course.step("refer", on=days_ago(1), **SENT_ON).json()) == ["on"]
    assert list(course.step("reply", on=days_ago(11), text="Early.").json()) == ["on"]


def test_a_merged_records_referral_is_shown_and_is_not_doubled(supervisor, client):
    (duplicate, _), kept = flagged(), practitioner()
    first = Course.start(supervisor, duplicate, "raised", tier="referral")
    merge(duplicate, kept)
    client.force_login(supervisor.user)
    assert f"/interventions/{first.pk}/" in client.get(f"/flags/{flags(kept)[0]['id']}/").text
    assert "Cancel it first" in refusal(decide(supervisor, kept, "raised", tier="referral"))
    ok(first.step("cancel", text="Merged."))
    ok(decide(supervisor, kept, "raised", tier="referral"))
