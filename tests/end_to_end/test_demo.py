import json
import re
import subprocess
from contextlib import closing
from datetime import date, timedelta

import pytest

from complaints import filters as cases
from interventions import filters as work
from interventions.vocabulary import COURSES, State
from reports.dashboards import REPORTS
from tests.end_to_end.installation import FOREWARN, Installation, wait_for

LOGINS = ["officer", "supervisor", "supervisor2", "coordinator", "administrator", "auditor"]
LOGINS += ["administrator2"]
CASE, FLAG, COURSE = r"/complaints/\d+/", r"/flags/\d+/", r"/interventions/\d+/"
SHARED_LISTS = {
    **{f"/queues/{tier}/": FLAG for tier in COURSES},
    **{f"/interventions/{name}/": COURSE for name in work.WORKLISTS if name != "mine"},
    **{f"/complaints/{name}/": CASE for name in cases.WORKLISTS if name != "mine"},
    "/queues/may-cross/": r"/practitioners/\d+/",
    "/disputes/": r"/disputes/\d+/",
    "/practitioners/": r"/practitioners/\d+/",
    "/wards/?show=discharged": r"/episodes/\d+/",
    "/wards/?show=in": r"/episodes/\d+/",
}
LISTS = {
    "officer": {"/complaints/mine/": CASE, "/interventions/mine/": COURSE},
    "supervisor": {
        "/complaints/mine/": CASE,
        "/interventions/mine/": COURSE,
        "/queues/cme/?show=mine": FLAG,
        "/queues/letter/?show=held": FLAG,
        "/queues/letter/?show=deferred": FLAG,
    },
    "administrator2": {"/scorecards/": r"/drafts/\d+/", "/studies/": r"/studies/\d+/"},
    "coordinator": {"/interventions/mine/": COURSE, "/interventions/overdue/": COURSE},
    "auditor": SHARED_LISTS,  # last, as the one who may read all of the API
}


def interrupt_first_start(demo):
    with subprocess.Popen(
        [*FOREWARN, "demo", "--bind=127.0.0.1:0"],
        cwd=demo.folder,
        env=demo.environment,
        stderr=subprocess.PIPE,
        text=True,
    ) as first:
        replaying = any(line.startswith("Replaying") for line in first.stderr)
        first.kill()
    assert replaying


def every_row(demo, path):
    rows, url = [], f"/api/v1/{path}"
    while url:
        page = json.loads(demo.fetch(url.removeprefix(demo.url)))
        rows, url = rows + page["results"], page["next"]
    return rows


@pytest.mark.own_database
def test_the_demo_survives_an_interruption_and_holds_months_of_work_that_verifies(tmp_path):
    with closing(Installation(tmp_path, FOREWARN_TOTP_ROLES="")) as demo:
        interrupt_first_start(demo)
        printed = demo.start("demo")
        assert set(LOGINS) <= set(re.findall(r"\w+", printed))
        password = re.search(r"Password: (\S+)", printed)[1]

        for login, lists in LISTS.items():
            pages = [demo.sign_in(login, password)]
            for path, link in lists.items():
                pages.append(demo.fetch(path))
                first = re.search(rf'href="({link})', pages[-1])
                assert first, f"{path} is empty for the {login}."
                pages.append(demo.fetch(first[1]))
            assert all("Simulated" in page for page in pages)

        courses = every_row(demo, "interventions/")
        stages = {(tier, state) for tier, states in COURSES.items() for state in states}
        stages |= {(tier, State.COMPLETED) for tier in ["letter", "cme", "referral", "follow_up"]}
        assert stages - {(row["tier"], row["state"]) for row in courses} == set()
        assert "died" in {row["result"] for row in courses}
        days = [date.fromisoformat(row["started_at"][:10]) for row in courses]
        assert max(days) - min(days) > timedelta(days=240)
        assert {row["upheld"] for row in demo.api("disputes/")} == {None, False}
        assert demo.api("statements/")
        for report in REPORTS:
            tables = demo.api(f"reports/{report}/")["tables"]
            assert [name for name, table in tables.items() if not table["rows"]] == [], report

        wait_for(lambda: all(row["finished_at"] for row in demo.api("studies/")), "the studies")
        assert [row["problem"] for row in demo.api("studies/")] == [""] * 3

        demo.run("verify", FOREWARN_HOME=str(demo.home / "demo"))
        assert not (demo.home / "forewarn.sqlite3").exists(), "The demo used the agency's own home."
        assert "Traceback" not in demo.log
