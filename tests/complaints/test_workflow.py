"""Working a case: its status, assignee, urgency, practitioners and links."""

from itertools import product

import pytest

from complaints.models import Complaint
from practitioners.models import DeclaredConflict
from tests.complaints.support import Form, call, notices, step
from tests.config.support import nothing_written, results, text_of
from tests.helpers import complaint, days_ago, practitioner

MOVES = {
    "received": {"assessing", "closed"},
    "assessing": {"investigating", "awaiting_reply", "closed"},
    "investigating": {"awaiting_reply", "closed"},
    "awaiting_reply": {"assessing", "investigating", "closed"},
    "closed": {"assessing"},
}
RESOLVED = [{"registration_number": "D1", "outcome": "resolved"}]
URGENT = "An urgent case needs a supervisor."


def page(client, case):
    return text_of(client.get(case.get_absolute_url()))


def prone(client, number="D1"):
    scores = results(client, f"practitioners/{number}/scores/")
    return next((score["score"] for score in scores if score["card"] == "prone"), None)


def close(client, case):
    outcomes = {f"outcome_{row.pk}": "resolved" for row in case.respondents.all()}
    return step(client, case, "close", **outcomes)


@pytest.mark.parametrize("by_page", [True, False])
def test_every_move_in_the_table_is_made_and_every_other_refused(case, olive, by_page):
    call(olive, case, respondents=RESOLVED)
    for before, after in product(MOVES, MOVES):
        start = {"closed": days_ago(0)} if before == "closed" else {"stage": before, "closed": None}
        Complaint.objects.update(**start)
        entries, move = case.entries.count(), {"status": after, "reason": "Because."}
        if by_page:
            said = step(olive, case, "move", **move).text
        else:
            answer = call(olive, case, "status", **move)
            assert answer.status_code == (200 if after in MOVES[before] else 409)
            said = answer.text
        expected = (after, 1, False) if after in MOVES[before] else (before, 0, True)
        assert (case.status, case.entries.count() - entries, "can go only to" in said) == expected


def test_closing_needs_the_screen_and_an_outcome_for_each_who_counts(ann, sue):
    case = complaint(ann, practitioner(registration_number="D2", name="Bob Ray"))
    with nothing_written():
        assert "urgency screen" in close(sue, case).text
    call(sue, case, concerns=[], respondents=RESOLVED)
    with nothing_written():
        assert "Bob Ray" in call(sue, case, "status", status="closed").json()["detail"]
        assert step(sue, case, "close").has_errors
        assert call(sue, case, closed=str(days_ago(0))).status_code == 400
    wrong = {"registration_number": "D2", "excluded": "misattributed", "reason": "A namesake."}
    call(sue, case, respondents=[wrong])
    assert call(sue, case, "status", status="closed").json()["closed"] == str(days_ago(0))


def test_a_closed_case_keeps_its_outcomes_until_it_is_reopened_with_a_reason(case, olive, sue):
    bob = practitioner()
    step(olive, case, "take")
    with nothing_written():
        assert "already open" in step(sue, case, "reopen", reason="An old page.").text
    assert "Closed without one" in close(olive, case).text
    assert prone(olive) == 4
    with nothing_written():
        assert call(sue, case, respondents=[RESOLVED[0] | {"outcome": ""}]).status_code == 400
        assert "Reopen it" in step(sue, case, f"add/{bob.pk}", primary_issue="honesty").text
        assert step(sue, case, "reopen", reason=" ").has_errors
        assert list(call(sue, case, "status", status="assessing").json()) == ["reason"]
    assert "New evidence." in step(sue, case, "reopen", reason="New evidence.").text
    assert (case.status, notices(olive)) == ("assessing", ["A case of yours was reopened."])


@pytest.mark.parametrize("done", ["closed", "acknowledged", "assessed"])
def test_the_date_received_cannot_move_past_what_was_done(case, olive, done):
    Complaint.objects.update(**{done: days_ago(1)})
    form = Form.at(olive, f"{case.get_absolute_url()}edit/")
    with nothing_written():
        assert form.submit(received=days_ago(0)).has_errors
        assert call(olive, case, received=str(days_ago(0))).status_code == 400


def test_an_officer_takes_or_gives_up_a_case_and_a_supervisor_does_the_rest(
    case, olive, sue, member
):
    oscar, _ = member("officer", "oscar"), member("auditor", "audrey")
    assert call(olive, case, assignee="oscar").status_code == 403
    step(olive, case, "take")
    assert (case.assignee, notices(olive)) == (olive.user, [])
    with nothing_written():
        for client, name in product([oscar, sue], ["take", "release"]):
            assert "olive has this case now" in step(client, case, name).text
        assert {call(oscar, case, assignee=who).status_code for who in ["oscar", None]} == {403}
        assert step(oscar, case, "assign", assignee=oscar.user.pk).response.status_code == 403
        assert call(sue, case, assignee="audrey").status_code == 400
    step(sue, case, "assign", assignee=oscar.user.pk)
    step(sue, case, "reply", sender="D1", received=days_ago(0), text="I was not late.")
    assert notices(oscar) == ["A case was assigned to you.", "A case of yours has a reply."]
    assert "Reply from Ann Lee" in step(oscar, case, "release").text
    assert case.assignee is None


def test_one_change_can_name_staff_assign_and_raise_a_concern(case, olive, sue, member):
    sam, sid = member("supervisor", "sam"), member("supervisor", "sid")
    step(olive, case, "take")
    assert "no longer see it" in step(olive, case, "restrict").text
    assert case.assignee is None
    named = ["sam", "olive", "sue"]
    answer = call(sue, case, named_staff=named, assignee="olive", concerns=["crime"]).json()
    assert (answer["assignee"], answer["named_staff"]) == ("olive", sorted(named))
    assert (notices(sam), notices(sid)) == (["You were named on a restricted case.", URGENT], [])
    Form.at(sue, f"{case.get_absolute_url()}access/").submit(restricted="")
    assert not Complaint.objects.filter(named_staff__isnull=False)


def test_a_conflict_unassigns_and_leaves_no_case_without_a_supervisor(case, ann, sue, member):
    sam = member("supervisor", "sam")
    call(sue, case, restricted=True, named_staff=["sue"], assignee="sue")
    DeclaredConflict.objects.create(user=sue.user, practitioner=ann, reason="A friend.")
    assert [row["reference"] for row in results(sam, "complaints/", list="unassigned")] == ["C1"]
    assert call(sam, case, assignee="sue").status_code == 400


def test_scores_wait_for_the_screen(ann, olive):
    case = complaint(ann)
    assert "PRONE" not in page(olive, case)
    assert "/flags/" not in olive.get(case.get_absolute_url()).text
    assert step(olive, case, "screen").has_errors
    assert "4 PRONE" in step(olive, case, "screen", concerns="none").text


def test_a_concern_goes_to_the_supervisors_and_only_they_withdraw_it(case, olive, sue):
    assert "Urgent, whatever the score" in step(olive, case, "screen", concerns="crime").text
    assert notices(sue) == [URGENT]
    with nothing_written():
        assert "Only a supervisor" in step(olive, case, "screen", concerns="none").text
        assert call(olive, case, concerns=[]).status_code == 403
    assert "No longer urgent" in step(sue, case, "screen", concerns="none").text


def test_sexual_boundaries_is_urgent_whatever_an_officer_answers(olive, sue):
    case = complaint(practitioner(sex="female"), issues=["sexual_boundaries"])
    assert "Urgent, whatever the score" in step(olive, case, "screen", concerns="none").text
    assert (case.urgent, case.concerns, notices(sue)) == (True, [], [URGENT])


def test_identifying_and_adding_make_the_complaint_count(ann, olive):
    case, bob = complaint(None, concerns=[]), practitioner(registration_number="D2")
    assert "Ann Lee" in Form.at(olive, f"{case.get_absolute_url()}identify/?search=lee").text
    step(olive, case, f"add/{bob.pk}", primary_issue="treatment")
    twin = practitioner(registration_number="D3", merged_into=bob)
    with nothing_written():
        assert "already names" in step(olive, case, f"add/{bob.pk}", primary_issue="honesty").text
        for number in ["D2", twin.registration_number]:
            assert "already names" in call(olive, case, "identify", registration_number=number).text
        assert call(olive, case, respondents=[{"registration_number": "D3"}]).status_code == 400
    assert "Identified Ann Lee" in step(olive, case, f"identify/{ann.pk}").text
    assert (prone(olive), prone(olive, "D2")) == (4, 4)
    assert "is identified" in call(olive, case, "identify", registration_number="D1").text


def test_a_supervisor_excludes_and_restores_with_a_reason_and_the_timeline_follows(
    case, olive, sue
):
    part = f"respondents/{case.respondents.get().pk}"
    why = {"excluded": "vexatious", "reason": "The tenth."}
    with nothing_written():
        assert step(olive, case, f"{part}/exclude", **why).response.status_code == 403
        assert step(sue, case, f"{part}/exclude", excluded="vexatious").has_errors
        bare = [{"registration_number": "D1", "excluded": "vexatious"}]
        assert list(call(sue, case, respondents=bare).json()) == ["reason"]
    step(sue, case, f"{part}/exclude", **why)
    assert prone(sue) is None
    assert step(sue, case, f"{part}/restore").has_errors
    timeline = step(sue, case, f"{part}/restore", reason="Upheld.").text.partition("Timeline")[2]
    for line in ["PRONE 4", "Counted again", "Upheld.", "Excluded as", "The tenth.", "PRONE 4"]:
        assert line in timeline
        timeline = timeline.partition(line)[2]
    titles = [entry["title"] for entry in results(sue, "complaints/C1/timeline/")]
    assert (titles[0], titles[-1]) == ("Counted again for Ann Lee (D1)", "Lodged")


def test_a_link_holds_both_ways_and_can_be_removed(case, olive):
    other = complaint(None, reference="C2")
    step(olive, case, "link", reference="c2")
    with nothing_written():
        assert call(olive, other, "links", reference="C1").status_code == 204
        assert all(step(olive, case, "link", reference=each).has_errors for each in ["C1", "C3"])
    assert [row["reference"] for row in results(olive, "complaints/C2/links/")] == ["C1"]
    Form.at(olive, f"{other.get_absolute_url()}unlink/?reference=C1").submit()
    assert results(olive, "complaints/C1/links/") == []
    assert "No longer linked to C2" in page(olive, case)
