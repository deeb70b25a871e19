from html.parser import HTMLParser

import pytest

from audit.models import Event
from complaints.models import Complaint, Respondent
from tests.config.support import nothing_written, text_of
from tests.helpers import complaint, days_ago, practitioner

LODGE = "/complaints/lodge/"
TYPED = {"received": str(days_ago(2)), "summary": '</textarea><i>"Rude" & late', "restricted": "on"}


class Form(HTMLParser):
    """The lodging page, holding what a browser would send from it."""

    def __init__(self, client, response):
        super().__init__()
        self.client, self.response, self.values, self._open = client, response, {}, None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name, value = attributes.get("name"), attributes.get("value")
        if tag in {"select", "textarea"}:
            self._open = tag, name
        elif tag == "option" and "selected" in attributes:
            self.values[self._open[1]] = value
        elif tag == "input" and attributes.get("type") != "checkbox":
            self.values[name] = value or ""
        elif tag == "input" and "checked" in attributes:
            self.values[name] = [*self.values.get(name, []), value] if value else "on"

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.values[self._open[1]] = self.values.get(self._open[1], "") + data.removeprefix(
                "\n"
            )

    def handle_endtag(self, tag):
        if tag in {"select", "textarea"}:
            self._open = None

    def fill(self, values):
        self.values |= values
        return self

    def press(self, name, value=""):
        return Form(self.client, self.client.post(LODGE, self.values | {name: value}, follow=True))

    @property
    def has_errors(self):
        return 'role="alert"' in self.response.text


@pytest.fixture
def ann(agency):
    return practitioner(registration_number="D1", name="Ann Lee")


@pytest.fixture
def blank(pages):
    officer = pages("officer")
    return Form(officer, officer.get(LODGE))


@pytest.fixture
def ready(blank, ann):
    return blank.press("add", ann.pk).fill({"form-0-primary_issue": "treatment"})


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
    form = Form(officer, officer.get(LODGE, {"practitioner": ann.pk}))
    assert form.values["form-0-practitioner"] == str(ann.pk)
    assert "PRONE" not in text_of(form.response)


def test_finding_adding_and_removing_keep_what_was_typed_and_save_nothing(ready):
    bob, cat = practitioner(name="Bob Ray"), practitioner(registration_number="D3")
    with nothing_written():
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
        ({"reference": "TAKEN"}, "Reference :"),
        ({"summary": "x" * 20_001}, "What happened :"),
        ({"summary": "nul\0"}, "What happened :"),
        ({"form-0-primary_issue": ""}, "Primary issue :"),
        ({"form-0-practitioner": "999999"}, "Practitioner :"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_mistake_is_named_and_keeps_what_was_typed(ready, mistake, says):
    complaint(None, reference="TAKEN")
    with nothing_written():
        form = ready.fill(TYPED | mistake).press("lodge")
    assert form.has_errors
    assert says in text_of(form.response)
    assert (TYPED | mistake).items() <= form.values.items()
    assert "<i>" not in form.response.text


def test_a_complaint_about_nobody_is_refused(blank):
    with nothing_written():
        assert blank.press("lodge").has_errors


def test_a_practitioner_left_without_an_issue_is_pointed_out_and_not_dropped(ready):
    with nothing_written():
        assert ready.press("add", "").press("lodge").has_errors


def test_a_second_submit_makes_no_second_complaint(ready):
    ready.press("lodge")
    with nothing_written():
        again = ready.press("lodge")
    assert ready.values["reference"] in text_of(again.response)
    assert Complaint.objects.count() == 1


def test_an_officer_who_restricts_a_case_is_told_that_it_was_lodged(ready):
    page = ready.fill({"restricted": "on"}).press("lodge").response
    assert page.status_code == 200
    assert f"{ready.values['reference']} is lodged" in text_of(page)
    assert Complaint.objects.get().restricted


def test_a_garbled_form_is_answered_and_saves_nothing(ready):
    garbled = [
        *({"form-TOTAL_FORMS": total} for total in ["", "many", "-1", str(10**9)]),
        {"form-INITIAL_FORMS": "many"},
        *({"form-0-practitioner": pk} for pk in ["x", "nul\0", str(10**30)]),
        {"form-0-other_issues": "wizard"},
    ]
    client = ready.client
    with nothing_written():
        for values in garbled:
            assert Form(
                client, client.post(LODGE, ready.values | values | {"lodge": ""})
            ).has_errors
        for pk in ["x", "nul\0", str(10**30)]:
            assert client.get(LODGE, {"practitioner": pk}).status_code < 500
            assert ready.press("add", pk).response.status_code < 500
            assert ready.press("search", pk).response.status_code < 500
