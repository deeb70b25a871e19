"""Who a letter gives away, and what a change to the case does to its letters and notices."""

import pytest
from django.template.loader import render_to_string

from complaints.models import Complaint
from core.permissions import OPERATOR, SYSTEM
from correspondence.notices import notify
from practitioners.services import merge, undo_merge
from tests.correspondence.support import LETTERS, case, issue
from tests.helpers import days_ago, practitioner


def act(client, pk, action, **values):
    return client.post(f"{LETTERS}{pk}/{action}/", values)


def write_page(client, complaint):
    row = complaint.respondents.get()
    return client.get(f"/complaints/{complaint.pk}/letters/notice/{row.pk}/").text


def test_a_surname_shared_with_the_recipient_is_still_secret(api):
    case(confidential=True, complainant_name="Maria Pappas")
    client = api("officer")
    for text in ["Mrs Pappas says", "PAPPAS says", "Dear Dr Pappas, Ms Pappas says"]:
        assert "confidential" in issue(client, "notice", body=text).json()["detail"]
    assert issue(client, "notice", body="Dear Dr. Pappas, or Eleni Pappas").status_code == 201
    assert issue(client, "notice").status_code == 201


def test_a_representative_s_patient_is_not_named_by_default(api, pages):
    complaint = case(confidential=True, complainant_kind="representative", patient_name="Tom Quill")
    api("administrator").patch("/api/v1/letter-templates/notice/", {"body": "About {patient}"})
    assert issue(api("officer"), "notice", "draft/").json()["body"] == "About the patient"
    assert "whose name points to them" in write_page(pages("officer"), complaint)


def test_writing_warns_of_an_anonymous_summary_and_of_no_address(pages):
    complaint = case(complainant_kind="anonymous", complainant_name="", complainant_email="")
    page = write_page(pages("officer"), complaint)
    assert "may still identify them" in page
    assert "no postal address" in page


@pytest.mark.parametrize(
    ("template", "change", "why"),
    [
        ("acknowledgement", {"complainant_name": "Bob"}, "addressed to Nguyễn"),
        ("notice", {"confidential": True}, "confidential complainant"),
        ("complainant-outcome", {}, "corrected"),
        ("practitioner-outcome", {}, "corrected"),
    ],
)
def test_an_outdated_letter_can_only_be_withdrawn(smtp, api, pages, template, change, why):
    complaint, client, browser = case(), api("officer"), pages("officer")
    complaint.respondents.update(outcome="resolved", notified=days_ago(1))
    pk = issue(client, template).json()["id"]
    assert client.get(f"{LETTERS}{pk}/").json()["objection"] is None
    assert "no postal address" in browser.get(f"/letters/{pk}/").text
    Complaint.objects.update(**change)
    complaint.respondents.update(outcome="", excluded="duplicate")
    assert why in client.get(f"{LETTERS}{pk}/").json()["objection"]
    for answer in [act(client, pk, "email"), act(client, pk, "posted", on=days_ago(0))]:
        assert why in answer.json()["detail"]
    page = browser.get(f"/letters/{pk}/").text
    assert "Do not send" in page
    assert not any(each in page for each in ["Record as posted", "Send by email", "Take it out"])
    assert browser.post(f"/letters/{pk}/", {"withdraw": "", "reason": " "}).status_code == 200
    browser.post(f"/letters/{pk}/", {"withdraw": "", "reason": "Out of date."})
    assert client.get(f"{LETTERS}{pk}/").json()["delivery"] == "withdrawn"
    assert smtp.messages == []


def test_a_withdrawn_letter_never_goes_and_can_be_issued_anew(api):
    complaint, client = case(), api("officer")
    pk = issue(client).json()["id"]
    assert [act(client, pk, "withdraw", reason="Early.").status_code for _ in "12"] == [200, 409]
    assert act(client, pk, "posted", on=days_ago(0)).status_code == 409
    assert complaint.entries.filter(text="Early.").exists()
    assert issue(client).status_code == 201


@pytest.mark.parametrize("told_before", [False, True])
def test_undoing_a_merge_takes_back_a_notice_to_the_other_person(api, told_before):
    complaint, client = case(), api("officer")
    before = days_ago(1) if told_before else None
    complaint.respondents.update(notified=before)
    pair = {"actor": OPERATOR, "duplicate_id": complaint.respondents.get().practitioner_id}
    merge(**pair, kept_id=practitioner(name="Ann Other").pk, reason="One person.")
    sent, unsent = (issue(client, "notice", body=text).json()["id"] for text in "AB")
    assert act(client, sent, "posted", on=days_ago(0)).status_code == 200
    undo_merge(**pair, reason="Two people.")
    assert complaint.respondents.get().notified == before
    assert complaint.entries.filter(title__contains="someone else").exists() != told_before
    assert "Ann Other" in client.get(f"{LETTERS}{unsent}/").json()["objection"]


def test_a_notice_shows_its_case_until_that_is_hidden(api, pages, django_assert_num_queries):
    complaint, client, browser = case(), api("officer"), pages("officer")
    for url in [complaint.get_absolute_url(), f"/letters/{issue(client).json()['id']}/"]:
        notify(SYSTEM, [client.user, browser.user], "Look.", url)
    assert [n["reference"] for n in client.get("/api/v1/notices/").json()["results"]] == ["C/1"] * 2
    assert browser.get("/notices/").text.count("C/1") == 2
    Complaint.objects.update(restricted=True)
    assert client.get("/api/v1/notices/").json()["results"] == []
    assert "You have no notices" in browser.get("/notices/").text
    with django_assert_num_queries(1):
        assert "unread" not in render_to_string(
            "correspondence/_menu.html", {"rights": client.user}
        )


def test_letters_are_signed_with_a_full_name(api, pages):
    complaint = case(confidential=True, complainant_name="Joy Quill")
    client, browser = api("officer"), pages("officer")
    client.patch("/api/v1/notices/digest/", {"full_name": "Joy Okafor"})
    letter = client.get(f"{LETTERS}{issue(client, 'notice').json()['id']}/").json()
    assert ("\nJoy Okafor\n" in letter["body"], letter["objection"]) == (True, None)
    browser.post("/notices/digest/", {"full_name": "Sam Reed"})
    assert "Sam Reed\n" in write_page(browser, complaint)
