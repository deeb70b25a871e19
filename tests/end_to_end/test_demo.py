import re
from contextlib import closing
from urllib.parse import urlencode

from tests.end_to_end.installation import Installation

ROLES = ["officer", "supervisor", "coordinator", "administrator", "auditor"]
QUEUES = ["review", "letter", "cme", "referral", "follow_up"]


def test_the_demo_prints_its_logins_fills_every_queue_and_says_that_it_is_simulated(tmp_path):
    with closing(Installation(tmp_path)) as demo:
        printed = demo.start("demo")
        assert [role for role in ROLES if role not in printed] == []

        sign_in = demo.fetch("/sign-in/")
        form = {
            "csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', sign_in)[1],
            "login": "auditor",
            "password": re.search(r"Password: (\S+)", printed)[1],
        }
        pages = [sign_in, demo.fetch("/sign-in/", urlencode(form).encode())]
        for tier in QUEUES:
            queue = demo.fetch(f"/queues/{tier}/")
            first = re.search(r'href="(/flags/\d+/)"', queue)
            assert first, f"The {tier} queue is empty."
            pages += [queue, demo.fetch(first[1])]
        pages += map(demo.fetch, ["/practitioners/", "/complaints/", "/episodes/", "/api/v1/docs/"])

        assert all("Simulated" in page for page in pages)
        assert not (demo.home / "forewarn.sqlite3").exists(), "The demo used the agency's own home."
        assert "Traceback" not in demo.log
