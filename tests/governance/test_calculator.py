"""Scoring without a record, and trying a card on a subject."""

from tests.governance.test_editor import draft_of
from tests.helpers import complaint, practitioner

PRONE = "/api/v1/scorecards/prone/versions/1/calculator/"


def test_typed_facts_give_a_receipt_and_a_blank_is_missing(api, pages):
    facts = {"complaints": 1, "complaints_2y": 1, "specialty": "dermatology"}
    client = api("coordinator")
    found = client.post(PRONE, {"facts": facts}, format="json").json()["receipt"]
    assert (found["score"], found["score_max"], found["tier"]) == (4, 6, "letter")
    assert "age" in client.post(PRONE, {"facts": {"age": True}}, format="json").json()
    assert "4–6" in pages("officer").post("/scorecards/prone/1/calculator/", facts).text


def test_a_subject_is_tried_only_by_those_who_may_see_the_receipt(api):
    doctor, draft = practitioner(), draft_of("prone")
    complaint(doctor, restricted=True)
    subject = {"subject": doctor.registration_number}
    address = f"/api/v1/drafts/{draft.pk}/calculator/"
    assert api("auditor").post(address, subject, format="json").json()["receipt"]["score"] == 4
    assert api("administrator").post(address, subject, format="json").status_code == 403
    refusal = api("officer").post(PRONE, subject, format="json").json()
    assert "not a receipt" in refusal["detail"]
