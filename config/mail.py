"""The mail server, from `EMAIL_URL` and `FOREWARN_FROM_EMAIL`, and the tasks that use it."""

from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parseaddr
from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


@dataclass(frozen=True)
class Server:
    scheme: str
    host: str
    port: int
    username: str
    password: str = field(repr=False)
    sender: str
    timeout: float = 20


def server(url: str, sender: str) -> Server | None:
    if not url:
        return None
    if "@" not in parseaddr(sender)[1] or not sender.isprintable():
        raise ImproperlyConfigured(
            "With EMAIL_URL, set FOREWARN_FROM_EMAIL to the address that email comes from."
        )
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in PORTS and parts.hostname:
            port = parts.port or PORTS[parts.scheme]
            username, password = unquote(parts.username or ""), unquote(parts.password or "")
            return Server(parts.scheme, parts.hostname, port, username, password, sender)
    raise ImproperlyConfigured(
        "EMAIL_URL must be a whole address that starts with smtp+tls://, smtp+ssl:// or smtp://."
    )


def schedule(queue: str) -> dict[str, Any]:
    """A run that waited behind a long job is dropped, as the next one does its work."""
    seconds = {
        "complaints.letters.tasks.sweep": 60,
        "interventions.tasks.sweep": 60,
        "complaints.tasks.send_digests": 300,
    }
    return {
        task: {"task": task, "schedule": every, "options": {"queue": queue, "expires": every}}
        for task, every in seconds.items()
    }
