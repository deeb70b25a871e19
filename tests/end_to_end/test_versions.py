"""Two administrators change a card and change it back, in Chromium and with real workers."""

import re

from playwright.sync_api import expect

from tests.end_to_end.installation import wait_for
from tests.helpers import days_ago

KEPT = [
    "SELECT id, practitioner_id, pattern_id, run_id FROM scoring_snapshot",
    "SELECT * FROM scoring_points",
    "SELECT * FROM interventions_decision",
    "SELECT * FROM interventions_missive",
    "SELECT * FROM case_letters_letter",
]


def on_record(office):
    with office.database() as database:
        tables = [set(database.execute(query)) for query in KEPT]
    assert all(tables)
    return {(query, row) for query, rows in zip(KEPT, tables, strict=True) for row in rows}


def prone_of(office):
    score = office.settled_scores("MED050")[0]
    return score["version"], score["score"], score["tier"]


def draft_without_sex(visitor):
    visitor.start_as("ada")
    visitor.main.get_by_role("link", name="PRONE", exact=True).click()
    visitor.click("button", "Clone as a draft")
    visitor.click("link", "Edit")
    visitor.click("button", "Drop Sex")
    visitor.reads("Sex is dropped.")
    visitor.check()
    visitor.click("link", "Review the draft")
    visitor.reads("The highest score goes from 21 to 19.")
    visitor.check()
    visitor.click("link", "Preview the impact")
    visitor.sees("heading", "Impact preview")
    visitor.check()
    visitor.page.go_back()
    visitor.click("link", "Submit for approval")
    visitor.field("Reason").fill("Sex should play no part.")
    visitor.check()
    visitor.click("button", "Submit for approval")
    visitor.reads("It waits for approval")
    expect(visitor.find("link", "Approve")).to_be_hidden()


def approve(visitor):
    visitor.page.context.clear_cookies()
    visitor.start_as("eve")
    visitor.menu("Scorecards").click()
    waiting = visitor.find("row", "Sex should play no part.")
    expect(waiting).to_contain_text("Approval")
    visitor.check()
    waiting.get_by_role("link").click()
    visitor.click("link", "Approve")
    visitor.sees("button", "Approve")
    visitor.reads(re.compile("Sex is dropped.*Preview the impact", re.S))
    visitor.check()
    visitor.click("button", "Approve")
    visitor.reads("eve approved it")
    visitor.check()


def activate(visitor, office):
    visitor.click("link", "Start today")
    visitor.sees("button", "Start today")
    visitor.check()
    with office.workers_held():
        visitor.click("button", "Start today")
        visitor.sees("progressbar")
        visitor.check()
        visitor.page.evaluate("window.neverReloaded = true")
    visitor.reads("Everyone has been rescored.")
    assert visitor.page.evaluate("window.neverReloaded")
    expect(visitor.find("heading", "Published risk")).to_be_hidden()


def roll_back(visitor):
    visitor.click("link", "Roll back")
    visitor.reads(re.compile("Sex is added.*Who leads does not change", re.S))
    visitor.field("Reason").fill("The board wants more time.")
    visitor.check()
    visitor.click("button", "Roll back to version 1")
    visitor.sees("heading", "PRONE version 1 Active")
    expect(visitor.panel("History")).to_contain_text(re.compile("rollback.*eve.*more time", re.S))
    visitor.check()


def test_prone_loses_sex_and_gets_it_back_and_the_past_stands(visitor, office):
    office.add_user("ada", "administrator")
    office.add_doctor("MED050")
    named = {"registration_number": "MED050", "issues": ["treatment"]}
    office.api("complaints/", {"received": str(days_ago(0)), "respondents": [named]})
    wait_for(lambda: office.api("flags/?subject=MED050"), "the flag")
    past = on_record(office)

    draft_without_sex(visitor)
    approve(visitor)
    assert prone_of(office) == (1, 4, "letter")
    assert past <= on_record(office)
    activate(visitor, office)
    assert prone_of(office) == (2, 2, "")
    assert past <= on_record(office)
    roll_back(visitor)
    assert prone_of(office) == (1, 4, "letter")
    assert past <= on_record(office)
    assert visitor.faults == []
