"""Runs the web server, the workers and the scheduler as children, and keeps them running."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection, connections

from core.errors import Refused

logger = logging.getLogger(__name__)

DEFAULT_BIND = "127.0.0.1:8000"
SECONDS_TO_STOP = 15
# For each web worker. On SQLite every save waits out an import, in a thread that no page can use.
# PostgreSQL has few waits, and few connections to spare.
THREADS = {"sqlite": 32, "postgresql": 4}
# Each worker would repeat this at length, and bury the address. `serve` says it once.
QUIET_ABOUT_ROOT = ["-W", "ignore:You're running the worker with superuser privileges"]
EVERY_ADDRESS = {"0.0.0.0", "::"}  # noqa: S104 - recognised, and never the default


def listen(bind: str) -> socket.socket:
    """Held by this process, so that requests wait, and none is refused, while a child starts."""
    try:
        address = urlsplit(f"//{bind}")
        host, port = address.hostname, address.port
    except ValueError:
        host = port = None
    if not host or port is None:
        raise Refused(f"--bind takes HOST:PORT, as in {DEFAULT_BIND}.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise Refused(f"Cannot listen on {bind}: {error.strerror}.") from None
    # gunicorn sets this too late for a connection that was waiting for it, on which every
    # answer's body would then wait 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    if settings.PUBLIC_URL.hostname:
        return str(settings.PUBLIC_URL.geturl()).rstrip("/")
    host, port = listener.getsockname()[:2]
    host = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}"


def serve(listener: socket.socket, on_start: Callable[[], None]) -> None:
    """Returns once asked to stop, with every child stopped."""
    connections.close_all()
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    commands = _commands(listener)
    children = {name: _start(command, listener) for name, command in commands.items()}
    try:
        on_start()
        while not stop.wait(1):
            for name, child in children.items():
                if child.poll() is not None:
                    logger.warning(
                        "The %s stopped (%s). Starting it again.", name, child.returncode
                    )
                    children[name] = _start(commands[name], listener)
    finally:
        _stop(list(children.values()))


def _commands(listener: socket.socket) -> dict[str, list[str]]:
    celery = ["celery", "--quiet", "--app=config"]
    worker = [*celery, "worker", "--pool=solo", "--without-gossip", "--without-mingle"]
    return {
        "web server": [
            "gunicorn",
            "config.wsgi",
            f"--bind=fd://{listener.fileno()}",
            f"--workers={min(os.cpu_count() or 1, 8)}",
            f"--threads={THREADS[connection.vendor]}",
            "--preload",
            "--graceful-timeout=5",
            "--no-control-socket",
            "--log-level=warning",
        ],
        "scores worker": [*worker, f"--queues={settings.SCORES_QUEUE}"],
        "jobs worker": [*worker, f"--queues={settings.JOBS_QUEUE}"],
        "studies worker": [*worker, f"--queues={settings.STUDIES_QUEUE}"],
        "scheduler": [*celery, "beat"],
    }


def _start(command: list[str], listener: socket.socket) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, *QUIET_ABOUT_ROOT, "-m", "operations.child", *command],
        cwd=settings.BASE_DIR,
        env={
            **os.environ,
            "FOREWARN_HOME": str(settings.HOME.path),
            "FOREWARN_URL": url_of(listener),
            "TMPDIR": str(settings.HOME.scratch),
            "CELERY_SKIP_CHECKS": "1",
        },
        stdin=subprocess.PIPE,
        stdout=sys.stderr,
        pass_fds=[listener.fileno()] if command[0] == "gunicorn" else [],
    )


def _stop(children: "list[subprocess.Popen[bytes]]") -> None:
    for child in children:
        child.terminate()
    for child in children:
        try:
            child.wait(SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            child.kill()  # whatever it was doing is still pending in the database
            child.wait()
