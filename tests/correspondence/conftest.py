import socket
from dataclasses import replace
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from config import mail


class Mailbox:
    """`answer` is what the server says to a message. With None, it keeps it and hangs up."""

    def __init__(self):
        self.messages, self.recipients, self.answer = [], [], "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.answer in {"250 OK", None}:
            self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
            self.recipients += envelope.rcpt_tos
        if self.answer is None:
            server.transport.close()
        return self.answer or "250 OK"


@pytest.fixture(autouse=True)
def no_mail_server(settings):
    settings.MAIL_SERVER = None


def use_port(settings, port):
    server = mail.server(f"smtp://127.0.0.1:{port}", "Commission <office@example.org>")
    settings.MAIL_SERVER = replace(server, timeout=2)


@pytest.fixture
def smtp(settings, no_mail_server):
    """A real mail server on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    controller = Controller(Mailbox(), hostname="127.0.0.1", port=port)
    controller.start()
    use_port(settings, port)
    yield controller.handler
    controller.stop()


@pytest.fixture
def silent_smtp(settings, no_mail_server):
    """A server that takes the connection and never speaks."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        use_port(settings, listener.getsockname()[1])
        settings.MAIL_SERVER = replace(settings.MAIL_SERVER, timeout=0.1)
        yield
