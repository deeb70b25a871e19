"""Forewarn as an operator runs it: the real executable, in a home of its own."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

FOREWARN = [str(Path(sys.executable).with_name("forewarn"))]
PASSWORD = "a long test password"
PATIENCE = 120  # seconds; only a failure waits this long


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.1)
    return value


class Installation:
    def __init__(self, folder, **variables):
        self.folder, self.home = folder, folder / "home"
        self.environment = {
            **os.environ,
            **dict.fromkeys(["DATABASE_URL", "REDIS_URL", "FOREWARN_URL", "EMAIL_URL"], ""),
            "FOREWARN_HOME": str(self.home),
            # Tests sign in more often than an authenticator gives codes.
            "FOREWARN_TOTP_ROLES": "none",
            "FOREWARN_TIME_ZONE": "Australia/Melbourne",
            **variables,
        }
        self.program = FOREWARN
        self.server = self.url = self.token = None
        self.http = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def attempt(self, *arguments, program=None, typed="", **variables):
        return subprocess.run(
            [*(program or self.program), *arguments],
            cwd=self.folder,
            env=self.environment | variables,
            input=typed,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def run(self, *arguments, **options):
        ran = self.attempt(*arguments, **options)
        assert ran.returncode == 0, ran.stderr
        return ran

    def run_module(self, name):
        """One of the tests' own, with the installation's settings."""
        return self.run(
            name,
            program=[sys.executable, "-m"],
            PYTHONPATH=str(Path(__file__).parents[2]),
            DJANGO_SETTINGS_MODULE="config.settings",
        )

    def add_user(self, name, *roles):
        options = [f"--role={role}" for role in roles]
        self.run("adduser", name, *options, "--password-stdin", typed=PASSWORD)

    def start(self, command="serve"):
        """Returns what it printed. Its errors go to `log`."""
        self.close()
        printed = self.folder / "printed"
        with printed.open("w") as out, (self.folder / "log").open("w") as log:
            self.server = subprocess.Popen(
                [*self.program, command, "--bind", "127.0.0.1:0"],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=log,
                start_new_session=True,  # so that its process group is all that it started
            )

        def announced():
            assert self.running, self.log
            return re.search(r"Sign in at (http://127\.0\.0\.1:\d+)", printed.read_text())

        self.url = wait_for(announced, "the address")[1]
        self.fetch("/healthz")
        return printed.read_text()

    @property
    def running(self):
        return self.server is not None and self.server.poll() is None

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def processes(self):
        """The command line of each living process that the server started, and its own."""
        columns = [f"-o{name}=" for name in ["pid", "pgid", "stat", "args"]]
        listing = subprocess.check_output(["ps", "-Aww", *columns], text=True, errors="replace")
        rows = (line.split(None, 3) for line in listing.splitlines())
        return {
            int(pid): "".join(command)
            for pid, group, state, *command in rows
            if int(group) == self.server.pid and not state.startswith("Z")
        }

    def signal_workers(self, number):
        workers = [pid for pid, command in self.processes().items() if "--queues" in command]
        assert workers, self.processes()
        for pid in workers:
            os.kill(pid, number)

    def database(self):
        file = self.home / "forewarn.sqlite3"
        return closing(sqlite3.connect(file, timeout=PATIENCE, isolation_level=None))

    @contextmanager
    def workers_held(self):
        with self.database() as database:
            database.execute("BEGIN IMMEDIATE")  # so that none is stopped with the lock in hand
            self.signal_workers(signal.SIGSTOP)
        try:
            yield
        finally:
            self.signal_workers(signal.SIGCONT)

    def close(self):
        if self.server:
            for pid in self.processes():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self.server.wait()
            self.server = None

    def fetch(self, path, data=None, headers=None):
        request = Request(f"{self.url}{path}", data, headers or {})
        with self.http.open(request, timeout=PATIENCE) as response:
            return response.read().decode()

    def sign_in(self, login, password=PASSWORD):
        """Gives the page that follows."""
        self.http = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', self.fetch("/sign-in/"))[1]
        form = {"csrfmiddlewaretoken": token, "login": login, "password": password}
        return self.fetch("/sign-in/", urlencode(form).encode())

    def api(self, path, body=None, token=None):
        """A POST if there is a body. A list comes as its first page's rows."""
        headers = {"Content-Type": "application/json"}
        if token := token or self.token:
            headers["Authorization"] = f"Bearer {token}"
        data = body and json.dumps(body).encode()
        answer = json.loads(self.fetch(f"/api/v1/{path}", data, headers))
        return answer.get("results", answer)

    def add_doctor(self, number, **values):
        """A male GP, whose first complaint scores 4 on PRONE, which is a letter."""
        gp = {"profession": "doctor", "specialty": "general_practice", "sex": "male"}
        self.api("practitioners/", {"registration_number": number, **gp, **values})
        return self.settled_scores(number)

    def settled_scores(self, number):
        def settled():
            scores = self.api(f"practitioners/{number}/scores/")
            return scores and not scores[0]["pending"] and scores

        return wait_for(settled, f"the scores of {number}")
