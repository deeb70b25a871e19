"""An import in a real process: killed part way, and beside staff at work."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

import psycopg
import pytest

from tests.end_to_end.installation import PATIENCE, Installation, wait_for
from tests.end_to_end.services import fresh_database
from tests.exchange.loads import CASES, REGISTER, gp
from tests.helpers import days_ago

pytestmark = pytest.mark.slow

ROWS, FLAGGED, SAVES = 5_000, 200, 24
# The command's own steps, which wait for a line on standard input when they reach a given one.
PAUSING = """
import sys
from pathlib import Path
import config, django
django.setup()
from core.permissions import OPERATOR
from exchange import services

kind, file, pause_at = sys.argv[1:]

def progress(step, done):
    if step == pause_at:
        print("paused", flush=True)
        sys.stdin.readline()

outcome = services.ingest(actor=OPERATOR, kind=kind, path=Path(file), progress=progress)
services.score(outcome, progress)
"""
WRITTEN_NOT_COMMITTED, COMMITTED_NOT_SCORED = "Writing the audit trail", "Scoring"


@pytest.fixture(scope="module", params=["SQLite", "PostgreSQL"])
def site(request, tmp_path_factory):
    with ExitStack() as stack:
        url = stack.enter_context(fresh_database()) if request.param == "PostgreSQL" else ""
        folder = tmp_path_factory.mktemp("importing")
        site = stack.enter_context(closing(Installation(folder, DATABASE_URL=url)))
        site.run("init")
        site.add_user("robot", "officer", "supervisor")
        site.token = site.run("token", "robot").stdout.strip()
        yield site


def count(site, table):
    url = site.environment["DATABASE_URL"]
    with psycopg.connect(url) if url else site.database() as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@contextmanager
def paused(site, kind, lines, step):
    """It is killed on leaving, unless it has ended."""
    (file := site.folder / "file.csv").write_text("\n".join(lines))
    with subprocess.Popen(
        [sys.executable, "-c", PAUSING, kind, file, step],
        env=site.environment | {"DJANGO_SETTINGS_MODULE": "config.settings"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout.readline() == "paused\n"
            yield process
        finally:
            process.kill()


def assert_catches_up(site):
    wait_for(lambda: not count(site, "scoring_pending"), "the scores")
    assert site.run("verify").stderr == ""
    assert "Traceback" not in site.log


def test_a_killed_import_leaves_none_or_all_and_the_scores_catch_up(site):
    site.close()
    tables = ["practitioners_practitioner", "exchange_import", "audit_event", "scoring_pending"]
    before, flags = [count(site, table) for table in tables], count(site, "interventions_flag")
    register = [REGISTER, *(gp(f"K{n}") for n in range(ROWS))]
    with paused(site, "practitioners", register, WRITTEN_NOT_COMMITTED):
        pass
    assert [count(site, table) for table in tables] == before

    cases = [CASES, *(f"K{n},K{n},{days_ago(1)},treatment" for n in range(FLAGGED))]
    for kind, lines in [("practitioners", register), ("complaints", cases)]:
        with paused(site, kind, lines, COMMITTED_NOT_SCORED):
            pass
    assert count(site, tables[0]) == before[0] + ROWS
    assert count(site, "interventions_flag") == flags
    for message in site.home.glob("queue/*.msg"):
        message.unlink()  # as if it had died before it rang
    site.start()
    assert_catches_up(site)
    assert count(site, "interventions_flag") == flags + FLAGGED


def test_pages_answer_while_it_holds_its_locks_and_saves_wait_and_succeed(site):
    if not site.running:
        site.start()
    site.add_doctor("BUSY")
    case = {"received": str(days_ago(0)), "respondents": [{"registration_number": "BUSY"}]}
    site.api("complaints/", {"reference": "OLD", **case})
    register = [REGISTER, gp("BUSY", "New Name"), *(gp(f"W{n}") for n in range(ROWS))]
    references = [f"NEW{n}" for n in range(3 if site.environment["DATABASE_URL"] else SAVES)]
    with (
        ThreadPoolExecutor(SAVES) as staff,
        paused(site, "practitioners", register, WRITTEN_NOT_COMMITTED) as process,
    ):
        saves = [
            staff.submit(site.api, "complaints/", {"reference": r, **case}) for r in references
        ]
        wait(saves, timeout=2)  # for them to arrive
        # It goes no further until these have been answered, so none of them waits for it.
        assert site.api("practitioners/BUSY/")["name"] == ""
        assert site.api("complaints/OLD/")["reference"] == "OLD"  # an audited view
        for path in ["practitioners/", "flags/", "complaints/"]:
            site.api(path)
        process.communicate(timeout=PATIENCE)
        assert process.returncode == 0
        assert [save.result()["reference"] for save in saves] == references
    assert site.api("practitioners/BUSY/")["name"] == "New Name"
    assert_catches_up(site)


def test_a_large_upload_waits_in_the_home_while_it_arrives(site):
    if not site.running:
        site.start()
    site.add_user("feed", "administrator")
    headers = {
        "Authorization": f"Bearer {site.run('token', 'feed').stdout.strip()}",
        "Content-Type": "multipart/form-data; boundary=b",
        "Content-Length": str(10**7),
    }
    start = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    with closing(HTTPConnection(site.url.removeprefix("http://"))) as sender:
        sender.request("POST", "/api/v1/imports/", start + b"x" * 10**6, headers)
        (part,) = wait_for(lambda: list(site.home.glob("tmp/*.upload.csv")), "its first part")
    wait_for(lambda: not part.exists(), "the part to be deleted")
