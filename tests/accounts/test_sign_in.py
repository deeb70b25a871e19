from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from audit.models import Detail, Event
from tests.config.support import nothing_written, text_of

PASSWORD, NEW_PASSWORD = "a long test password", "another long password"


@pytest.fixture
def ann(user):
    return user("officer", name="ann")


def sign_in(client, name="ann", password=PASSWORD, **more):
    return client.post("/sign-in/", {"login": name, "password": password, **more})


def signed_in(client):
    return client.get("/practitioners/").status_code == 200


def change_password(client, old=PASSWORD, new=NEW_PASSWORD, again=None):
    return client.post(
        "/password/", {"oldpassword": old, "password1": new, "password2": again or new}
    )


def last_event():
    return Event.objects.values_list("verb", "actor", "subject").latest("pk")


@pytest.mark.parametrize("name", ["ann", "ANN"])
def test_signing_in_and_out_are_audited(client, ann, name):
    sign_in(client, name)
    assert signed_in(client)
    assert last_event() == ("user.signed_in", "ann", "ann")
    client.post("/sign-out/")
    assert not signed_in(client)
    assert last_event() == ("user.signed_out", "ann", "ann")


def test_a_name_that_was_added_with_capitals_can_sign_in(client, user):
    user("officer", name="Ann.Lee")
    sign_in(client, "Ann.Lee")
    assert signed_in(client)


def test_a_copied_session_ends_with_the_sign_out(client, ann):
    sign_in(client)
    copy = Client()
    copy.cookies["sessionid"] = client.cookies["sessionid"].value
    assert signed_in(copy)
    client.post("/sign-out/")
    assert not signed_in(copy)


def test_a_session_does_not_last_until_the_next_day(client, ann):
    sign_in(client)
    with time_machine.travel(timezone.now() + timedelta(hours=13)):
        assert not signed_in(client)


@pytest.mark.parametrize(
    ("asked", "lands"), [("/complaints/", "/complaints/"), ("https://elsewhere.invalid/", "/")]
)
def test_signing_in_leads_to_the_page_asked_for_on_this_site_only(client, ann, asked, lands):
    assert sign_in(client, next=asked).headers["Location"] == lands


def test_a_failed_sign_in_is_audited_without_what_was_typed(client, ann):
    sign_in(client, password="a wrong guess")
    assert not signed_in(client)
    assert last_event() == ("user.sign_in_failed", "(system)", "ann")
    assert not Detail.objects.filter(content__contains="wrong guess").exists()


def test_an_unknown_name_gets_the_same_answer_as_a_wrong_password(client, ann):
    assert text_of(sign_in(client, "bob")) == text_of(sign_in(client, password="a wrong guess"))


@pytest.mark.parametrize("name", ["", "nul\0", "x" * 5_000], ids=["blank", "null", "long"])
def test_a_name_that_nobody_could_have_is_refused_on_the_form(client, ann, name):
    assert sign_in(client, name).status_code == 200
    assert not signed_in(client)


def test_repeated_failures_lock_the_name_for_a_while(client, ann):
    for _ in range(6):
        sign_in(client, password="a wrong guess")
    assert "too many" in text_of(sign_in(client)).lower()
    assert not signed_in(client)
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        sign_in(client)
        assert signed_in(client)


def test_a_flood_of_sign_ins_gets_a_page_in_the_products_look(client, ann):
    answers = [sign_in(client, f"guess{number}") for number in range(35)]
    assert answers[-1].status_code == 429
    assert "Forewarn" in text_of(answers[-1])


def test_a_disabled_user_loses_their_session_and_cannot_sign_in(client, ann):
    sign_in(client)
    ann.is_active = False
    ann.save(update_fields=["is_active"])
    assert not signed_in(client)
    sign_in(client)
    assert not signed_in(client)


def test_a_password_change_is_audited_and_ends_other_sessions(client, ann):
    elsewhere = Client()
    sign_in(client), sign_in(elsewhere)
    change_password(client)
    assert last_event() == ("password.changed", "ann", "ann")
    assert signed_in(client)
    assert not signed_in(elsewhere)
    sign_in(elsewhere)
    assert not signed_in(elsewhere)
    sign_in(elsewhere, password=NEW_PASSWORD)
    assert signed_in(elsewhere)


@pytest.mark.parametrize(
    "mistake",
    [{"old": "a wrong guess"}, {"new": "too short"}, {"new": "password1234"}, {"again": "differs"}],
    ids=["wrong old one", "short", "common", "mistyped"],
)
def test_a_bad_password_change_changes_nothing(client, ann, mistake):
    sign_in(client)
    with nothing_written():
        assert 'role="alert"' in change_password(client, **mistake).text


def test_a_live_update_after_the_session_ended_reloads_the_whole_page(client, agency):
    response = client.get("/practitioners/", headers={"HX-Request": "true"})
    assert (response.headers["HX-Refresh"], response.content) == ("true", b"")


@pytest.mark.parametrize("address", ["/complaints/lodge/", "/sign-out/", "/api/v1/practitioners/"])
def test_a_session_cannot_write_without_the_forms_token(ann, address):
    client = Client(enforce_csrf_checks=True)
    client.force_login(ann)
    entry = {"registration_number": "D1", "profession": "doctor"}
    assert client.post(address, entry, "application/json").status_code == 403
