import gc
import shutil
from itertools import count
from typing import NamedTuple

import hypothesis
import pytest
from django.conf import settings as django_settings
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client
from rest_framework.test import APIClient

from accounts.services import add_user, issue_token
from config import cli
from core.home import Home
from core.permissions import OPERATOR
from operations.installation import install

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


# Those that start real processes, or sweep over every route or order of events.
SLOW = [
    "end_to_end/",
    "config/test_bad_requests.py",
    "config/test_pages.py",
    "config/test_schema.py",
    "complaints/test_hidden.py",
    "accounts/test_access.py",
    "interventions/test_stateful.py",
    "operations/test_executable.py",
]
gc.set_threshold(50_000)  # as the command has it


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.removeprefix("tests/").startswith(tuple(SLOW)):
            item.add_marker("slow")
        if item.nodeid.startswith("tests/studies/") and "db" not in item.fixturenames:
            item.add_marker("own_database")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        install()
        if connection.vendor == "postgresql":
            # It cannot see a test's rows, and would tell the planner that every table is empty.
            with connection.cursor() as cursor:
                for table in connection.introspection.table_names():
                    cursor.execute(f'ALTER TABLE "{table}" SET (autovacuum_enabled = false)')
    return django_settings.HOME


@pytest.fixture
def agency(db, django_db_setup, settings, tmp_path, monkeypatch):
    """An empty agency, just after `init`. Commits act as real ones, and tasks run at once."""
    settings.HOME = Home(shutil.copytree(django_db_setup.path, tmp_path / "home"))
    cache.clear()
    leave = transaction.Atomic.__exit__

    def leave_and_commit(block, *failure):
        leave(block, *failure)
        # A test runs in a transaction that never commits, so the outermost of the product's does.
        if connection.atomic_blocks and connection.atomic_blocks[-1]._from_testcase:
            hooks, connection.run_on_commit = connection.run_on_commit, []
            for _, hook, _ in hooks:
                hook()

    monkeypatch.setattr(transaction.Atomic, "__exit__", leave_and_commit)


@pytest.fixture
def no_worker():
    """Every message to a worker is lost, until the fixture's value is called."""
    lost = pytest.MonkeyPatch()
    lost.setattr("scoring.tasks.rescore.apply_async", lambda *args, **kwargs: None)
    yield lost.undo
    lost.undo()


@pytest.fixture
def user(agency):
    numbers = count(1)

    def make(*roles, name=None):
        name = name or f"{roles[0]}{next(numbers)}"
        return add_user(actor=OPERATOR, username=name, roles=roles, password="a long test password")

    return make


@pytest.fixture
def api(user):
    """`api("officer")` is an API client with a token; `.user` is whose."""

    def make(*roles, name=None):
        client = APIClient()
        client.user = user(*roles, name=name)
        token = issue_token(actor=OPERATOR, username=client.user.username)
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {token}")
        return client

    return make


@pytest.fixture
def pages(user):
    """`pages("officer")` is a signed-in client for pages; `.user` is who."""

    def make(*roles, name=None):
        client = Client()
        client.user = user(*roles, name=name)
        client.force_login(client.user)
        return client

    return make


class Ran(NamedTuple):
    ok: bool
    out: str
    err: str


@pytest.fixture
def forewarn(agency, capsys):
    """Runs a command as the shell would, in this process."""

    def run(*arguments):
        capsys.readouterr()
        cause = cli.run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return Ran(cause is None, out, err + (cause or ""))

    return run
