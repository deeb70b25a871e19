"""One server, mail server and browser for all the tests in Chromium."""

import json
import shutil
from contextlib import closing

import pytest
from playwright.sync_api import sync_playwright

from tests.config.support import SENDER, mail_server
from tests.end_to_end.installation import Installation
from tests.end_to_end.visitor import DESKTOP, Visitor

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


# No wider than the package: Django refuses queries while Playwright's event loop runs.
@pytest.fixture(scope="package")
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on the PATH")
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=program, args=QUIET)) as browser,
    ):
        yield browser


@pytest.fixture(scope="package")
def mailbox():
    with mail_server() as mailbox:
        yield mailbox


@pytest.fixture(scope="package")
def office(chromium, mailbox, tmp_path_factory):
    """`serve`, with the records of `furnish`. It has `staffing.STAFF`, and Eve has every role."""
    mail = {"EMAIL_URL": mailbox.url, "FOREWARN_FROM_EMAIL": SENDER}
    with closing(Installation(tmp_path_factory.mktemp("office"), **mail)) as office:
        office.start()
        made = office.run_module("tests.end_to_end.staffing")
        printed = json.loads(made.stdout)
        office.ids, office.token = printed["ids"], printed["token"]
        yield office


@pytest.fixture
def visitor(chromium, office):
    with closing(chromium.new_context(viewport={"width": DESKTOP, "height": 900})) as context:
        yield Visitor(context.new_page(), office.url)
    assert "Traceback" not in office.log


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "office" in item.fixturenames:
            item.add_marker(pytest.mark.own_database)
