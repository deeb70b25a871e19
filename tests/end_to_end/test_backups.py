"""`backup` and `restore` as an operator runs them, within and between the two databases."""

import json
import sqlite3
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest

from operations.backups import archive
from tests.end_to_end.installation import Installation, wait_for
from tests.end_to_end.services import fresh_database

DATABASES = ["SQLite", "PostgreSQL"]
TRAIL = ["audit_event", "audit_detail"]  # which a restore adds to


def installations(tmp_path_factory):
    with ExitStack() as stack:

        def make(database):
            url = stack.enter_context(fresh_database()) if database == "PostgreSQL" else ""
            site = Installation(tmp_path_factory.mktemp("backups"), DATABASE_URL=url)
            return stack.enter_context(closing(site))

        yield make


new_site = pytest.fixture(installations, name="new_site")
lasting_site = pytest.fixture(installations, name="lasting_site", scope="module")


@pytest.fixture(scope="module")
def source(request, lasting_site):
    """One of every record, and its backup."""
    site = lasting_site(request.param)
    site.run("init")
    printed = json.loads(site.run_module("tests.end_to_end.staffing").stdout)
    site.ids, site.token = printed["ids"], printed["token"]
    site.rows, site.file = contents(site), site.folder / "backup.tar.gz"
    site.run("backup", site.file)
    return site


def contents(site):
    return json.loads(site.run_module("tests.end_to_end.contents").stdout)


def sql(site, statement):
    url = site.environment["DATABASE_URL"]
    with psycopg.connect(url) if url else site.database() as database:
        cursor = database.execute(statement)
        return cursor.description and cursor.fetchall()


def assert_empty(site):
    names = {file.name for file in site.home.rglob("*") if file.is_file()}
    assert names <= {"init.lock", "forewarn.sqlite3"}
    if site.environment["DATABASE_URL"]:
        assert not sql(site, "SELECT * FROM pg_tables WHERE schemaname = 'public'")
    elif site.home.exists():
        assert not sql(site, "SELECT * FROM sqlite_master")


@pytest.mark.parametrize("database", DATABASES)
@pytest.mark.parametrize("source", DATABASES, indirect=True)
def test_everything_comes_back_and_work_goes_on(source, database, new_site):
    site = new_site(database)
    site.run("restore", source.file, FOREWARN_TIME_ZONE="America/Chicago")
    rows = contents(site)
    for table, before in source.rows.items():
        assert (rows[table][: len(before)] if table in TRAIL else rows[table]) == before, table
    for name in ["time-zone", "secret-key", "audit-key"]:
        assert (site.home / name).read_text() == (source.home / name).read_text()
    assert stat.S_IMODE(source.file.stat().st_mode) == 0o600
    assert {name.split("/")[0] for name, _ in archive.read(source.file)} <= {
        *("forewarn-backup.json", "rows", "files", "reads")
    }
    with pytest.raises((sqlite3.Error, psycopg.Error), match="append-only"):
        sql(site, "DELETE FROM audit_event")

    site.start()
    site.token = source.token
    assert "Sign out" in site.sign_in("eve")
    assert site.fetch(f"/attachments/{source.ids['file']}/") == "Clear"
    assert site.add_doctor("AFTER")
    assert len(site.api("audit/?verb=backup.restored")) == 1
    site.run("verify")


@pytest.mark.parametrize("database", DATABASES)
def test_a_backup_taken_amid_work_is_consistent(database, new_site):
    site, copy = new_site(database), new_site(database)
    file, acknowledged = site.folder / "backup.tar.gz", []
    site.start()
    site.add_user("robot", "officer")
    site.token = site.run("token", "robot").stdout.strip()
    site.sign_in("robot")
    site.add_doctor("D1")
    respondents = [{"registration_number": "D1", "issues": ["treatment"]}]

    def lodge():
        case = site.api("complaints/", {"received": "2024-05-01", "respondents": respondents})
        acknowledged.append(case["reference"])

    lodge()
    with ThreadPoolExecutor() as pool:
        backup = pool.submit(site.run, "backup", file)
        while not backup.done():
            lodge()
        backup.result()
    copy.run("restore", file)
    copy.run("verify")
    kept = [row[0] for row in sql(copy, "SELECT reference FROM complaints_complaint ORDER BY id")]
    assert kept
    assert kept == acknowledged[: len(kept)]
    lodged = "SELECT count(*) FROM audit_event WHERE verb = 'complaint.lodged'"
    assert sql(copy, lodged) == [(len(kept),)]
    assert sql(site, "SELECT 1 FROM django_session")
    assert not sql(copy, "SELECT 1 FROM django_session")
    assert sql(site, "SELECT actor FROM audit_event WHERE verb = 'backup.taken'") == [
        ("(operator)",)
    ]


@pytest.mark.parametrize("database", DATABASES)
@pytest.mark.parametrize("source", ["SQLite"], indirect=True)
def test_a_restore_that_fails_or_is_killed_leaves_nothing_and_can_be_repeated(
    source, database, new_site
):
    site = new_site(database)
    bad, parts = site.folder / "bad", list(archive.read(source.file))
    bad.write_bytes(source.file.read_bytes()[:-1])
    assert "cut short" in site.attempt("restore", bad).stderr
    assert_empty(site)
    twice = next(part for part in parts if "accounts_user/" in part[0])
    for last, cause in [(twice, "A row of accounts_user"), (("files/../../out", b""), "damaged")]:
        archive.write(bad, [*parts, last])
        assert cause in site.attempt("restore", bad).stderr
        assert_empty(site)

    with subprocess.Popen([*site.program, "restore", source.file], env=site.environment) as running:
        wait_for((site.home / "audit-key").exists, "the restore to begin")
        running.kill()
    for command in ["init", "verify"]:
        assert "has not finished" in site.attempt(command).stderr
    site.run("restore", source.file)
    site.run("verify")


@pytest.mark.parametrize("database", DATABASES)
def test_the_backup_that_init_takes_of_an_earlier_release_restores_in_this_one(database, new_site):
    site, earlier = new_site(database), new_site("SQLite")
    earlier.run_module("tests.end_to_end.earlier_home")
    said = earlier.run("init").stderr
    (file,) = (earlier.home / "backups").iterdir()
    assert str(file) in said
    assert not any("interventions_step" in content.decode() for _, content in archive.read(file))
    assert "saved" not in earlier.run("init").stderr
    site.run("restore", file)
    assert "the scores and flags of 2 subjects agree" in site.run("verify").stdout
    assert not (site.home / "backups").exists()


@pytest.mark.parametrize("database", DATABASES)
@pytest.mark.parametrize("source", ["SQLite"], indirect=True)
def test_a_backup_hides_no_loss_and_frees_no_id(source, database, new_site):
    site, copy = new_site("SQLite"), new_site(database)
    site.run("restore", source.file)
    lost = next((site.home / "files" / "attachments").iterdir())
    lost.unlink()
    sql(site, "UPDATE sqlite_sequence SET seq = 900 WHERE name = 'accounts_user'")
    sql(site, "DROP TRIGGER audit_event_keep_delete")
    for table, key in [("audit_detail", "event_id"), ("audit_event", "id")]:
        sql(site, f"DELETE FROM {table} WHERE {key} = (SELECT max(id) FROM audit_event)")
    with site.database() as writer, ThreadPoolExecutor() as pool:
        writer.execute("BEGIN IMMEDIATE")  # only the backup's own event waits for a writer
        backup = pool.submit(site.run, "backup", "backup.tar.gz")
        wait_for((site.folder / "backup.tar.gz").exists, "the backup")
        writer.execute("ROLLBACK")
    assert lost.name in backup.result().stderr
    copy.run("restore", site.folder / "backup.tar.gz")
    assert "was removed" in copy.attempt("verify").stderr
    copy.add_user("next", "officer")
    assert sql(copy, "SELECT id FROM accounts_user WHERE username = 'next'") == [(901,)]
