from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from config.sign_in import idle_minutes
from tests.config.support import text_of
from tests.staff.support import OWN_PASSWORD, PASSWORD, is_in, trail

POLL = {"HX-Request": "true"}


@pytest.fixture
def wait(time_machine):
    time_machine.move_to(timezone.now())
    return lambda minutes: time_machine.shift(timedelta(minutes=minutes))


@pytest.fixture
def ann(pages):
    return pages("officer", name="ann")


def test_a_session_lasts_while_it_is_used_and_then_ends(ann, wait):
    for _ in range(3):
        wait(29)
        assert is_in(ann)
    wait(31)
    assert "signed out after 30 idle minutes" in text_of(ann.get("/scorecards/", follow=True))
    assert trail("user.signed_out") == [("(system)", "ann")]


@pytest.mark.parametrize("by_hand", [False, True])
def test_polling_is_not_activity_and_typing_is(ann, wait, by_hand):
    wait(20)
    headers = POLL | ({"Forewarn-By-Hand": "true"} if by_hand else {})
    assert ann.get("/practitioners/", headers=headers).status_code == 200
    wait(20)
    assert is_in(ann) is by_hand


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Basic x"}])
def test_an_idle_session_does_not_open_the_api(ann, wait, headers):
    assert ann.get("/api/v1/notices/", headers=headers).status_code == 200
    wait(31)
    assert ann.get("/api/v1/notices/", headers=headers).status_code == 401


@pytest.mark.parametrize("cookie", ["lost", "made up", "another's"])
def test_only_its_own_cookie_keeps_a_session_alive(ann, pages, wait, cookie):
    is_in(ann)
    wait(31)
    is_in(other := pages("officer"))
    values = {"lost": "", "made up": "9" * 12, "another's": other.cookies["active"].value}
    ann.cookies["active"] = values[cookie]
    assert not is_in(ann)


def test_a_change_of_password_keeps_a_long_session(ann, wait):
    for _ in range(2):
        wait(20)
        is_in(ann)
    form = {"oldpassword": PASSWORD, "password1": OWN_PASSWORD, "password2": OWN_PASSWORD}
    assert ann.post("/password/", form).status_code == 302
    assert is_in(ann)


def test_looking_writes_nothing(ann, wait):
    wait(20)
    with CaptureQueriesContext(connection) as queries:
        assert is_in(ann)
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


@pytest.mark.parametrize("text", ["0", "-5", "721", "1.5", "never"])
def test_a_bad_limit_is_refused(text):
    with pytest.raises(ImproperlyConfigured, match="from 1 to 720"):
        idle_minutes(text)
