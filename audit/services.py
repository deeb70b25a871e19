"""Writing to the audit trail. Services call these inside the transaction that they describe."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Mapping
from typing import Any

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone
from filelock import FileLock

from audit import chain
from audit.models import About, Detail, Event, Verb
from core.permissions import Actor

# A job that touches more subjects than this is one event, with a digest of its rows.
BULK_FROM = 100
SEAL_BATCH = 1000

Values = Mapping[str, Any]


def record(
    actor: Actor, verb: Verb, about: About, subject: str = "", detail: Values | None = None
) -> None:
    record_each(actor, verb, about, {subject: detail or {}})


def signed(actor: Actor, verb: Verb, about: About, subject: str, detail: Values) -> Detail:
    """An event and its detail, not yet stored."""
    salt, content = secrets.token_hex(16), json.dumps(detail, cls=DjangoJSONEncoder)
    event = Event(
        at=timezone.now(),
        actor=actor.username,
        verb=verb,
        about=about,
        subject=subject,
        detail_digest=chain.digest(salt, content),
    )
    event.signature = chain.signature(chain.read_key(), event)
    return Detail(event=event, salt=salt, content=content)


def record_each(actor: Actor, verb: Verb, about: About, details: Mapping[str, Values]) -> None:
    """One event for each subject."""
    store([signed(actor, verb, about, subject, detail) for subject, detail in details.items()])


@transaction.atomic(savepoint=False)
def store(rows: list[Detail]) -> None:
    Event.objects.bulk_create(row.event for row in rows)
    Detail.objects.bulk_create(rows)
    # Sealing after the commit keeps writers from queueing for the chain. The sweep is its retry.
    transaction.on_commit(seal, robust=True)


def rows_digest(parts: Iterable[bytes]) -> str:
    """What a bulk job's event holds in place of its rows."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()


def seal() -> None:
    """Add every committed event to the chain."""
    unsealed = Event.objects.filter(position=None).order_by("pk")
    while unsealed.exists():
        with FileLock(settings.HOME.path / "audit.lock", poll_interval=0.005):
            with transaction.atomic():
                key, head = chain.read_key(), _head()
                for event in unsealed[:SEAL_BATCH]:
                    head = chain.extend(key, head, event)
                    unsealed.filter(pk=event.pk).update(position=head.position, link=head.link)
            # A lost head is not made anew from the database, which is what it vouches for.
            if chain.has_head():
                chain.write_head(head)


def _head() -> chain.Head:
    """The database's head may be ahead of the file's after a crash, and is never honestly behind.

    So the file wins otherwise, and a cut tail stays in the chain as a gap.
    """
    kept = chain.read_head()
    ahead = Event.objects.filter(position__gt=kept.position).order_by("-position").first()
    return chain.Head(ahead.position or 0, ahead.link or "") if ahead else kept
