import re
from types import SimpleNamespace

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session
from django.core.exceptions import ImproperlyConfigured

from audit.models import Detail
from config.sign_in import second_factor_roles
from tests.accounts.authenticator import code_for, key_on, recovery_codes_on
from tests.accounts.table import ROLES, ROWS
from tests.config.support import nothing_written, text_of
from tests.config.test_query_counts import count
from tests.staff.support import PASSWORD, change, is_in, notices, set_roles, signed_in, trail

PAGE = "/authenticator/"


@pytest.fixture(autouse=True)
def required_as_by_default(settings):
    settings.SECOND_FACTOR_ROLES = second_factor_roles("")


def enrol(browser):
    key = key_on(browser.get(PAGE))
    done = browser.post(PAGE, {"code": code_for(key), "password": PASSWORD})
    return SimpleNamespace(browser=browser, key=key, codes=recovery_codes_on(done))


def with_code(code, name="sam"):
    browser = signed_in(name)
    browser.answer = browser.post("/sign-in/code/", {"code": code})
    return browser


@pytest.fixture
def sam(user):
    account = user("supervisor", name="sam")
    sam = enrol(signed_in("sam"))
    sam.user = account
    return sam


def test_supervisors_and_administrators_must_enrol(pages):
    assert [role for role in ROLES if not is_in(pages(role))] == ["supervisor", "administrator"]


def test_until_then_a_session_reaches_only_enrolment_and_sign_out(pages):
    browser, reached = pages(*ROLES), set()
    with nothing_written():
        for row in ROWS:
            if (path := re.sub(r"{.*?}", "1", row.path)) != "/sign-out/":
                answer = browser.generic(row.method, path)
                refused = answer.status_code == 403 and "authenticator first" in answer.text
                if not refused and answer.get("Location") != PAGE:
                    reached.add(path)
    assert reached == {PAGE}
    assert "/complaints/" not in browser.get(PAGE).text
    assert browser.post("/sign-out/")["Location"] == "/sign-in/"


def test_enrolling_takes_the_code_and_the_password_and_ends_other_sessions(user):
    user("officer", name="olive")
    browser, elsewhere = signed_in("olive"), signed_in("olive")
    key = key_on(browser.get(PAGE))
    for code, password in [(code_for(key, 5), PASSWORD), (code_for(key), "a wrong guess")]:
        assert key_on(browser.post(PAGE, {"code": code, "password": password})) == key
    assert not Authenticator.objects.exists()
    assert len(enrol(browser).codes) == 10
    assert (is_in(browser), is_in(elsewhere), is_in(signed_in("olive"))) == (True, False, False)
    assert trail("device.enrolled") == [("olive", "olive")]


def test_signing_in_takes_a_code_which_works_once(sam):
    halfway = signed_in("sam")
    assert (is_in(halfway), halfway.get("/api/v1/flags/").status_code) == (False, 401)
    assert halfway.get(PAGE)["Location"].startswith("/sign-in/")
    code = code_for(sam.key, 1)
    assert [is_in(with_code(code)) for _ in range(2)] == [True, False]
    assert trail("user.sign_in_failed") == [("(system)", "sam")]


@pytest.mark.parametrize("code", ["", "nul\0", "１２３４５６", "9" * 5_000])
def test_an_odd_code_is_only_wrong(sam, code):
    browser = with_code(code)
    assert (browser.answer.status_code, is_in(browser)) == (200, False)


def test_guessing_is_limited_even_across_sign_ins(sam):
    for _ in range(5):
        with_code(code_for(sam.key, 9))
    assert "Too many" in text_of(with_code(code_for(sam.key, 1)).answer)


def test_a_recovery_code_works_once_and_new_ones_replace_the_old(sam):
    assert [is_in(with_code(sam.codes[0])) for _ in range(2)] == [True, False]
    assert trail("device.code_used") == [("sam", "sam")]
    assert "9 recovery codes left" in text_of(sam.browser.get(PAGE))
    assert recovery_codes_on(sam.browser.post(PAGE, {"password": "a wrong guess"})) == []
    new = recovery_codes_on(sam.browser.post(PAGE, {"password": PASSWORD}))
    assert [is_in(with_code(code)) for code in [sam.codes[1], new[0]]] == [False, True]


def test_the_database_alone_gives_no_secret(sam, pages, settings):
    unfinished = key_on(pages("supervisor").get(PAGE))
    sessions = [session.get_decoded() for session in Session.objects.all()]
    stored = str([sessions, *Authenticator.objects.values(), *Detail.objects.values()])
    assert [secret for secret in [sam.key, unfinished, *sam.codes] if secret in stored] == []
    settings.SECRET_KEY = "that of another home"
    for code in [code_for(sam.key, 1), sam.codes[0]]:
        assert "secret key has changed" in text_of(with_code(code).answer)


@pytest.mark.parametrize("by", ["ada", "(operator)"])
def test_a_reset_ends_sessions_and_is_seen(by, sam, api, forewarn):
    admin, auditor = api("administrator", name="ada"), api("auditor")
    if by == "ada":
        assert change(admin, sam.user, "reset-device").status_code == 200
    else:
        assert forewarn("resetdevice", "SAM").ok
    assert sam.browser.get(PAGE)["Location"].startswith("/sign-in/")
    assert signed_in("sam").get("/queues/")["Location"] == PAGE
    assert trail("device.reset") == [(by, "sam")]
    assert notices(auditor) == [f"{by} reset the authenticator of sam."]
    assert "has no authenticator" in forewarn("resetdevice", "sam").err


def test_a_new_password_link_does_not_get_past_the_authenticator(sam, api, client):
    link = change(api("administrator"), sam.user, "invite").json()["link"]
    client.post(link, {"password": PASSWORD, "again": PASSWORD})
    assert (is_in(signed_in("sam")), is_in(with_code(code_for(sam.key, 1)))) == (False, True)


def test_disabling_ends_a_sign_in_that_is_half_done(sam, api):
    halfway = signed_in("sam")
    change(api("administrator"), sam.user, "disable")
    assert halfway.post("/sign-in/code/", {"code": sam.codes[0]})["Location"] == "/sign-in/"
    assert trail("device.code_used") == []


def test_a_promotion_brings_the_requirement(api, user):
    set_roles(api("administrator"), user("officer", name="olive"), "supervisor")
    assert signed_in("olive").get("/complaints/")["Location"] == PAGE


def test_it_adds_no_query(sam, pages):
    assert count(sam.browser, "/practitioners/") == count(pages("officer"), "/practitioners/") == 4


def test_a_misspelt_role_is_refused():
    with pytest.raises(ImproperlyConfigured, match="FOREWARN_TOTP_ROLES"):
        second_factor_roles("supervisors")
