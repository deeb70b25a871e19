"""Every route and method, for every role."""

import json
from copy import deepcopy
from itertools import product
from typing import NamedTuple

import pytest
from django.core.cache import cache
from django.http import HttpResponse
from django.test import Client
from django.urls import path, resolve
from rest_framework.response import Response
from rest_framework.test import APIClient
from rest_framework.views import APIView

from config import urls
from core.permissions import Can
from interventions.models import Flag
from tests.config.support import nothing_written, routes
from tests.helpers import complaint, episode, practitioner, then_undone

ROLES = ["officer", "supervisor", "coordinator", "administrator", "auditor"]
PEOPLE = [*ROLES, "nobody"]
METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
REFUSALS = {"401", "403", "404"}

# "in" is a redirect to the sign-in page. What is out of a person's sight is 404.
TABLE = """
                                                          off sup coo adm aud nobody
GET   /                                        -          302 302 302 302 302 in
GET   /healthz                                 -          200 200 200 200 200 200
GET   /sign-in/                                -          302 302 302 302 302 200
POST  /sign-in/                                -          302 302 302 302 302 200
GET   /sign-out/                               -          200 200 200 200 200 in
POST  /sign-out/                               -          in  in  in  in  in  in
GET   /disabled/                               -          200 200 200 200 200 200
GET   /password/                               -          200 200 200 200 200 in
POST  /password/                               password   302 302 302 302 302 in
GET   /scorecards/                             -          200 200 200 200 200 in
GET   /scorecards/prone/                       -          200 200 200 200 200 in
GET   /practitioners/                          -          200 200 403 403 200 in
GET   /practitioners/{doctor}/                 -          200 200 403 403 200 in
GET   /complaints/                             -          200 200 403 403 200 in
GET   /complaints/{case}/                      -          200 200 403 403 200 in
GET   /complaints/lodge/                       -          200 200 403 403 403 in
POST  /complaints/lodge/                       lodging    302 302 403 403 403 in
GET   /complaints/lodge/matches/               -          200 200 403 403 403 in
POST  /complaints/lodge/matches/               -          200 200 403 403 403 in
GET   /episodes/                               -          403 403 200 403 200 in
GET   /episodes/{stay}/                        -          403 403 200 403 200 in
GET   /queues/                                 -          200 200 200 403 200 in
GET   /queues/letter/                          -          200 200 404 403 200 in
GET   /queues/follow_up/                       -          404 404 200 403 200 in
GET   /flags/{letter}/                         -          200 200 404 403 200 in
POST  /flags/{letter}/                         decision   403 302 404 403 403 in
GET   /flags/{follow_up}/                      -          404 404 200 403 200 in
POST  /flags/{follow_up}/                      decision   404 404 302 403 403 in
GET   /audit/                                  -          403 403 403 403 200 in
GET   /api/v1/practitioners/                   -          200 200 403 403 200 401
POST  /api/v1/practitioners/                   entry      201 201 403 403 403 401
GET   /api/v1/practitioners/D1/                -          200 200 403 403 200 401
PATCH /api/v1/practitioners/D1/                sex        200 200 403 403 403 401
GET   /api/v1/practitioners/D1/scores/         -          200 200 403 403 200 401
GET   /api/v1/complaints/                      -          200 200 403 403 200 401
POST  /api/v1/complaints/                      complaint  201 201 403 403 403 401
GET   /api/v1/complaints/C1/                   -          200 200 403 403 200 401
PATCH /api/v1/complaints/C1/                   summary    200 200 403 403 403 401
PATCH /api/v1/complaints/C1/                   exclusion  403 200 403 403 403 401
GET   /api/v1/episodes/                        -          403 403 200 403 200 401
POST  /api/v1/episodes/                        admission  403 403 201 403 403 401
GET   /api/v1/episodes/E1/                     -          403 403 200 403 200 401
PATCH /api/v1/episodes/E1/                     sex        403 403 200 403 403 401
GET   /api/v1/episodes/E1/scores/              -          403 403 200 403 200 401
GET   /api/v1/flags/                           -          200 200 200 403 200 401
GET   /api/v1/flags/{letter}/                  -          200 200 404 403 200 401
GET   /api/v1/flags/{follow_up}/               -          404 404 200 403 200 401
POST  /api/v1/flags/{letter}/decisions/        decision   403 201 404 403 403 401
POST  /api/v1/flags/{follow_up}/decisions/     decision   404 404 201 403 403 401
GET   /api/v1/scorecards/                      -          200 200 200 200 200 401
GET   /api/v1/scorecards/prone/                -          200 200 200 200 200 401
GET   /api/v1/audit/                           -          403 403 403 403 200 401
GET   /api/v1/schema/                          -          200 200 200 200 200 401
GET   /api/v1/docs/                            -          200 200 200 200 200 401
"""

BODIES = {
    "-": {},
    "password": {
        "oldpassword": "a long test password",
        "password1": "another long password",
        "password2": "another long password",
    },
    "lodging": {
        "lodge": "",
        "reference": "C2",
        "received": "2024-01-02",
        "form-TOTAL_FORMS": 1,
        "form-INITIAL_FORMS": 0,
        "form-0-primary_issue": "treatment",
    },
    "decision": {"revision": 1, "outcome": "accepted", "reason": "As proposed."},
    "entry": {"registration_number": "D2", "profession": "dentist"},
    "sex": {"sex": "female"},
    "complaint": {"received": "2024-01-02", "respondents": [{"registration_number": "D1"}]},
    "summary": {"summary": "Corrected."},
    "exclusion": {"respondents": [{"registration_number": "D1", "excluded": "duplicate"}]},
    "admission": {"episode_id": "E2", "patient_id": "P2", "admitted": "2024-01-02"},
}


class Row(NamedTuple):
    method: str
    path: str
    body: dict
    expected: dict


ROWS = [
    Row(method, address, BODIES[body], dict(zip(PEOPLE, statuses, strict=True)))
    for method, address, body, *statuses in map(str.split, TABLE.splitlines()[2:])
]


@pytest.fixture
def ids(agency):
    doctor = practitioner(registration_number="D1")
    return {
        "doctor": doctor.pk,
        "case": complaint(doctor, reference="C1").pk,
        "stay": episode(episode_id="E1").pk,
        **dict(Flag.objects.values_list("tier", "pk")),
    }


@pytest.fixture
def ask(person, ids, pages, api):
    """Makes one request as `person`, by token or by session, and gives its status."""
    browser, script = (
        (Client(), APIClient()) if person == "nobody" else (pages(person), api(person))
    )
    cookies = browser.cookies

    def request(method, address, body):
        address, browser.cookies = address.format(**ids), deepcopy(cookies)
        cache.clear()  # of rate limits
        if address.startswith("/api/"):
            response = script.generic(method, address, json.dumps(body), "application/json")
        elif method == "POST":
            response = browser.post(address, body)
        else:
            response = browser.generic(method, address)
        to_sign_in = response.headers.get("Location", "").startswith("/sign-in/")
        return "in" if to_sign_in else str(response.status_code)

    return request


def test_the_table_has_every_route(ids):
    assert {resolve(row.path.format(**ids)).route for row in ROWS} == set(routes())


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
    with nothing_written():
        for row in ROWS:
            if row.method != "GET" and row.expected[person] in REFUSALS:
                ask(row.method, row.path, row.body)
        for row, method in product(first_rows, METHODS):
            if (method, row.path) in listed:
                continue
            may_act_as_get = method == "HEAD" or not row.path.startswith("/api/")
            allowed = {"405", row.expected[person] if may_act_as_get else "401"}
            if (got := ask(method, row.path, {})) not in allowed:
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
