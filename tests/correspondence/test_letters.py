import pytest
from django.db import IntegrityError, transaction
from django.template.loader import render_to_string

from accounts.models import Agency
from audit import reads
from audit.models import Event, Verb
from complaints.letters.models import Copy, Letter
from tests.correspondence.support import LETTERS, case, issue, pdf_pages
from tests.helpers import days_ago, practitioner


def post(client, letter, days=0):
    return client.post(f"{LETTERS}{letter['id']}/posted/", {"on": days_ago(days)})


def test_with_no_mail_server_only_posting_stops_the_clock(pages, django_assert_num_queries):
    complaint, client = case(), pages("officer")
    url = f"/complaints/{complaint.pk}/letters/acknowledgement/"
    context = {"complaint": complaint, "may": {"work_complaints"}}
    assert url in render_to_string("complaints/letters/_panel.html", context)
    page = client.get(url).text
    assert "Dear Nguyễn Thị Hương" in page
    assert "Issue and email" not in page
    typed = {"subject": "Yours", "body": "Edited {patient}"}
    assert "Edited {patient}" in pdf_pages(client.post(url, typed | {"preview": "pdf"}).content)[0]
    assert "No mail server" in client.post(url, typed | {"issue": "email"}).text
    assert not Letter.objects.exists()
    first, second = (client.post(url, typed | {"issue": "pdf"}).url for _ in range(2))
    assert first == second
    assert "Not sent yet" in client.get(first).text
    complaint.refresh_from_db()
    assert complaint.acknowledged is None
    assert client.post(first, {"on": days_ago(0)}).status_code == 302
    complaint.refresh_from_db()
    assert complaint.acknowledged == days_ago(0)
    entry = complaint.entries.select_related("letter").get(kind="letter")
    with django_assert_num_queries(0):
        assert "Posted" in render_to_string("complaints/letters/_entry.html", {"entry": entry})


def test_the_pdf_prints_three_alphabets_flows_and_never_changes(api):
    case()
    Agency.objects.update(name="Επιτροπή Υγείας", address="улица Щорса 5\nŁódź")
    client = api("officer")
    letter = issue(client, body=f"{'Many words. ' * 1500}\n{'x' * 500}\nThe end").json()
    Agency.objects.update(name="Renamed")
    answer = client.get(f"{LETTERS}{letter['id']}/pdf/", HTTP_ACCEPT="application/pdf")
    first, *_, last = pdf_pages(answer.content)
    assert all(each in first for each in ["Επιτροπή Υγείας", "Щорса 5 Łódź", "Nguyễn Thị Hương"])
    assert "The end" in last
    assert answer["Content-Disposition"] == 'attachment; filename="c-1-acknowledgement.pdf"'
    reads.collect()
    assert Event.objects.filter(verb=Verb.FILE_DOWNLOADED, subject="C/1").exists()
    for change in [lambda: Letter.objects.update(body="x"), lambda: Copy.objects.all().delete()]:
        with pytest.raises(IntegrityError), transaction.atomic():
            change()
    for character in ["王", "ש"]:
        assert character in issue(client, body=f"Dear {character}").json()["detail"]


def test_a_restricted_case_s_letters_are_absent_for_others(api, pages):
    complaint = case(restricted=True)
    pk = issue(api("supervisor")).json()["id"]
    officer, browser, auditor = api("officer"), pages("officer"), api("auditor")
    assert officer.get(LETTERS).json()["results"] == []
    assert {issue(officer, path=path).status_code for path in ["", "draft/", "preview/"]} == {400}
    answers = [
        *(officer.get(f"{LETTERS}{pk}/{end}") for end in ["", "pdf/"]),
        *(officer.post(f"{LETTERS}{pk}/{end}") for end in ["email/", "posted/"]),
        *(browser.get(f"/letters/{pk}/{end}") for end in ["", "pdf/", "progress/"]),
        browser.post(f"/letters/{pk}/email/"),
        browser.get(f"/complaints/{complaint.pk}/letters/acknowledgement/"),
    ]
    assert {answer.status_code for answer in answers} == {404}
    assert "Dear" in auditor.get(f"{LETTERS}{pk}/").json()["body"]
    assert issue(auditor).status_code == 403
    assert pages("auditor").post(f"/letters/{pk}/", {"on": days_ago(0)}).status_code == 403


def test_a_confidential_complainant_and_other_respondents_are_never_named(api):
    case(
        practitioner(registration_number="D2", name="Иван Петров"),
        confidential=True,
        complainant_name="May O'Brien-Núñez",
        complainant_phone="+61 3 9555 0142",
        complainant_address="4 Wattle Road, Kew",
        patient_name="Maisie Quill",
        summary="Mrs Nunez fell.",
    )
    client = api("officer")
    assert "'Nunez', which points to the confidential" in issue(client, "notice").json()["detail"]
    assert "May" not in issue(client, "notice", "draft/").json()["body"].replace(" May 2", "")
    for text in [
        *["OBRIEN", "O’Brien's", "Nú\u200bñez", "May said", "nth@example.org", "(03) 9555-0142"],
        *["4 wattle road", "quill", "Петров", "Dr Petrov", "see d2"],
    ]:
        assert "Take it out" in issue(client, "notice", body=text).json()["detail"], text
    assert issue(client, "notice", subject="From Maisie", body="Fine").status_code == 400
    assert not Letter.objects.exists()
    assert issue(client, "notice", body="On 3 May she fell. You may reply.").status_code == 201


def test_a_confidential_parent_s_child_can_be_named(api):
    names = {"complainant_name": "Ann Quill", "patient_name": "Tom Quill"}
    case(confidential=True, complainant_kind="representative", **names)
    client = api("officer")
    assert issue(client, "notice", body="About Tom Quill").status_code == 201
    assert issue(client, "notice", body="From Mrs Quill").status_code == 400


def test_an_outcome_waits_until_the_practitioner_was_told(api):
    complaint, client = case(), api("officer")
    assert "outcome first" in issue(client, "complainant-outcome").json()["detail"]
    complaint.respondents.update(outcome="resolved")
    notice = issue(client, "notice").json()
    assert "not been told" in issue(client, "practitioner-outcome").json()["detail"]
    assert [post(client, notice, days).status_code for days in [1, -1, 0, 0]] == [
        400,
        400,
        200,
        409,
    ]
    assert complaint.respondents.get().notified == days_ago(0)
    for template in ["practitioner-outcome", "complainant-outcome"]:
        assert ": resolved" in issue(client, template, "draft/").json()["body"]
        assert [issue(client, template).status_code for _ in range(2)] == [201, 200]


def test_a_letter_needs_the_right_recipient(api):
    case()
    client = api("officer")
    for wrong in [
        {"template": "notice"},
        {"template": "notice", "practitioner": "D9"},
        {"template": "acknowledgement", "practitioner": "D1"},
        {"template": "other"},
    ]:
        for path in ["", "draft/", "preview/"]:
            assert client.post(LETTERS + path, {"complaint": "C/1", **wrong}).status_code == 400
