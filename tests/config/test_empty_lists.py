"""A list with nothing in it says so, and says how things come to be there."""

import html
import re

import pytest
from django.urls import reverse

from complaints.filters import WORKLISTS
from tests.accounts.table import ROLES
from tests.config.support import routes

QUEUES = ["review", "letter", "cme", "referral", "follow_up"]
# Every other page that needs no record is a list.
NOT_LISTS = {
    "drafts/import/",
    "drafts/new/",
    "imports/new/",
    "studies/new/",
    "users/invite/",
    *("sign-in/code/", "authenticator/"),
    "api/v1/facts/",
    "reports/",
    "reports/wards/",
    *("", "healthz", "sign-in/", "sign-out/", "disabled/", "password/", "settings/"),
    *("notices/digest/", "practitioners/add/", "episodes/add/", "complaints/lodge/"),
    *(f"complaints/lodge/{part}/" for part in ["draft", "matches", "duplicates"]),
    *("scorecards/statement/", "scorecards/statement.pdf"),
}
NEVER_EMPTY = {"scorecards/", "letter-templates/", "audit/", "imports/templates/", "users/"}
NO_MATCH = [
    *(f"/{kind}/?search=wizard" for kind in ["search", "practitioners", "episodes"]),
    *("/complaints/all/?words=wizard", "/audit/?actor=wizard", "/users/?search=wizard"),
]


def empty_state(client, address):
    page = client.get(address).text
    found = re.search(r'class="[^"]*\bempty"[^>]*>\s*<h2>(.+?)</h2>\s*<p>(.+?)</p>', page, re.S)
    assert found, address
    assert "<table" not in page, address
    return [html.unescape(re.sub("<.*?>", "", part)) for part in found.groups()]


def test_every_list_in_an_empty_agency_explains_itself(pages):
    reader = pages(*ROLES)
    plain = {route for route in routes() if "<" not in route and not route.startswith("api/")}
    lists = [
        *(f"/{route}" for route in plain - NOT_LISTS - NEVER_EMPTY),
        *(reverse("cases", args=[name]) for name in [*WORKLISTS, "all"]),
        *(reverse("queue", args=[tier]) for tier in QUEUES),
    ]
    assert [each for each in lists if len(empty_state(reader, each)[1].split()) < 4] == []


@pytest.mark.parametrize("address", NO_MATCH)
def test_a_search_that_finds_nothing_says_what_to_type(pages, address):
    assert re.search("type|try", empty_state(pages(*ROLES), address)[1], re.I)
