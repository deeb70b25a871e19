"""Every route and method, for every role."""

import json
import re
import shutil
from copy import deepcopy
from itertools import product
from urllib.parse import urlsplit

import pytest
from django.core.cache import cache
from django.http import HttpResponse
from django.test import Client
from django.urls import path, resolve
from rest_framework.response import Response
from rest_framework.test import APIClient
from rest_framework.views import APIView

from config import mail, urls
from core.permissions import Can
from core.validators import ROUTE_ENDINGS
from exchange.models.uploads import uploads_folder
from tests.accounts.bodies import filled
from tests.accounts.table import PEOPLE, ROLES, ROWS
from tests.config.records import furnish
from tests.config.support import SENDER, mail_server, nothing_written, routes
from tests.helpers import then_undone

METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
REFUSALS = {"401", "403", "404"}


@pytest.fixture
def ask(person, api, settings, tmp_path):
    """Makes one request as `person`, by token or by session, and gives its status."""
    browser, script = Client(), APIClient() if person == "nobody" else api(person)
    if person != "nobody":
        browser.force_login(script.user)
    ids, cookies = furnish(getattr(script, "user", None)), browser.cookies
    uploads = shutil.copytree(uploads_folder(), tmp_path / "uploads")

    def request(method, address, body):
        address, browser.cookies = address.format(**ids), deepcopy(cookies)
        body = filled(body, ids)
        cache.clear()  # of rate limits
        if "/imports/" in address:  # a rollback brings back no file
            shutil.copytree(uploads, uploads_folder(), dirs_exist_ok=True)
        if address.startswith("/api/"):
            response = script.generic(method, address, json.dumps(body), "application/json")
        elif method == "POST":
            response = browser.post(address, body)
        else:
            response = browser.generic(method, address)
        to_sign_in = response.headers.get("Location", "").startswith("/sign-in/")
        return "in" if to_sign_in else str(response.status_code)

    with mail_server() as mailbox:
        settings.MAIL_SERVER = mail.server(mailbox.url, SENDER)
        yield request


def test_the_table_has_every_route(agency):
    ids = furnish()
    listed = {resolve(urlsplit(row.path.format(**ids)).path).route for row in ROWS}
    assert listed == set(routes())


def test_no_identifier_can_spell_the_address_of_a_part_of_another_record():
    endings = {found[1] for route in routes() if (found := re.search(r"<key:\w+>(/.+)/$", route))}
    assert endings == set(ROUTE_ENDINGS)


@pytest.mark.parametrize("person", PEOPLE)
def test_each_person_gets_what_the_table_says(person, ask):
    wrong = []
    for row in ROWS:
        with then_undone():
            if (got := ask(row.method, row.path, row.body)) != row.expected[person]:
                wrong.append(f"{row.method} {row.path} gave {got}, not {row.expected[person]}")
    assert wrong == []


@pytest.mark.parametrize("person", PEOPLE)
def test_other_methods_open_nothing_and_no_refusal_writes(person, ask):
    listed = {(row.method, row.path) for row in ROWS}
    first_rows = {row.path: row for row in reversed(ROWS)}.values()
    wrong = []
    with nothing_written(but_views=True):
        for row in ROWS:
            if row.expected[person] in REFUSALS:
                ask(row.method, row.path, row.body)
        for row, method in product(first_rows, METHODS):
            if (method, row.path) in listed:
                continue
            may_act_as_get = method == "HEAD" or not row.path.startswith("/api/")
            usual = row.expected[person]
            allowed = REFUSALS if usual in REFUSALS else {usual} if may_act_as_get else set()
            if (got := ask(method, row.path, {})) not in {"405", *allowed}:
                wrong.append(f"{method} {row.path} gave {got}")
    assert wrong == []


def test_several_roles_add_up(pages):
    both = pages("officer", "coordinator")
    statuses = [both.get(page).status_code for page in ["/complaints/", "/episodes/", "/audit/"]]
    assert statuses == [200, 200, 403]


@pytest.mark.parametrize("role", ROLES)
def test_each_role_starts_on_a_page_that_it_may_see(pages, role):
    assert pages(role).get("/", follow=True).status_code == 200


class StatesNothing(APIView):
    def get(self, request):
        return Response("secret")

    post = get


class StatesOnlyGet(StatesNothing):
    permissions = {"GET": Can.USE_FOREWARN}


urlpatterns = [
    path("unstated/", lambda request: HttpResponse("secret")),
    path("api/unstated/", StatesNothing.as_view()),
    path("api/half-stated/", StatesOnlyGet.as_view()),
    *urls.urlpatterns,
]


@pytest.mark.urls(__name__)
def test_a_view_that_states_no_rule_is_denied_to_every_role(pages, api):
    browser, script = pages(*ROLES), api(*ROLES)
    assert browser.get("/unstated/").status_code == 403
    assert script.get("/api/unstated/").status_code == 403
    assert script.get("/api/half-stated/").status_code == 200
    assert script.post("/api/half-stated/").status_code == 403
