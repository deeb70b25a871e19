from datetime import timedelta

import pytest
from django.utils import timezone

from audit.models import Event
from complaints.models import Complaint, Draft, Respondent
from tests.complaints.support import Form, only_drafts_written
from tests.config.support import text_of
from tests.helpers import complaint, days_ago, practitioner

LODGE = "/complaints/lodge/"
TYPED = {"received": str(days_ago(2)), "summary": '</textarea><i>"Rude" & late', "restricted": "on"}


@pytest.fixture
def blank(pages):
    officer = pages("officer")
    return Form.at(officer, LODGE)


@pytest.fixture
def ready(blank, ann):
    return blank.press("add", ann.pk).fill(
        {"form-0-primary_issue": "treatment", "concerns": ["none"]}
    )


def stored():
    return [(str(row), row.issues) for row in Respondent.objects.all()]


def test_lodging_leads_to_the_complaint_with_its_score_and_flag(ready):
    page = ready.press("lodge").response
    lodged = Complaint.objects.get()
    assert page.request["PATH_INFO"] == lodged.get_absolute_url()
    assert (lodged.received, stored()) == (days_ago(0), [("D1", ["treatment"])])
    assert "4 PRONE" in text_of(page)
    assert 'href="/flags/' in page.text
    assert Event.objects.get(verb="complaint.lodged").actor == ready.client.user.username


def test_a_practitioners_page_starts_the_form_with_them_and_shows_no_score(pages, ann):
    complaint(ann)
    officer = pages("officer")
    form = Form.at(officer, f"{LODGE}?practitioner={ann.pk}")
    assert form.values["form-0-practitioner"] == str(ann.pk)
    assert "PRONE" not in text_of(form.response)


def test_finding_adding_and_removing_keep_what_was_typed_and_save_nothing(ready):
    bob, cat = practitioner(name="Bob Ray"), practitioner(registration_number="D3")
    with only_drafts_written():
        form = ready.fill(TYPED).press("search", "ray")
        assert "Bob Ray" in text_of(form.response)
        form = form.press("add", bob.pk).press("add", cat.pk).press("add", "")
        form.fill({"form-2-primary_issue": "procedures", "form-3-primary_issue": "unknown"})
        form.fill({"form-2-other_issues": ["honesty", "procedures"]})
        form = form.press("remove", "form-1")
    assert not form.has_errors
    assert (TYPED | {"reference": ready.values["reference"]}).items() <= form.values.items()
    form.press("lodge")
    assert stored() == [
        ("D1", ["treatment"]),
        ("D3", ["procedures", "honesty"]),
        ("unidentified", ["unknown"]),
    ]
    assert Complaint.objects.get().summary == TYPED["summary"]


def test_adding_someone_twice_lists_them_once(ready, ann):
    form = ready.press("add", ann.pk).press("add", "").press("add", "")
    assert form.values["form-TOTAL_FORMS"] == "2"


@pytest.mark.parametrize(
    ("mistake", "says"),
    [
        ({"received": "2999-01-01"}, "future"),
        ({"received": "2023-02-29"}, "Date received :"),
        ({"received": ""}, "Date received :"),
        ({"reference": "a/../b"}, "Reference :"),
        ({"reference": "TAKEN"}, "already a record"),
        ({"concerns": []}, "Tick all that apply"),
        ({"concerns": ["crime", "none"]}, "Untick"),
        ({"complainant_email": "nobody"}, "email :"),
        ({"complainant_kind": "anonymous", "complainant_name": "Al"}, "anonymous complainant"),
        ({"patient_born": "9999-12-31"}, "future"),
        ({"received": "9999-12-31"}, "future"),
        ({"summary": "x" * 20_001}, "What happened :"),
        ({"summary": "nul\0"}, "What happened :"),
        ({"form-0-primary_issue": ""}, "Primary issue :"),
        ({"form-0-practitioner": "999999"}, "Practitioner :"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_mistake_is_named_and_keeps_what_was_typed(ready, mistake, says):
    complaint(None, reference="TAKEN")
    with only_drafts_written():
        form = ready.fill(TYPED | mistake).press("lodge")
    assert form.has_errors
    assert says in text_of(form.response)
    assert all(form.values.get(name, []) == value for name, value in (TYPED | mistake).items())
    assert "<i>" not in form.response.text


def test_a_complaint_about_nobody_is_refused(blank):
    with only_drafts_written():
        assert blank.press("lodge").has_errors


def test_a_practitioner_left_without_an_issue_is_pointed_out_and_not_dropped(ready):
    with only_drafts_written():
        assert ready.press("add", "").press("lodge").has_errors


def test_a_second_submit_makes_no_second_complaint(ready):
    ready.press("lodge")
    with only_drafts_written():
        again = ready.press("lodge")
    assert f"{Complaint.objects.get()} is lodged" in text_of(again.response)


def test_an_officer_who_restricts_a_case_is_told_that_it_was_lodged(ready):
    page = ready.fill({"restricted": "on"}).press("lodge").response
    assert page.status_code == 200
    assert f"{Complaint.objects.get()} is lodged" in text_of(page)
    assert Complaint.objects.get().restricted


def test_a_garbled_form_is_answered_and_saves_nothing(ready):
    garbled = [
        *({"form-TOTAL_FORMS": total} for total in ["", "many", "-1", str(10**9)]),
        {"form-INITIAL_FORMS": "many"},
        *({"form-0-practitioner": pk} for pk in ["x", "nul\0", str(10**30)]),
        {"form-0-other_issues": "wizard"},
    ]
    client = ready.client
    with only_drafts_written():
        for values in garbled:
            sent = ready.values | values
            assert 'role="alert"' in client.post(LODGE, sent | {"lodge": ""}).text
            for part in ["", "matches/", "duplicates/", "draft/"]:
                assert client.post(LODGE + part, sent).status_code == 200
        for pk in ["x", "nul\0", str(10**30)]:
            assert client.get(LODGE, {"practitioner": pk}).status_code < 500
            assert ready.press("add", pk).response.status_code < 500
            assert ready.press("search", pk).response.status_code < 500


def test_the_people_are_stored_and_the_case_is_its_lodgers(ready):
    people = {
        "channel": "phone",
        "complainant_kind": "representative",
        "complainant_name": "Zoë Park",
        "complainant_email": "zoe@example.org",
        "patient_name": "Min Park",
    }
    page = ready.fill(people | {"confidential": "on"}).press("lodge")
    assert Complaint.objects.filter(**people, confidential=True, assignee=ready.client.user)
    assert all(words in page.text for words in ["Zoë Park", "Min Park", "Confidential"])
    assert not Draft.objects.exists()


def test_a_likely_duplicate_is_shown_before_saving(ready, ann):
    complaint(ann, reference="NEAR", received=days_ago(90))
    complaint(ann, reference="LONG-AGO", received=days_ago(91))
    complaint(ann, reference="SAME-PATIENT", received=days_ago(400), patient_name="Min Park")
    complaint(ann, reference="SECRET", restricted=True)
    ready.fill({"patient_name": "min park"})
    live = ready.client.post(f"{LODGE}duplicates/", ready.values)
    with only_drafts_written():
        warned = ready.press("lodge")
    for text in [text_of(live), warned.text]:
        shown = [name for name in ["NEAR", "LONG-AGO", "SAME-PATIENT", "SECRET"] if name in text]
        assert shown == ["NEAR", "SAME-PATIENT"]
    assert "is lodged" in warned.press("lodge").text


def test_the_same_page_with_other_words_is_another_complaint(ready):
    ready.fill({"summary": "First."}).press("lodge")
    ready.fill({"summary": "Second."}).press("lodge").press("lodge")  # past the duplicate's hint
    assert sorted(Complaint.objects.values_list("summary", flat=True)) == ["First.", "Second."]


@pytest.mark.parametrize(
    ("part", "more", "headers"),
    [
        ("draft/", {}, {"HX-Request": "true"}),
        ("matches/", {"search": "lee"}, {"HX-Request": "true"}),
        ("duplicates/", {}, {"HX-Request": "true"}),
        ("", {"lodge": ""}, {}),
    ],
)
def test_what_is_typed_survives_an_expired_sign_in(ready, part, more, headers):
    client = ready.fill(TYPED).client
    client.logout()
    answer = client.post(LODGE + part, ready.values | more, headers=headers)
    draft = Draft.objects.get()
    assert str(draft.pk) in str(answer.headers)
    assert "Ann Lee" not in answer.text
    assert not Complaint.objects.exists()
    client.force_login(client.user)
    assert f"?draft={draft.pk}" in client.get("/complaints/").text
    again = Form.at(client, f"{LODGE}?draft={draft.pk}")
    assert {**again.values, "ticket": "", "csrfmiddlewaretoken": ""} == {
        **ready.values,
        "ticket": "",
        "csrfmiddlewaretoken": "",
    }
    again.press("lodge")
    assert (Complaint.objects.get().summary, Draft.objects.count()) == (TYPED["summary"], 0)


def test_a_draft_has_those_just_added_and_not_those_just_removed(ready, ann):
    def named():
        again = Form.at(ready.client, f"{LODGE}?draft={Draft.objects.get().pk}")
        return again.values.get("form-0-practitioner")

    assert named() == str(ann.pk)
    ready.press("remove", "form-0")
    assert named() is None


def test_a_draft_is_its_writers_alone_and_can_be_discarded(ready, pages):
    ready.fill({"summary": "Private words"}).press("search")
    other = pages("supervisor")
    for address in ["/complaints/", f"{LODGE}?draft={Draft.objects.get().pk}", f"{LODGE}?draft=x"]:
        assert "Private words" not in other.get(address).text
    other.post(LODGE, ready.values | {"discard": ""})
    assert Draft.objects.get().summary == "Private words"
    ready.press("discard")
    assert not Draft.objects.exists()


def test_a_ticket_that_is_altered_or_old_keeps_nothing(blank, client, time_machine):
    ticket = blank.values["ticket"]
    for bad in ["", "nul\0", "é:é:é", f"x{ticket}"]:
        assert client.post(f"{LODGE}draft/", {"ticket": bad}).status_code == 403
    time_machine.move_to(timezone.now() + timedelta(days=8))
    assert client.post(f"{LODGE}draft/", {"ticket": ticket}).status_code == 403
    assert not Draft.objects.exists()


def test_a_late_save_leaves_no_draft_but_new_words_on_the_old_page_do(ready, time_machine):
    def drafts_after_saving(summary):
        ready.client.post(f"{LODGE}draft/", ready.values | {"summary": summary})
        return [draft.summary for draft in Draft.objects.all()]

    time_machine.move_to(timezone.now(), tick=False)
    ready.fill({"summary": "First."}).press("lodge")
    assert drafts_after_saving("Firs") == []
    time_machine.shift(timedelta(minutes=1))
    assert drafts_after_saving("First.") == []
    assert drafts_after_saving("Second.") == ["Second."]
