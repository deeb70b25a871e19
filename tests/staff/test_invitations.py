import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.services import change_password
from audit.models import Detail
from core.permissions import OPERATOR
from correspondence.models import Notice
from staff.models import Invitation
from tests.config.support import NOT_TEXT, each_of, misjudged, text_of
from tests.staff.support import OWN_PASSWORD, PASSWORD, change, is_in, notices, signed_in, trail

NOOR = {"username": "noor", "email": "noor@example.org", "roles": ["officer"]}


def invite(admin, **values):
    response = admin.post("/api/v1/users/", NOOR | values)
    assert response.status_code == 201, response.text
    return response.json()


def use(client, link, password=OWN_PASSWORD, again=None):
    return client.post(link, {"password": password, "again": again or password})


def link_in(message):
    return re.search(r"http\S+", message.get_content())[0]


def test_a_link_sets_a_password_once_and_is_stored_nowhere(admin, client):
    answer = invite(admin)
    link = answer["link"]
    assert (answer["user"]["status"], answer["emailed"]) == ("invited", False)
    stored = [list(model.objects.values()) for model in (Invitation, Detail, Notice)]
    assert link.split("/")[-2] not in str(stored)
    assert "Your username is noor" in text_of(client.get(link))  # looking does not spend it
    assert use(client, link).status_code == 302
    assert use(client, link, "somebody else's password").status_code == 404
    assert is_in(signed_in("noor", OWN_PASSWORD))
    assert trail("user.accepted") == [("noor", "noor")]


def test_a_poor_or_mistyped_password_does_not_spend_the_link(admin, client):
    link = invite(admin)["link"]
    assert "too short" in text_of(use(client, link, "brief"))
    assert "differ" in text_of(use(client, link, again="another long password"))
    assert use(client, link).status_code == 302


def test_a_link_expires(admin, client):
    link = invite(admin)["link"]
    with time_machine.travel(timezone.now() + timedelta(days=3, minutes=1)):
        assert use(client, link).status_code == 404
        assert (
            admin.get("/api/v1/users/?search=noor").json()["results"][0]["status"] == "no_password"
        )


@pytest.mark.parametrize("by", ["new link", "disabling", "operator", "inviter's leaving"])
def test_a_link_is_ended(by, admin, api, client):
    link, other = invite(admin)["link"], api("administrator")
    noor = Invitation.objects.get().user
    if by == "new link":
        change(other, noor, "invite")
    elif by == "disabling":
        change(other, noor, "disable"), change(other, noor, "enable")
    elif by == "operator":
        change_password(actor=OPERATOR, username="noor", password=PASSWORD)
    else:
        change(other, admin.user, "disable")
    assert use(client, link).status_code == 404


def test_a_link_is_emailed_and_a_refusal_loses_nothing(admin, mailbox):
    answer = invite(admin)
    assert (mailbox.recipients, answer["emailed"]) == (["noor@example.org"], True)
    assert link_in(mailbox.messages[0]) == answer["link"]
    mailbox.answer = "550 Full"
    answer = invite(admin, username="omar")
    assert (answer["emailed"], "550 Full" in answer["not_emailed_because"]) == (False, True)
    assert admin.get(answer["link"]).status_code == 200


def test_administrators_and_auditors_are_told_of_an_invitation(admin, api):
    watchers, officer = [api("administrator"), api("auditor")], api("officer")
    invite(admin, roles=["supervisor"])
    assert [notices(each) for each in watchers] == [["ada invited noor as supervisor."]] * 2
    assert notices(officer) == []
    assert trail("user.invited") == [("ada", "noor")]


def test_a_new_link_for_a_used_account_locks_its_owner_out_and_is_seen(admin, api, pages):
    owner, other = api("officer", name="olive"), pages("administrator")
    browser = signed_in("olive")
    assert change(admin, owner.user, "invite").json()["link"]
    assert (is_in(browser), is_in(signed_in("olive"))) == (False, False)
    assert owner.get("/api/v1/notices/").status_code == 401
    assert owner.user.notices.get().text == "ada made a new password link for olive."
    history = text_of(other.get(f"/users/{owner.user.pk}/"))
    assert "ada Password link made Reason: As asked. Link shown to administrator: yes" in history


def test_a_used_accounts_link_goes_only_to_its_email(admin, client, mailbox, pages):
    use(client, invite(admin)["link"])
    signed_in("noor", OWN_PASSWORD)
    noor = admin.get("/api/v1/users/?search=noor").json()["results"][0]
    address = f"/users/{noor['id']}/invite/"
    assert admin.post(f"/api/v1{address}", {"reason": "Forgot."}).json()["link"] is None
    assert "/welcome/" not in pages("administrator").post(address, {"reason": "Forgot."}).text
    assert use(client, link_in(mailbox.messages[-1])).status_code == 302


def test_bad_values_are_refused_by_field(admin):
    bad = [
        *each_of("username", ["", "two words", "(operator)", "x" * 151], NOT_TEXT),
        *each_of("roles", [[], ["wizard"], None]),
        *each_of("email", ["nowhere"]),
        ("password", PASSWORD),
    ]
    assert misjudged(admin, "POST", "users/", NOOR, bad) == []
    assert admin.post("/api/v1/users/", NOOR | {"username": "ADA"}).status_code == 409
