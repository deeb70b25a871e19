"""A draft's stages, and who may move it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from correspondence.models import Notice
from governance import tasks
from governance.models import Proposal
from governance.selectors import active_version
from scoring.models import Activation
from tests.config.support import text_of
from tests.governance.steps import approved, drafted, impose, step
from tests.scoring.support import document, on

PRONE = "/api/v1/scorecards/prone"


@pytest.fixture
def ann(api):
    return api("administrator", name="ann")


@pytest.fixture
def bob(api):
    return api("administrator", name="bob")


def statuses(client):
    return {v["version"]: v["status"] for v in client.get(f"{PRONE}/versions/").json()["results"]}


def test_a_draft_needs_a_second_person_and_the_history_tells_who_did_what(ann, bob, api):
    draft, officer = drafted(ann), api("officer")
    assert step(bob, draft, "approve").status_code == 409
    assert step(ann, draft, "submit").json() == {"reason": ["This field is required."]}
    step(ann, draft, "submit", reason="Fairer.")
    assert step(bob, draft, "send-back", reason="Say more.").json()["stage"] == "draft"
    assert step(ann, draft, "submit", reason="Fairer.").json()["steps"] == ["send-back", "discard"]
    assert "another administrator" in step(ann, draft, "approve").json()["detail"]
    assert step(ann, draft, "start").status_code == 409
    assert step(bob, draft, "approve").json()["version"] == 2

    assert (statuses(ann), statuses(officer)) == ({1: "active", 2: "approved"}, {1: "active"})
    for hidden in ["versions/2", "versions/2/file", "versions/1/difference/2"]:
        assert officer.get(f"{PRONE}/{hidden}/").status_code == 404
    assert len(officer.get(f"{PRONE}/history/").json()["results"]) == 1
    assert officer.get("/api/v1/drafts/").json()["results"] == []

    step(ann, draft, "start")
    assert statuses(officer) == {1: "retired", 2: "active"}
    assert (
        bob.post(f"{PRONE}/versions/2/roll-back/", {"reason": "Too soon."}).json()["version"] == 1
    )
    history = officer.get(f"{PRONE}/history/").json()["results"][::-1]
    assert [(row["by"], row["what"], row["version"], row["why"]) for row in history] == [
        ("(operator)", "Activated", 1, ""),
        ("ann", "Drafted", 2, ""),
        ("ann", "Submitted", 2, "Fairer."),
        ("bob", "Sent back", 2, "Say more."),
        ("ann", "Submitted", 2, "Fairer."),
        ("bob", "Approved", 2, ""),
        ("ann", "Activated", 2, ""),
        ("bob", "Restored by a rollback", 1, "Too soon."),
    ]
    told = list(Notice.objects.order_by("pk").values_list("user__username", flat=True))
    assert told == ["bob", "ann", "bob", "ann", "bob", "ann"]


def test_a_second_click_does_no_harm(ann, bob):
    first, second = (ann.post(f"{PRONE}/versions/1/clone/").json()["id"] for _ in "12")
    assert first == second
    draft = Proposal.objects.get()
    moves = [(ann, "submit", {"reason": "Why not."}), (bob, "approve", {}), (ann, "start", {})]
    for revision, (who, name, values) in enumerate(moves, 1):
        twice = [step(who, draft, name, revision=revision, **values).status_code for _ in "12"]
        assert twice == [200, 409]
    impose(document("prone"))
    back = [ann.post(f"{PRONE}/versions/3/roll-back/", {"reason": "No."}) for _ in "12"]
    assert [each.status_code for each in back] == [200, 409]
    assert statuses(ann) == {1: "retired", 2: "active", 3: "retired"}

    assert ann.get(f"{PRONE}/versions/2/roll-back/").json()["to"] == 1
    ann.post(f"{PRONE}/versions/2/roll-back/", {"reason": "Further."})
    assert "no earlier version" in ann.get(f"{PRONE}/versions/1/roll-back/").json()["detail"]


@pytest.mark.parametrize("by_command", [False, True], ids=["beat", "rescore"])
def test_a_scheduled_version_starts_once_on_its_day(ann, bob, forewarn, by_command):
    start_those_due = (lambda: forewarn("rescore")) if by_command else tasks.start_those_due
    draft, rival, today = approved(ann, bob), approved(ann, bob), timezone.localdate()
    day = today + timedelta(days=3)
    assert "on" in step(ann, draft, "schedule", on=today - timedelta(days=1)).json()
    assert "on" in step(ann, draft, "start", on=day).json()
    step(ann, rival, "schedule", on=day)
    assert "scheduled already" in step(ann, draft, "schedule", on=day).json()["detail"]
    assert step(ann, rival, "unschedule").json()["history"][0]["what"] == "Unscheduled"
    step(ann, rival, "discard")
    assert step(ann, rival, "start").status_code == 409
    step(ann, draft, "schedule", on=day)

    start_those_due()
    assert statuses(ann) == {1: "active", 2: "scheduled", 3: "discarded"}
    with on(day):
        start_those_due(), start_those_due()
    assert active_version("prone").number == 2
    assert Activation.objects.filter(scorecard__slug="prone").count() == 2


def test_the_approver_is_shown_the_difference_and_warned_of_a_newer_version(ann, pages):
    draft, approver = drafted(ann), pages("administrator")
    step(ann, draft, "submit", reason="<i>Fairer.")
    address = f"/drafts/{draft.pk}/steps/approve/"
    assert "Approval" in text_of(approver.get("/scorecards/"))
    assert "would undo" not in approver.get(address).text

    impose(document("prone") | {"summary": "Reworded."})
    page = approver.get(address)
    for shown in ["Sex is dropped", "Preview the impact", "the active version is PRONE version 2"]:
        assert shown in text_of(page)
    assert "<i>" not in page.text + approver.get(draft.get_absolute_url()).text

    step(ann, draft, "send-back", reason="One more edit.")
    step(ann, draft, "submit", reason="Changed.")
    assert "since you opened it" in approver.post(address, {"revision": 2}).text
    assert Proposal.objects.get(pk=draft.pk).stage == "submitted"


def test_a_new_card_is_hidden_until_it_starts_and_then_runs_in_shadow(ann, bob, pages):
    draft, officer = approved(ann, bob, document("prone") | {"slug": "own"}), pages("officer")
    assert officer.get("/scorecards/own/").status_code == 404
    assert "Approved" in pages("auditor").get("/scorecards/own/").text
    step(ann, draft, "start")
    assert "In shadow of PRONE" in text_of(officer.get("/scorecards/own/"))


def test_starting_a_version_warns_of_a_scheduled_one_that_will_replace_it(ann, bob, forewarn):
    later, sooner = approved(ann, bob), approved(ann, bob)
    step(ann, later, "schedule", on=timezone.localdate() + timedelta(days=3))

    def warning(draft):
        return ann.get(f"/api/v1/drafts/{draft.pk}/").json()["review"]["warning"]

    assert "PRONE version 2 will still start on" in warning(sooner)
    assert not warning(later)
    step(ann, sooner, "start")
    ran = forewarn("card", "rollback", "prone", "--reason", "Too soon.")
    assert "PRONE version 2 will still start on" in ran.out
