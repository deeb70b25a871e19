"""A database and a broker that belong to one test run."""

import os
import secrets
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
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


@contextmanager
def own_redis(folder):
    if not (program := shutil.which("redis-server")):
        pytest.skip("redis-server is not on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"redis://127.0.0.1:{port}/0"
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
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
