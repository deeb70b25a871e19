"""A new agency with its settings as they come: from the first sign-in to a leaver."""

import re
from contextlib import closing

import pytest

from tests.accounts.authenticator import code_for
from tests.end_to_end.installation import PASSWORD, Installation
from tests.end_to_end.visitor import Visitor


def enrol(visitor):
    visitor.sees("heading", "Set up an authenticator")
    visitor.check()
    key = visitor.page.locator("#key").inner_text()
    visitor.field("Password").fill(PASSWORD)
    visitor.field("Code").fill(code_for(key))
    visitor.click("button", "Set it up")
    visitor.sees("heading", "Your recovery codes")
    visitor.check()
    visitor.click("link", "I have saved them")
    return key


@pytest.mark.own_database
def test_a_supervisor_is_invited_enrols_and_is_disabled(chromium, tmp_path):
    with (
        closing(Installation(tmp_path, FOREWARN_TOTP_ROLES="")) as site,
        closing(chromium.new_context()) as one,
        closing(chromium.new_context()) as another,
    ):
        site.start()
        site.add_user("ada", "administrator")
        ada, sam = (Visitor(context.new_page(), site.url) for context in [one, another])
        ada.open("/")
        ada.sign_in("ada")
        enrol(ada)
        ada.menu("Users").click()
        ada.click("link", "Invite someone")
        ada.field("Username").fill("sam")
        ada.field("Supervisor").check()
        ada.click("button", "Invite")
        link = ada.field("Link").input_value()
        ada.check()

        sam.page.goto(link)
        sam.field("Password").fill(PASSWORD)
        sam.field("The same again").fill(PASSWORD)
        sam.click("button", "Set your password")
        sam.sign_in("sam")
        key = enrol(sam)
        sam.page.get_by_role("button", name="Sign out").click()
        sam.sign_in("sam")
        sam.sees("heading", "Finish signing in")
        sam.check()
        sam.field("Code").fill(code_for(key, steps_ahead=1))
        sam.click("button", "Finish signing in")
        sam.sees("navigation", "Queues")

        ada.menu("Users").click()
        with ada.page.expect_request(re.compile("search=sa")) as typed:
            ada.field("Name or email").press_sequentially("sa")
        assert "forewarn-by-hand" in typed.value.headers
        ada.click("link", "sam")
        ada.check()
        ada.click("link", "Disable the account")
        ada.field("Reason").fill("Left the agency.")
        ada.click("button", "Disable the account")
        ada.reads("Account disabled")
        sam.page.reload()
        sam.sees("heading", "Sign in")
        assert ada.faults + sam.faults == []
        assert "Traceback" not in site.log
