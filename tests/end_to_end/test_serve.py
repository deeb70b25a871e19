"""`forewarn serve` with real workers, on each database and broker."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from threading import Barrier

import pytest
import redis

from tests.end_to_end.installation import PATIENCE, Installation, wait_for
from tests.end_to_end.services import fresh_database, own_redis
from tests.helpers import days_ago


@pytest.fixture(scope="module", params=["embedded", "scaled out"])
def installation(request, tmp_path_factory):
    folder, variables = tmp_path_factory.mktemp("serve"), {}
    with ExitStack() as stack:
        if request.param == "scaled out":
            variables["DATABASE_URL"] = stack.enter_context(fresh_database())
            variables["REDIS_URL"] = stack.enter_context(own_redis(folder))
        site = stack.enter_context(closing(Installation(folder, **variables)))
        site.start()
        site.add_user("robot", "officer", "auditor")
        site.token = site.run("token", "robot").stdout.strip()
        yield site


@pytest.fixture
def site(installation):
    if not installation.running:
        installation.start()
    return installation


def lodge(site, number):
    respondent = {"registration_number": number, "issues": ["treatment"]}
    site.api("complaints/", {"received": str(days_ago(0)), "respondents": [respondent]})


def flags(site, number):
    found = site.api(f"flags/?subject={number}")
    return [(flag["card"], flag["score"], flag["tier"], flag["status"]) for flag in found]


def events(site, number, verb):
    return site.api(f"audit/?subject={number}&verb={verb}")


def assert_verified(site):
    assert site.run("verify").stderr == ""  # where it would mention rescores still to come
    assert "Traceback" not in site.log


def lose_every_message(site):
    if url := site.environment["REDIS_URL"]:
        with redis.Redis.from_url(url) as broker:
            broker.flushdb()
    else:
        messages = list(site.home.glob("queue/*.msg"))
        assert messages
        for message in messages:
            message.unlink()


def test_a_complaint_reaches_its_queue_through_a_worker(site):
    site.add_doctor("D1")
    lodge(site, "D1")
    assert wait_for(lambda: flags(site, "D1"), "the flag") == [("prone", 4, "letter", "open")]
    assert (site.home / "forewarn.sqlite3").exists() == (not site.environment["DATABASE_URL"])


def test_clients_who_lodge_against_one_practitioner_at_once_raise_one_flag(site):
    site.add_doctor("D2")
    clients = 8
    together = Barrier(clients)

    def client(_):
        together.wait(PATIENCE)
        lodge(site, "D2")

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(client, range(clients)))
    site.settled_scores("D2")
    # An eighth complaint 6, a gap under six months 2, male 2, general practice 2.
    assert flags(site, "D2") == [("prone", 12, "referral", "open")]
    assert len(events(site, "D2", "flag.opened")) == 1
    assert_verified(site)


def test_a_complaint_whose_worker_and_message_are_lost_is_flagged_once_after_a_restart(site):
    site.add_doctor("D3")
    assert_verified(site)  # by when the worker is idle, and holds no lock
    site.signal_workers(signal.SIGSTOP)
    try:
        lodge(site, "D3")
        assert flags(site, "D3") == []
        lose_every_message(site)
    finally:
        site.signal_workers(signal.SIGKILL)

    site.settled_scores("D3")  # `serve` starts its workers again
    assert flags(site, "D3") == [("prone", 4, "letter", "open")]
    assert_verified(site)
    assert len(events(site, "D3", "flag.opened")) == 1
    causes = [event["detail"]["cause"] for event in events(site, "D3", "score.stored")]
    assert causes.count("Complaint lodged") == 1


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM], ids=lambda each: each.name)
def test_serve_leaves_no_child_behind(site, ending):
    site.add_doctor(ending.name)  # so the web server and a worker are fully up
    assert len(site.processes()) > 3
    site.server.send_signal(ending)
    assert site.server.wait(PATIENCE) == (0 if ending == signal.SIGTERM else -ending)
    wait_for(lambda: not site.processes(), "every child to stop")
    assert "Traceback" not in site.log
