"""A simulated agency in a scratch home, driven only as its users would drive it."""

import os
import sqlite3
import subprocess
import sys
import time
import uuid
from collections import deque
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import psycopg

FOREWARN = [sys.executable, "-m", "config.cli"]
# An auditor sees every case, which is the cheapest rule, so most pages are timed as someone else.
USER, AUDITOR, ADMINISTRATOR = "benchmark", "auditor", "administrator"
PASSWORD = "a password for the benchmark"


@dataclass(frozen=True)
class Timed:
    seconds: float
    megabytes: float
    output: str


def timed(command, env, stdin="", keep_lines=1):
    """Wall time and peak memory of a whole process, start-up included."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [str(part) for part in command],
        env=env,
        text=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    child.stdin.write(stdin)
    child.stdin.close()
    # Only the last lines are kept: a child's peak memory is never less than its parent's.
    output = "".join(deque(child.stdout, maxlen=keep_lines))
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed.")
    return Timed(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


class Agency:
    def __init__(self, home: Path, database_url="", redis_url=""):
        self.home, self.database_url, self.redis_url = home, database_url, redis_url
        self.database = database_url or str(home / "forewarn.sqlite3")
        self.env = os.environ | {
            "FOREWARN_HOME": str(home),
            "FOREWARN_URL": "",
            "FOREWARN_TIME_ZONE": "UTC",
            "FOREWARN_IDLE_MINUTES": "720",  # a client may wait long for its turn
            "FOREWARN_TOTP_ROLES": "none",
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url,
        }

    def run(self, *arguments, **options):
        return timed([*FOREWARN, *arguments], self.env, **options)

    def connect(self):
        if self.database_url:
            return psycopg.connect(self.database_url, autocommit=True)
        return sqlite3.connect(self.database, isolation_level=None, timeout=60)

    @contextmanager
    def serving(self):
        """Gives the address."""
        command = [*FOREWARN, "serve", "--bind=127.0.0.1:0"]
        with subprocess.Popen(
            command, env=self.env, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as server:
            try:
                yield server.stdout.readline().split()[-1]
            finally:
                server.terminate()


@contextmanager
def scratch_agency(server_url, redis_url):
    """On PostgreSQL it has a database of its own, beside the one that `server_url` names."""
    with TemporaryDirectory(prefix="forewarn-benchmark-") as folder:
        if not server_url:
            yield Agency(Path(folder), "", redis_url)
            return
        name = f"forewarn_benchmark_{uuid.uuid4().hex}"
        with psycopg.connect(server_url, autocommit=True) as server:
            server.execute(f"CREATE DATABASE {name}")
            try:
                url = urlsplit(server_url)._replace(path=f"/{name}").geturl()
                yield Agency(Path(folder), url, redis_url)
            finally:
                server.execute(f"DROP DATABASE {name} WITH (FORCE)")
