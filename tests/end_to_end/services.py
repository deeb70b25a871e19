"""A database and a broker that belong to one test run."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import redis

from tests.end_to_end.installation import wait_for


@contextmanager
def fresh_database():
    if not (url := os.environ.get("TEST_DATABASE_URL")):
        pytest.skip("TEST_DATABASE_URL does not name a PostgreSQL server")
    name = f"forewarn_test_{secrets.token_hex(6)}"
    with psycopg.connect(url, dbname="postgres", autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(url)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def own_postgres(user, password, database):
    """A server that asks for the password. Gives its port."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    if not found:
        pytest.skip("PostgreSQL's programs are not installed")
    owner, port = "postgres" if os.geteuid() == 0 else None, free_port()  # it will not run as root
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [Path(found).resolve().with_name(program), "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

        if owner:
            shutil.chown(folder, owner)
        Path(folder, "password").write_text(password)
        access = [f"--username={user}", "--pwfile=password", "--auth=scram-sha-256"]
        run("initdb", *access, "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--log=log", f"--options=-h 127.0.0.1 -p {port} -k {folder} -F")
        try:
            url = f"postgres://{user}:{password}@127.0.0.1:{port}/postgres"
            with psycopg.connect(url, autocommit=True) as server:
                server.execute(f"CREATE DATABASE {database}")
            yield port
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def own_redis(folder, *options):
    if not (program := shutil.which("redis-server")):
        pytest.skip("redis-server is not on the PATH")
    port = free_port()
    password = dict(pairwise(options)).get("--requirepass")
    url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{port}/0"
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", "", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:

        def answers():
            assert server.poll() is None, "redis-server stopped."
            with suppress(redis.ConnectionError), redis.Redis.from_url(url) as client:
                return client.info()["process_id"] == server.pid

        try:
            wait_for(answers, "redis-server")
            yield url
        finally:
            server.kill()
