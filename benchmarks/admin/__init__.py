"""The peer for pages: Django's admin on the same tables, with the same columns."""

import socket
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(agency):
    """Gives the address."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        command = [sys.executable, "-m", "gunicorn", "config.wsgi", "--threads=4"]
        options = [f"--bind=fd://{listener.fileno()}", "--no-control-socket", "--log-level=error"]
        env = agency.env | {"DJANGO_SETTINGS_MODULE": f"{__name__}.settings"}
        with subprocess.Popen(command + options, env=env, pass_fds=[listener.fileno()]) as server:
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                server.terminate()
