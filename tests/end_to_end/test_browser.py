"""The main job in Chromium, with every kind of page checked on the way."""

import re
import shutil
import signal
from contextlib import closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.end_to_end.installation import PASSWORD, Installation
from tests.helpers import days_ago

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PATIENCE_MS = 30_000


class Visitor:
    """A page, and everything found wrong on the pages that it has shown."""

    def __init__(self, page, url):
        self.page, self.url, self.faults, self._axe = page, url, [], Axe()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", self._console)
        page.on("pageerror", lambda error: self._fault(error.message))
        page.route(lambda address: not address.startswith(url), self._foreign)

    def _fault(self, what):
        self.faults.append(f"{self.page.url}: {what}")

    def _console(self, message):
        if re.search("Content.Security.Policy", message.text):
            self._fault(message.text)

    def _foreign(self, route):
        self._fault(f"asked for {route.request.url}")
        route.abort()

    def check(self, path=None):
        if path:
            self.page.goto(f"{self.url}{path}")
        self.page.wait_for_load_state()
        for violation in self._axe.run(self.page, options=WCAG).response["violations"]:
            self._fault(f"{violation['id']} at {[node['target'] for node in violation['nodes']]}")

    def click(self, role, name):
        self.page.get_by_role("main").get_by_role(role, name=name).first.click()

    def menu(self, name):
        self.page.get_by_role("navigation", name="Main").get_by_role("link", name=name).click()

    def sees(self, role, name=None):
        found = self.page.get_by_role("main").get_by_role(role, name=name)
        expect(found.first).to_be_visible(timeout=PATIENCE_MS)

    def sign_in(self, name, password=PASSWORD):
        self.page.get_by_label("Username").fill(name)
        self.page.get_by_label("Password").fill(password)
        self.click("button", "Sign in")

    def hand_over_to(self, name):
        self.page.get_by_role("button", name="Sign out").click()
        self.sign_in(name)


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def site(page, tmp_path):
    with closing(Installation(tmp_path)) as site:
        site.start()
        site.add_user("olive", "officer")
        site.add_user("sue", "supervisor", "coordinator")
        site.add_user("audrey", "auditor")
        site.token = site.run("token", "sue").stdout.strip()
        stay = {"episode_id": "E1", "patient_id": "P1", "admitted": str(days_ago(3)), "age": 50}
        site.api("episodes/", stay)
        site.add_doctor("MED001", name="José Núñez")
        site.add_doctor("MED002", name="Ann Lee")
        yield site


def find_and_lodge(visitor, site):
    page = visitor.page
    page.get_by_label("Name or registration number").fill("nunez")
    expect(page.get_by_role("link", name="Ann Lee")).to_be_hidden(timeout=PATIENCE_MS)
    visitor.check()
    visitor.click("link", "José Núñez")
    visitor.click("link", "Lodge a complaint")
    page.get_by_label("What happened").fill("He did not listen.")
    visitor.click("button", "Lodge")
    visitor.sees("alert")  # no issue is chosen yet
    page.get_by_label("Find a practitioner").fill("lee")
    visitor.sees("button", "Ann Lee")
    visitor.check()
    page.get_by_label("Primary issue").select_option("treatment")

    site.signal_workers(signal.SIGSTOP)
    visitor.click("button", "Lodge")
    expect(page.get_by_text("He did not listen.")).to_be_visible()
    visitor.sees("status")
    flag = page.get_by_role("main").get_by_role("link", name="Letter")
    expect(flag).to_be_hidden()
    page.evaluate("window.neverReloaded = true")
    site.signal_workers(signal.SIGCONT)
    expect(flag).to_be_visible(timeout=PATIENCE_MS)
    expect(page.get_by_role("main")).to_contain_text(re.compile(r"\b4\s*PRONE"))
    assert page.evaluate("window.neverReloaded")
    visitor.check()
    visitor.click("link", "José Núñez")
    visitor.sees("table", "PRONE")
    visitor.check()


def decide(visitor):
    visitor.sees("heading", "Letter")
    visitor.check()
    visitor.click("link", "José Núñez")
    visitor.page.get_by_label("Accept").check()
    visitor.page.get_by_label("Reason").fill("A first letter is fair.")
    visitor.check()
    visitor.click("button", "Record")
    expect(visitor.page.get_by_role("main")).to_contain_text("accepted")
    expect(visitor.page.get_by_role("link", name="José Núñez")).to_be_hidden()


def audit(visitor):
    rows = visitor.page.get_by_role("row")
    expect(rows.filter(has_text="Flag decided")).to_contain_text(re.compile("sue.*is fair", re.S))
    expect(rows.filter(has_text="olive").filter(has_text="He did not listen.")).to_have_count(1)
    visitor.check()
    visitor.menu("Episodes")
    visitor.check()
    visitor.click("link", "E1")
    visitor.check()


def test_a_complaint_is_lodged_flagged_decided_and_audited_on_accessible_pages(page, site):
    visitor = Visitor(page, site.url)
    page.goto(site.url)
    visitor.sign_in("olive", "a wrong guess")
    visitor.sees("alert")
    visitor.check()
    visitor.sign_in("olive")
    find_and_lodge(visitor, site)
    visitor.hand_over_to("sue")
    decide(visitor)
    visitor.hand_over_to("audrey")
    audit(visitor)

    others = ["/complaints/", "/queues/review/", "/scorecards/", "/scorecards/prone/", "/password/"]
    for path in [*others, "/nothing-here/"]:
        visitor.check(path)
    page.goto(f"{site.url}/api/v1/docs/")  # Swagger UI's markup is not ours to check
    page.get_by_text("/api/v1/scorecards/", exact=True).click()
    expect(page.get_by_role("button", name="Try it out")).to_be_visible(timeout=PATIENCE_MS)

    assert visitor.faults == []
    assert page.evaluate("localStorage.length") == 0
    assert "Traceback" not in site.log
