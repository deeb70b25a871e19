import socket
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from config import mail
from tests.config.support import mail_server


@pytest.fixture(autouse=True)
def no_mail_server(settings):
    settings.MAIL_SERVER = None


def use_port(settings, port):
    server = mail.server(f"smtp://127.0.0.1:{port}", "Commission <office@example.org>")
    settings.MAIL_SERVER = replace(server, timeout=2)


@pytest.fixture
def smtp(settings, no_mail_server):
    with mail_server() as mailbox:
        use_port(settings, urlsplit(mailbox.url).port)
        yield mailbox


@pytest.fixture
def silent_smtp(settings, no_mail_server):
    """A server that takes the connection and never speaks."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        use_port(settings, listener.getsockname()[1])
        settings.MAIL_SERVER = replace(settings.MAIL_SERVER, timeout=0.1)
        yield
