"""A person at Chromium, and everything found wrong on the pages that they are shown."""

import re

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.end_to_end.installation import PASSWORD

PATIENCE_MS = 30_000
DESKTOP, TABLET = 1360, 800
MOST_TABS = 80

# A part that scrolls or clips inside the page hides its content as surely as the page does.
INSPECT = """async () => {
  const { violations } = await axe.run({
    runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    resultTypes: ["violations"],
    preload: false,
  });
  const spills = (part) => part.scrollWidth > part.clientWidth + 1;
  const parts = [document.documentElement, ...document.querySelectorAll("main, .panel, #results")];
  return [
    ...violations.map(({ id, nodes }) => `${id} at ${nodes.map((node) => node.target)}`),
    ...parts.filter(spills).map((part) => `${part.tagName}.${part.className} overflows sideways`),
  ];
}"""

expect.set_options(timeout=PATIENCE_MS)


class Visitor:
    def __init__(self, page, url):
        self.page, self.url, self.faults = page, url, []
        self.main = page.get_by_role("main")
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", self._console)
        page.on("pageerror", lambda error: self._fault(error.message))
        page.route(re.compile(f"^(?!{re.escape(url)}/)"), self._foreign)

    def _fault(self, what):
        self.faults.append(f"{self.page.url.removeprefix(self.url)}: {what}")

    def _console(self, message):
        if re.search("Content.Security.Policy", message.text):
            self._fault(message.text)

    def _foreign(self, route):
        self._fault(f"asked for {route.request.url}")
        route.abort()

    def open(self, path):
        return self.page.goto(f"{self.url}{path}")

    def check(self):
        """Notes what is wrong with the page as it stands, at both widths."""
        self.page.wait_for_load_state()
        self.page.evaluate(f"() => {{ if (!window.axe) {{ {AXE_SCRIPT} \n}} }}")
        for width in [TABLET, DESKTOP]:
            self.page.set_viewport_size({"width": width, "height": 900})
            for fault in self.page.evaluate(INSPECT):
                self._fault(f"at {width}, {fault}")

    def find(self, role, name=None):
        return self.main.get_by_role(role, name=name).first

    def field(self, label):
        return self.main.get_by_label(re.compile(rf"^\s*{label}", re.I)).first

    def click(self, role, name):
        self.find(role, name).click()

    def sees(self, role, name=None):
        expect(self.find(role, name)).to_be_visible()

    def reads(self, text):
        expect(self.main).to_contain_text(text)

    def panel(self, heading):
        title = self.page.get_by_role("heading", name=heading, exact=True)
        return self.main.locator("section").filter(has=title)

    def menu(self, name):
        return self.page.get_by_role("navigation", name="Main").get_by_role("link", name=name)

    def tab_to(self, target):
        expect(target).to_be_visible()
        self.page.wait_for_load_state()
        element = target.element_handle()
        for _ in range(MOST_TABS):
            if element.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {target}.")

    def type_in(self, label, text):
        self.tab_to(self.field(label))
        self.page.keyboard.type(text)

    def press(self, key, target):
        self.tab_to(target)
        self.page.keyboard.press(key)

    def download(self, link):
        with self.page.expect_download() as started:
            link.click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    def sign_in(self, name, password=PASSWORD):
        self.field("Username").fill(name)
        self.field("Password").fill(password)
        self.click("button", "Sign in")

    def start_as(self, name):
        self.page.context.clear_cookies()
        self.open("/")
        self.sign_in(name)
        expect(self.page.get_by_role("button", name="Sign out")).to_be_visible()
