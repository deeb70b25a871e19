"""`forewarn serve` with real workers, on each database and broker."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from threading import Barrier, Event
from urllib.error import HTTPError

import pytest
import redis

from tests.config.support import SENDER, mail_server
from tests.end_to_end.installation import PATIENCE, Installation, wait_for
from tests.end_to_end.services import fresh_database, own_redis
from tests.helpers import days_ago

TEN_MINUTES_LATER = """
import django
django.setup()
from django.db.models import F
from correspondence.sending.courier import ABANDONED_AFTER
from interventions import models, tasks
models.Missive.objects.update(changed_at=F("changed_at") - ABANDONED_AFTER)
tasks.sweep()
"""


@pytest.fixture(scope="module", params=["embedded", "scaled out"])
def installation(request, tmp_path_factory):
    folder, variables = tmp_path_factory.mktemp("serve"), {}
    with ExitStack() as stack:
        if request.param == "scaled out":
            variables["DATABASE_URL"] = stack.enter_context(fresh_database())
            variables["REDIS_URL"] = stack.enter_context(own_redis(folder))
        mailbox = stack.enter_context(mail_server())
        variables |= {"EMAIL_URL": mailbox.url, "FOREWARN_FROM_EMAIL": SENDER}
        site = stack.enter_context(closing(Installation(folder, **variables)))
        site.start()
        site.add_user("robot", "officer", "supervisor", "auditor")
        site.add_user("rival", "supervisor")
        site.tokens = [site.run("token", name).stdout.strip() for name in ["robot", "rival"]]
        site.token, site.mailbox = site.tokens[0], mailbox
        yield site


@pytest.fixture
def site(installation):
    if not installation.running:
        installation.start()
    return installation


def lodge(site, number, **values):
    respondent = {"registration_number": number, "issues": ["treatment"], **values}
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


def acceptance(site, number):
    """The request that accepts a new doctor's first flag."""
    site.add_doctor(number, email=f"{number}@example.org")
    lodge(site, number, notified=str(days_ago(0)))
    (flag,) = wait_for(lambda: site.api(f"flags/?subject={number}"), "the flag")
    body = {"revision": flag["revision"], "outcome": "accepted", "reason": "Read the file."}
    return f"flags/{flag['id']}/decisions/", body


def approval(site, number):
    """The request that approves and emails the letter of the doctor's only intervention."""
    (intervention,) = site.api(f"interventions/?subject={number}")
    path = f"interventions/{intervention['id']}/letter/"
    return path, {"revision": site.api(path)["revision"], "by_email": True}


def refusal(site, path, body, token=None):
    """The status with which it is refused, or 0."""
    try:
        site.api(path, body, token)
    except HTTPError as error:
        with error:
            return error.code
    return 0


def race(site, path, body):
    together = Barrier(len(site.tokens))

    def supervisor(token):
        together.wait(PATIENCE)
        return refusal(site, path, body, token)

    with ThreadPoolExecutor(together.parties) as pool:
        return sorted(pool.map(supervisor, site.tokens))


def letters(site, number):
    (intervention,) = site.api(f"interventions/?subject={number}")
    found = site.api(f"interventions/{intervention['id']}/")["now"]["letters"]
    return [letter["delivery"] for letter in found]


def emails(site, number):
    return site.mailbox.recipients.count(f"{number}@example.org")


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


def test_two_supervisors_at_once_make_one_decision_one_intervention_and_one_letter(site):
    numbers = ["R1", "R2", "R3", "R4"]  # any one race might not overlap
    for number in numbers:
        assert race(site, *acceptance(site, number)) == [0, 409]
        (flag,) = site.api(f"flags/?subject={number}")
        assert len(flag["decisions"]) == len(events(site, number, "flag.decided")) == 1
        assert race(site, *approval(site, number)) == [0, 409]
    wait_for(lambda: all("sent" in letters(site, each) for each in numbers), "the emails")
    for number in numbers:
        assert (letters(site, number), emails(site, number)) == (["sent"], 1)
    assert_verified(site)


def test_a_worker_killed_as_it_emails_leaves_doubt_and_no_second_email(site, monkeypatch):
    keep, killed = site.mailbox.handle_DATA, Event()

    async def keep_and_kill(server, session, envelope):
        answer = await keep(server, session, envelope)
        site.signal_workers(signal.SIGKILL)
        killed.set()
        return answer

    site.api(*acceptance(site, "K1"))
    with monkeypatch.context() as patch:
        patch.setattr(site.mailbox, "handle_DATA", keep_and_kill)
        letter = site.api(*approval(site, "K1"))
        assert killed.wait(PATIENCE)
    assert (letters(site, "K1"), emails(site, "K1")) == (["sending"], 1)

    settings = {"DJANGO_SETTINGS_MODULE": "config.settings"}
    site.run("-c", TEN_MINUTES_LATER, program=[sys.executable], **settings)
    site.add_doctor("K2")  # so the workers are back
    again = f"intervention-letters/{letter['id']}/email/"
    assert refusal(site, again, {"even_if_twice": False}) == 409
    assert (letters(site, "K1"), emails(site, "K1")) == (["uncertain"], 1)
    assert "needs your attention" in site.api("notices/")[0]["text"]

    site.api(again, {"even_if_twice": True})
    wait_for(lambda: letters(site, "K1") == ["sent"], "the email that was asked for")
    assert emails(site, "K1") == 2


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM], ids=lambda each: each.name)
def test_serve_leaves_no_child_behind(site, ending):
    site.add_doctor(ending.name)  # so the web server and a worker are fully up
    assert len(site.processes()) > 3
    site.server.send_signal(ending)
    assert site.server.wait(PATIENCE) == (0 if ending == signal.SIGTERM else -ending)
    wait_for(lambda: not site.processes(), "every child to stop")
    assert "Traceback" not in site.log
