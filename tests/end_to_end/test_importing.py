"""An administrator brings in an untidy workbook, in Chromium and with real workers."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.end_to_end.installation import Installation, wait_for
from tests.end_to_end.visitor import DESKTOP, Visitor
from tests.helpers import days_ago
from tests.uploads.support import cells_of, workbook

REGISTER = [
    ["Register of practitioners"],
    [],
    ["Licence number", "Full Name", "Craft", "Specialty", "Gender", "Registered\nfrom", "Car park"],
    ["004512", "Zoë Núñez", "Doctor", "GP", "M", "03/04/2019", "B2"],
    [12345, "=Sam Smith", "Tooth puller", "", "Female", "01/02/2020", ""],
    [],
    ["77", "Ann Old", "Doctor", "GP", "F", "long ago", "A1"],
]


@pytest.fixture
def fresh(chromium, tmp_path):
    """One of its own, so that the import is the first thing in it."""
    with closing(Installation(tmp_path)) as fresh:
        fresh.start()
        fresh.add_user("ada", "administrator", "auditor")
        fresh.token = fresh.run("token", "ada").stdout.strip()
        yield fresh
        assert "Traceback" not in fresh.log


def send(visitor, kind, name, content):
    visitor.menu("Imports").click()
    visitor.click("link", "Import a file")
    visitor.field(kind).check()
    visitor.field("File").set_input_files({"name": name, "mimeType": "", "buffer": content})
    visitor.click("button", "Upload and check")


def map_the_register(visitor):
    visitor.sees("heading", "What the file leaves open")
    visitor.reads("Zoë Núñez")
    expect(visitor.field("Licence number")).to_have_value("registration_number")
    visitor.click("button", "Continue")
    expect(visitor.find("alert")).to_contain_text("Choose the column that holds profession.")
    visitor.check()
    visitor.main.locator("[name=date_order][value=dmy]").check()
    visitor.field("Craft").select_option("profession")
    visitor.click("button", "Continue")
    visitor.field("Tooth puller").select_option("dentist")
    visitor.check()
    visitor.click("button", "Continue")


@pytest.mark.own_database
def test_an_untidy_workbook_is_mapped_corrected_loaded_and_undone(chromium, fresh):
    with closing(chromium.new_context(viewport={"width": DESKTOP, "height": 900})) as context:
        visitor = Visitor(context.new_page(), fresh.url)
        visitor.start_as("ada")
        with fresh.workers_held():
            send(visitor, "Practitioners", "register.xlsx", workbook(Notes=[["Hi"]], All=REGISTER))
            visitor.reads("Waiting for a worker")
            visitor.check()
        visitor.main.locator("[name=sheet][value=All]").check()
        visitor.click("button", "Continue")
        map_the_register(visitor)

        visitor.reads("This is a dry run")
        visitor.check()
        expect(visitor.panel("Refused rows").get_by_role("rowheader")).to_have_text(
            "Registered from"
        )
        _, refused = visitor.download(visitor.find("link", "Refused rows as xlsx"))
        visitor.field("Skip the 1 refused row").check()
        visitor.find("button", "Load 2 rows").dblclick()
        visitor.reads("Loaded by ada")
        visitor.check()

        rows = [["2001-05-06" if c == "long ago" else c for c in row] for row in cells_of(refused)]
        send(visitor, "Practitioners", "corrected.xlsx", workbook(Refused=rows))
        visitor.click("button", "Load 1 row")
        visitor.reads("Loaded by ada")
        stored = fresh.api("practitioners/")
        assert {p["registration_number"]: (p["name"], p["registered_from"]) for p in stored} == {
            "004512": ("Zoë Núñez", "2019-04-03"),
            "12345": ("=Sam Smith", "2020-02-01"),
            "77": ("Ann Old", "2001-05-06"),
        }

        lines = f"Reference;Licence number;Date received\nC1;004512;{days_ago(3):%d %b %Y}"
        send(visitor, "Complaints", "complaints.csv", lines.encode("utf-16"))
        expect(visitor.panel("Flags that would open")).to_contain_text("Letter 1")
        visitor.click("button", "Load 1 row")
        visitor.reads("Loaded by ada")
        wait_for(lambda: fresh.api("flags/"), "the flag")
        visitor.click("link", "Undo")
        visitor.check()
        visitor.click("button", "Undo the import")
        visitor.reads("Undone by ada")
        visitor.check()
        assert fresh.api("complaints/") == fresh.api("flags/?status=open") == []

        visitor.menu("Imports").click()
        for link in ["All imports", "Kept mapping", "Blank templates", "Import a file"]:
            visitor.click("link", link)
            visitor.check()
        visitor.menu("Notices").click()
        visitor.reads("Import 3 is undone.")
        assert visitor.faults == []
        assert list(fresh.home.glob("uploads/*/file")) == []
