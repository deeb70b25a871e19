"""What only a real process shows: exit statuses, a new home, and the environment."""

import socket
import stat
import sys
from pathlib import Path

import pytest

from tests.end_to_end.installation import Installation

MANAGE_PY = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


@pytest.fixture
def site(tmp_path):
    return Installation(tmp_path)


def assert_fails(ran, cause):
    assert (ran.returncode, ran.stdout) == (1, "")
    assert cause in ran.stderr
    assert "Traceback" not in ran.stderr


def test_init_makes_a_private_home_that_keeps_its_first_time_zone(site):
    assert site.run("init", FOREWARN_TIME_ZONE="Europe/Zurich").stdout == ""
    assert stat.S_IMODE(site.home.stat().st_mode) == 0o700
    again = site.run("init", program=MANAGE_PY, FOREWARN_TIME_ZONE="America/Chicago")
    assert "Europe/Zurich" in again.stderr
    assert "America/Chicago" not in again.stderr


def test_a_command_before_init_says_so_and_makes_no_home(site):
    assert_fails(site.attempt("token", "ann", program=MANAGE_PY), "forewarn init")
    assert not site.home.exists()


def test_an_unknown_command_is_named(site):
    assert_fails(site.attempt("ingets"), "ingets")


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("FOREWARN_TIME_ZONE", "Mars/Olympus"),
        ("DATABASE_URL", "forewarn.db"),
        ("DATABASE_URL", "postgres://[unclosed/forewarn"),
        ("REDIS_URL", "localhost"),
    ],
)
def test_a_bad_variable_is_named(site, variable, value):
    assert_fails(site.attempt("init", **{variable: value}), variable)


def test_a_home_that_is_a_file_is_named(site):
    site.home.touch()
    assert_fails(site.attempt("init"), str(site.home))


def test_a_database_that_does_not_answer_is_the_cause(site):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgres://ann:hunter2@127.0.0.1:{deaf.getsockname()[1]}/forewarn"
        ran = site.attempt("init", DATABASE_URL=url)
    assert_fails(ran, "database")
    assert "hunter2" not in ran.stderr


def test_a_port_in_use_is_the_cause(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        bind = f"127.0.0.1:{taken.getsockname()[1]}"
        assert_fails(site.attempt("serve", "--bind", bind), bind)
