"""The chain's arithmetic, and the two things kept outside the database: its key and its head."""

import hashlib
import hmac
import json
import re
from datetime import UTC
from typing import NamedTuple

from django.conf import settings
from django.db import connection

from audit.models import Event
from core.errors import Refused

KEY_FILE = "audit-key"


class Head(NamedTuple):
    """The last sealed event."""

    position: int = 0
    link: str = ""


def read_key() -> bytes:
    if key := settings.HOME.read(KEY_FILE):
        return key.encode()
    raise Refused(f"There is no audit key in {settings.HOME.path}. Run `forewarn init`.")


def digest(salt: str, content: str) -> str:
    # The length marks where the salt ends, so that text cannot be moved from one to the other.
    return hashlib.sha256(f"{len(salt)}:{salt}{content}".encode()).hexdigest()


def signature(key: bytes, event: Event) -> str:
    moment = event.at.astimezone(UTC).isoformat()
    return _mac(
        key, moment, event.actor, event.verb, event.about, event.subject, event.detail_digest
    )


def extend(key: bytes, head: Head, event: Event) -> Head:
    position = head.position + 1
    return Head(position, _mac(key, head.link, position, event.pk, event.signature))


def read_head() -> Head | None:
    """None if the file is lost or damaged."""
    try:
        text = settings.HOME.read(_head_file())
    except UnicodeDecodeError:
        return None
    if found := re.fullmatch(r"(\d{1,18}) ([0-9a-f]{64})", text, re.ASCII):
        return Head(int(found[1]), found[2])
    return Head() if text == "0" else None


def write_head(head: Head) -> None:
    settings.HOME.write(_head_file(), f"{head.position} {head.link}")


def _head_file() -> str:
    # A home that moves from SQLite to PostgreSQL has two databases, and so two chains.
    return f"audit-head.{connection.vendor}"


def _mac(key: bytes, *parts: str | int) -> str:
    return hmac.digest(key, json.dumps(parts).encode(), "sha256").hex()
