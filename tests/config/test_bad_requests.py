"""Input that is wrong in the same way for any route."""

from itertools import product

import pytest

from interventions.models import Flag
from tests.accounts.bodies import filled
from tests.accounts.table import ALLOWED, ROLES
from tests.config.records import furnish
from tests.config.support import NOT_CHOICES, NOT_TEXT, each_of, misjudged, nothing_written, send
from tests.helpers import complaint, practitioner, then_undone

BODIES = {
    "cut short": b'{"received": ',
    "not UTF-8": b'{"name": "\xff"}',
    "a list": b"[]",
    "a string": b'"text"',
    "a number": b"7",
    "null": b"null",
    "NaN": b'{"age": NaN}',
    "a huge number": b'{"age": ' + b"9" * 5_000 + b"}",
    "deep lists": b"[" * 50_000 + b"]" * 50_000,
    "deep objects": b'{"a":' * 50_000 + b"1" + b"}" * 50_000,
    "half a character in a field's name": rb'{"\ud83d": 1}',
    "a null character in a field's name": rb'{"\u0000": 1}',
}

ODD_VALUES = [None, "", -1, 10**30, "x" * 100_000, "0001-01-01", "9999-12-31", *NOT_TEXT]

LISTS = [
    *("practitioners", "complaints", "episodes", "flags", "scorecards", "audit", "letters"),
    *("merges", "conflicts", "notices", "letter-templates", "imports", "imports/mappings"),
    "studies",
    *("complaints/C1/timeline", "complaints/C1/links"),
]
FILTERS = [
    ("practitioners", "search", "nul\0"),
    ("practitioners", "search", "x" * 201),
    ("complaints", "reference", "nul\0"),
    ("complaints", "practitioner", "nul\0"),
    ("complaints", "words", "nul\0"),
    ("complaints", "assignee", "nul\0"),
    ("complaints", "list", "wizard"),
    ("complaints", "status", "wizard"),
    ("complaints", "issue", "wizard"),
    ("complaints", "received_to", "2023-02-29"),
    ("search", "search", "nul\0"),
    ("search", "search", "x" * 201),
    ("duplicates", "received", "2023-02-29"),
    ("letters", "complaint", "nul\0"),
    ("letters", "delivery", "wizard"),
    ("conflicts", "registration_number", "nul\0"),
    ("conflicts", "username", "nul\0"),
    ("episodes", "search", "nul\0"),
    ("flags", "subject", "nul\0"),
    ("flags", "tier", "wizard"),
    ("flags", "status", "wizard"),
    ("flags", "backlog", "wizard"),
    ("imports/mappings", "kind", "wizard"),
    ("studies", "card", "nul\0"),
    ("studies", "draft", "9" * 30),
    ("audit", "verb", "wizard"),
    ("users", "search", "nul\0"),
    ("users", "role", "wizard"),
    ("audit", "actor", "nul\0"),
    ("audit", "until", "2023-02-29"),
]


@pytest.fixture
def client(api):
    client = api(*ROLES)
    client.raise_request_exception = False
    return client


@pytest.fixture
def flag(agency):
    complaint(practitioner(registration_number="D1"), reference="C1")
    return Flag.objects.get()


@pytest.fixture
def requests(client, api_requests):
    return api_requests(client.user)


@pytest.fixture
def writes(requests):
    """Marking a notice as read takes no body, and so reads none."""
    return [(m, path) for m, path, _ in requests if m != "GET" and not path.endswith("/read/")]


def test_a_malformed_body_is_a_400_in_json_on_every_route(client, writes):
    with nothing_written():
        answers = {
            (name, *write): send(client, *write, body)
            for write in writes
            for name, body in BODIES.items()
        }
    wrong = {
        case: response.status_code
        for case, response in answers.items()
        if (response.status_code, response.headers["Content-Type"]) != (400, "application/json")
    }
    assert wrong == {}


def test_an_oversized_body_is_a_413_even_if_it_is_valid(client, writes):
    with nothing_written():
        statuses = {send(client, *write, b"{}" + b" " * 2**21).status_code for write in writes}
    assert statuses == {413}


def test_no_odd_value_in_any_field_is_a_server_error(client, requests):
    crashes = []
    for method, path, body in requests:
        for field, value in product(body, ODD_VALUES):
            with then_undone():
                if send(client, method, path, body | {field: value}).status_code >= 500:
                    crashes.append(f"{method} {path} {field}={value!a:.30}")
    assert crashes == []


def test_no_odd_value_in_any_form_is_a_server_error(pages, mailbox):
    browser = pages(*ROLES)
    browser.raise_request_exception = False
    ids, crashes = furnish(browser.user), []
    for row in ALLOWED:
        if row.method == "POST" and not row.path.startswith(("/api/", "/sign-", "/password/")):
            body = filled(row.body, ids)
            odd = [body | {field: value} for field in body for value in ["nul\0", "9" * 30]]
            for sent in [{}, *odd]:
                with then_undone():
                    if browser.post(row.path.format(**ids), sent).status_code >= 500:
                        crashes.append(f"{row.path} {sent!a}")
    assert crashes == []


def test_a_body_that_is_not_json_is_a_415(client):
    assert client.post("/api/v1/practitioners/", {}, format="multipart").status_code == 415


def test_a_value_nested_about_as_deep_as_python_can_follow_is_a_400(client):
    bodies = (b'{"profession": %s}' % (b"[" * n + b"]" * n) for n in range(850, 1000, 3))
    assert {send(client, "POST", "practitioners/", body).status_code for body in bodies} == {400}


def test_a_bad_decision_is_refused_by_field(client, flag):
    valid = {"revision": flag.revision, "outcome": "accepted", "reason": "As proposed."}
    bad = [
        *each_of("revision", [None, "first", 1.5], NOT_TEXT),
        *each_of("outcome", ["open", "", None], NOT_CHOICES),
        *each_of("reason", ["", "  ", None, "x" * 5_001], NOT_TEXT),
        ("resaon", "misspelt"),
    ]
    assert misjudged(client, "POST", f"flags/{flag.pk}/decisions/", valid, bad) == []


@pytest.mark.parametrize(("kind", "name", "value"), FILTERS, ids=lambda value: ascii(value)[:16])
def test_a_bad_filter_is_a_400_that_names_it(client, kind, name, value):
    response = client.get(f"/api/v1/{kind}/", {name: value})
    assert response.status_code == 400
    assert list(response.json()) == [name]


def test_a_bad_filter_on_a_page_shows_an_error_and_no_rows(pages, writes):
    auditor = pages("auditor")
    addresses = [
        *("/practitioners/?search=%00", "/complaints/?words=%00", "/episodes/?search=%00"),
        *("/queues/letter/?show=wizard", "/audit/?until=2023-02-29"),
        *("/search/?search=%00", "/complaints/open/?status=wizard"),
    ]
    for address in addresses:
        page = auditor.get(address).text
        assert 'role="alert"' in page, address
        assert "<table" not in page, address


def test_a_bad_cursor_is_a_400_that_says_so(client, flag):
    for kind in LISTS:
        for cursor in ["x", "a:b:c", "nul\0", "é:é"]:
            response = client.get(f"/api/v1/{kind}/", {"cursor": cursor})
            assert (response.status_code, "cursor" in response.text) == (400, True), (kind, cursor)


def test_an_address_of_nothing_is_a_404(client, pages):
    huge, auditor = 10**30, pages("auditor")
    paths = ["practitioners/%00", "complaints/%ff", "episodes/x", "letter-templates/x", "wizard"]
    for path in [*paths, *(f"{kind}/{huge}" for kind in ["flags", "letters", "attachments"])]:
        response = client.get(f"/api/v1/{path}/")
        assert (response.status_code, list(response.json())) == (404, ["detail"]), path
    kinds = ["practitioners", "complaints", "episodes", "flags", "queues", "scorecards"]
    for kind in [*kinds, "letters", "attachments"]:
        assert auditor.get(f"/{kind}/{huge}/").status_code == 404, kind
