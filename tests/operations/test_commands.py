"""The commands that set an agency up, run in this process."""

import io
import socket

import pytest
from django.core.management import call_command
from django.db import OperationalError, connection

from accounts.models import User
from audit.models import Event
from operations.serving import listen
from tests.config.support import nothing_written, results

PASSWORD = "a long test password"


@pytest.fixture
def stdin(monkeypatch):
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


def test_init_again_changes_no_record_and_no_secret(forewarn, settings):
    def files():
        return {f.name: f.read_bytes() for f in settings.HOME.path.iterdir() if f.is_file()}

    before = files()
    with nothing_written():
        assert forewarn("init").ok
    assert files() == before


def test_init_installs_the_five_cards(api):
    cards = {card["card"]: card["version"] for card in results(api("officer"), "scorecards/")}
    assert cards == dict.fromkeys(["prone", "prone-hp", "prone-pharm", "pca", "charlson"], 1)


def test_init_never_replaces_the_lost_key_of_an_audit_trail(forewarn, settings):
    (key := settings.HOME.path / "audit-key").unlink()
    ran = forewarn("init")
    assert (ran.ok, "key" in ran.err, key.exists()) == (False, True, False)


def test_no_migration_is_missing(agency):
    call_command("makemigrations", "--check", "--dry-run")


def test_adduser_makes_someone_who_can_sign_in_with_each_role(forewarn, stdin, client):
    stdin(f"{PASSWORD}\n")
    ran = forewarn("adduser", "ann", "--role=officer", "--role=auditor", "--password-stdin")
    assert (ran.ok, ran.out, PASSWORD in ran.err) == (True, "", False)
    assert Event.objects.get(verb="user.added").subject == "ann"
    client.post("/sign-in/", {"login": "ann", "password": PASSWORD})
    assert [client.get(page).status_code for page in ["/complaints/lodge/", "/audit/"]] == [
        200,
        200,
    ]


def test_changepassword_is_audited_and_ends_the_users_sessions(forewarn, stdin, pages):
    ann = pages("auditor", name="ann")
    stdin("another long password\n")
    assert forewarn("changepassword", "ann", "--password-stdin").ok
    assert User.objects.get().check_password("another long password")
    event = Event.objects.get(verb="password.changed")
    assert (event.actor, event.subject) == ("(operator)", "ann")
    assert ann.get("/audit/").status_code == 302


def test_a_user_added_without_a_password_has_none(forewarn, stdin):
    stdin("")
    assert forewarn("adduser", "robot", "--role=officer").ok
    assert not User.objects.get().has_usable_password()


def test_token_prints_a_new_working_token_and_nothing_else(forewarn, user, client):
    user("officer", name="ann")
    first, second = forewarn("token", "ann"), forewarn("token", "ann")
    assert first.out != second.out
    for ran in [first, second]:
        assert (len(ran.out.splitlines()), ran.err) == (1, "")
        headers = {"Authorization": f"Bearer {ran.out.strip()}"}
        assert client.get("/api/v1/flags/", headers=headers).status_code == 200


@pytest.mark.parametrize(
    ("command", "typed", "cause"),
    [
        ("adduser ANN --role officer", "", "already"),
        ("adduser bob", "", "--role"),
        ("adduser bob --role wizard", "", "wizard"),
        ("adduser (operator) --role officer", "", "username"),
        (f"adduser {'b' * 151} --role officer", "", "150"),
        ("adduser bob --role officer --password-stdin", "short\n", "too short"),
        ("adduser bob --role officer --password-stdin", "", "too short"),
        ("changepassword bob --password-stdin", f"{PASSWORD}\n", "bob"),
        ("changepassword ann --password-stdin", "short\n", "too short"),
        ("changepassword ann", "", "--password-stdin"),
        ("createsuperuser", "", "adduser"),
        pytest.param("token b\udcffb", "", "UTF-8", id="not UTF-8"),
        ("token bob", "", "bob"),
        ("token", "", "name"),
        ("scores wizard", "", "prone"),
        ("scores prone --as-of 2023-02-29", "", "2023-02-29"),
        ("serve --bind 8000", "", "HOST:PORT"),
        ("serve --bind 127.0.0.1:99999", "", "HOST:PORT"),
    ],
    ids=lambda value: value[:40].strip(),
)
def test_a_failure_gives_its_cause_and_writes_nothing(forewarn, user, stdin, command, typed, cause):
    user("officer", name="ann")
    stdin(typed)
    with nothing_written():
        ran = forewarn(*command.split())
    assert (ran.ok, ran.out) == (False, "")
    assert cause in ran.err


def test_help_lists_the_commands(forewarn):
    commands = "init serve demo adduser token ingest export scores rescore simulate verify"
    assert set(commands.split()) <= set(forewarn("--help").out.split())


def test_health_is_503_while_the_database_is_away(agency, client):
    def away(*_):
        raise OperationalError("away")

    with connection.execute_wrapper(away):
        assert client.get("/healthz").status_code == 503
    assert client.get("/healthz").status_code == 200


def test_a_connection_made_before_the_web_server_starts_is_answered_without_delay():
    with listen("127.0.0.1:0") as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
