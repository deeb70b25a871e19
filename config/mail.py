"""The mail server, from `EMAIL_URL` and `FOREWARN_FROM_EMAIL`."""

from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parseaddr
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
