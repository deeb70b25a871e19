"""Bad input gets a clear refusal and writes nothing, and what people type stays text."""

import pytest

from complaints.models import Complaint
from complaints.views import pages
from tests.complaints.support import Form, call, post, step
from tests.config.support import (
    NOT_CHOICES,
    NOT_PAST_DATES,
    NOT_TEXT,
    each_of,
    misjudged,
    nothing_written,
    send,
)
from tests.helpers import complaint, days_ago, practitioner

TODAY, HUGE, LONG = str(days_ago(0)), str(10**30), "x" * 20_001
TEXT, CHOICE = ["nul\0", LONG], ["wizard", "nul\0", HUGE]
DATE = ["9999-12-31", "0001-01-01", "2023-02-29", "nul\0"]
SEEN = ["{", "[1]", "[" * 50_000, "9" * 5_000, '["\\ud83d"]']
WHY = {"reason": "Because."}
# For each page, what makes it valid, and bad values for its fields.
PAGES = {
    "edit": ({}, {"received": DATE, "summary": TEXT, "channel": CHOICE, "seen": SEEN}),
    "screen": ({}, {"concerns": CHOICE}),
    "assign": ({}, {"assignee": CHOICE}),
    "access": ({"restricted": "on"}, {"named_staff": CHOICE}),
    "move": ({"status": "assessing"}, {"status": CHOICE, "reason": TEXT}),
    "note": ({"text": "Hi"}, {"text": [" ", *TEXT]}),
    "reply": ({"sender": "D1", "text": "Hi"}, {"sender": CHOICE, "received": DATE, "text": TEXT}),
    "acknowledge": ({"how": "Phone"}, {"on": DATE, "how": TEXT}),
    "pause": (WHY, {"reason": [" ", *TEXT]}),
    "extend": (
        {"clock": "close", "working_days": 1, **WHY},
        {"clock": CHOICE, "working_days": ["0", "1.5", "9" * 5_000, *CHOICE], "reason": TEXT},
    ),
    "link": ({"reference": "C2"}, {"reference": TEXT}),
    "close": ({"outcome_{row}": "resolved"}, {"outcome_{row}": CHOICE, "reason": TEXT}),
    "respondents/{row}": ({}, {"notified": DATE, "outcome": CHOICE, "other_issues": CHOICE}),
    "respondents/{row}/exclude": (
        {"excluded": "duplicate", **WHY},
        {"excluded": CHOICE, "reason": TEXT},
    ),
    "add/{other}": ({"primary_issue": "honesty"}, {"primary_issue": CHOICE}),
}
NOT_WORDS = [LONG, *NOT_TEXT]
ROUTES = [
    ("timeline", {"text": "Hi"}, {"text": ["", *NOT_WORDS], "file": ["a", 1], "kind": ["step"]}),
    (
        "replies",
        {"sender": "D1", "received": TODAY, "text": "Hi"},
        {"sender": NOT_CHOICES, "received": ["9999-12-31", *NOT_PAST_DATES]},
    ),
    ("status", {"status": "assessing"}, {"status": [None, *NOT_CHOICES], "reason": NOT_WORDS}),
    ("links", {"reference": "C2"}, {"reference": NOT_WORDS, "linked": ["perhaps", []]}),
    ("identify", {}, {"registration_number": [None, 10**30, *NOT_WORDS]}),
    (
        "clocks",
        {"action": "extend", "clock": "close", "working_days": 1, **WHY},
        {
            "action": NOT_CHOICES,
            "clock": NOT_CHOICES,
            "reason": NOT_WORDS,
            "on": [TODAY],
            "working_days": [0, -1, 1.5, 10**400, *NOT_TEXT],
        },
    ),
    (
        "clocks",
        {"action": "acknowledge", "on": TODAY, "how": "Phone"},
        {"on": ["9999-12-31", *NOT_PAST_DATES], "how": NOT_WORDS},
    ),
]


@pytest.fixture
def opened(case, sue):
    """Each page as Sue has just loaded it and filled it in, with its bad values."""
    complaint(None, reference="C2")
    ids = {"row": case.respondents.get().pk, "other": practitioner().pk}
    return [
        [
            Form.at(sue, f"{case.get_absolute_url()}{name.format(**ids)}/").fill(good),
            bad,
        ]
        for name, parts in PAGES.items()
        for good, bad in [[{k.format(**ids): v for k, v in part.items()} for part in parts]]
    ]


def test_a_bad_value_on_a_page_is_a_form_error(opened, sue):
    sue.raise_request_exception = False
    with nothing_written():
        wrong = [
            (form.address, field, ascii(value)[:20])
            for form, bad in opened
            for field, values in bad.items()
            for value in values
            if not form.submit(**{field: value}).has_errors
        ]
    assert wrong == []


@pytest.mark.parametrize("late", [False, True], ids=["before the submit", "before the lock"])
def test_a_case_that_is_hidden_after_its_page_was_loaded_is_not_found(
    opened, case, user, monkeypatch, late
):
    case.named_staff.add(user("supervisor"))
    Complaint.objects.filter(pk=case.pk).update(restricted=True)
    if late:
        for module in [pages.__name__, "complaints.views.steps", "complaints.views.respondents"]:
            monkeypatch.setattr(f"{module}.open_case", lambda request, pk: case)
    with nothing_written():
        assert {form.submit().response.status_code for form, _ in opened} == {404}


def test_a_bad_value_in_the_api_is_refused_by_field(case, sue):
    for part, valid, bad in ROUTES:
        path = f"complaints/C1/{part}/"
        values = [pair for field, each in bad.items() for pair in each_of(field, each)]
        assert misjudged(sue, "POST", path, valid, values) == []
        for body in [b"", b"{", b"[]", b"null", b'"a"']:
            assert send(sue, "POST", path, body).status_code == 400


def test_a_bad_address_or_query_is_answered(case, sue):
    page = case.get_absolute_url()
    filters = ["words", "status", "issue", "assignee", "practitioner", "received_to", "cursor"]
    queries = {
        "/complaints/open/": filters,
        "/api/v1/complaints/": [*filters, "list", "reference"],
        **{each: ["search"] for each in ["/search/", "/api/v1/search/", f"{page}add/"]},
        f"{page}reply/": ["received"],
    }
    with nothing_written():
        for value in ["nul\0", HUGE, "9999-12-31", "0001-01-01", "x" * 3_000, "%_\\'\U0010ffff"]:
            for address, names in queries.items():
                for name in names:
                    assert sue.get(address, {name: value}).status_code in {200, 400}, address
            for name in ["received", "practitioner", "patient_name"]:
                asked = sue.get("/api/v1/duplicates/", {"received": TODAY, name: value})
                assert asked.status_code in {200, 400}
        parents = ["/complaints/", "/attachments/", "/api/v1/attachments/", f"{page}add/"]
        for parent in [*parents, f"{page}respondents/"]:
            assert sue.get(f"{parent}{HUGE}/").status_code == 404
        assert "Write something" in post(sue, f"{page}note/?file=x", {}).text


def test_what_people_type_stays_text(sue):
    mark = "<img src=x>{{ 7|add:7 }}"
    people = dict.fromkeys(["summary", "complainant_name", "patient_name", "reference"], mark)
    named = practitioner(name=mark, registration_number=mark)
    case, other = complaint(named, concerns=[], **people), complaint(None)
    call(sue, other, "links", reference=mark)
    shown = [step(sue, case, name, text=mark, reason=mark).response for name in ["note", "pause"]]
    for address in [
        *(f"{case.get_absolute_url()}{name}/" for name in ["edit", "close", "reply"]),
        *("/complaints/all/", "/search/?search=img", other.get_absolute_url()),
        f"/complaints/lodge/?practitioner={named.pk}",
    ]:
        shown.append(sue.get(address))
    for response in shown:
        assert "&lt;img src=x&gt;{{ 7|add:7 }}" in response.text
        assert "<img src=x" not in response.text
