"""Export, import, and the `card` command."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from jsonschema import Draft202012Validator

from governance.models import Proposal
from scoring import cards
from tests.governance.steps import without_sex
from tests.helpers import complaint, csv_rows, practitioner
from tests.scoring.support import listed, result, stored


def test_every_card_exports_as_its_schema_says_and_comes_back_the_same(api):
    client = api("administrator")
    schema = Draft202012Validator(client.get("/api/v1/card-schema/").json())
    for slug in cards.SLUGS:
        file = client.get(f"/api/v1/scorecards/{slug}/versions/1/file/")
        schema.validate(file.json())
        draft = client.post("/api/v1/drafts/import/", file.content, content_type="application/json")
        assert (draft.json()["stage"], draft.json()["review"]["changes"]) == ("draft", [])
    assert not schema.is_valid(file.json() | {"formula": "1 + 1"})


def test_the_import_page_makes_a_draft_or_names_the_fault(pages):
    client = pages("administrator")

    def upload(text):
        file = SimpleUploadedFile("card.json", text.encode("utf-8-sig"))
        return client.post("/drafts/import/", {"file": file}, follow=True).text

    assert "Line 2, column 1" in upload("{\n")
    assert not Proposal.objects.exists()
    assert "Sex is dropped" in upload(json.dumps(without_sex()))


def test_the_operator_activates_and_rolls_back_alone_with_no_worker(forewarn, request, tmp_path):
    doctor, file = practitioner(), tmp_path / "card.json"
    complaint(doctor)
    request.getfixturevalue("no_worker")
    first = forewarn("card", "export", "prone").out
    file.write_text(json.dumps(without_sex()))

    assert "No score has changed" in forewarn("card", "import", file).out
    assert csv_rows(forewarn("card", "list").out)[-1]["status"] == "draft"
    assert forewarn("card", "import", file, "--activate").ok
    assert result(stored(doctor)["prone"]) == (2, 2, "")
    assert forewarn("card", "export", "prone").out != first
    assert forewarn("card", "export", "prone", "--number", 1).out == first

    assert "Give a reason" in forewarn("card", "rollback", "prone", "--reason", " ").err
    assert forewarn("card", "rollback", "prone", "--reason", "A mistake.").ok
    score = stored(doctor)["prone"]
    assert (score["version"], score["score"], score["pending"]) == (1, 4, False)
    rows = csv_rows(forewarn("card", "list").out)
    assert [row["status"] for row in rows if row["card"] == "prone"] == ["active", "retired"]
    assert {row["by"] for row in listed("scorecards/prone/history")} == {"(operator)"}
    assert forewarn("verify").ok

    assert "no version 7" in forewarn("card", "export", "prone", "--number", 7).err
    assert "prone-hp" in forewarn("card", "export", "wizard").err
    assert "no earlier version" in forewarn("card", "rollback", "prone", "--reason", "More.").err
