"""Writing to the audit trail. Services call these inside the transaction that they describe."""

import hashlib
import secrets
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone
from filelock import FileLock

from audit import chain
from audit.models import About, BulkRow, Detail, Event, Verb
from core import bulk
from core.permissions import Actor

# A job that touches more subjects than this is one event, with a digest of its rows.
BULK_FROM = 100
SEAL_BATCH = 1000

Values = Mapping[str, Any]
Details = Iterable[tuple[str, Values]]  # each subject, and its values

_as_json = DjangoJSONEncoder().encode


def record(
    actor: Actor, verb: Verb, about: About, subject: str = "", detail: Values | None = None
) -> None:
    record_each(actor, verb, about, [(subject, detail or {})])


def signed(actor: Actor, verb: Verb, about: About, subject: str, detail: Values) -> Detail:
    """An event and its detail, not yet stored."""
    salt, content = secrets.token_hex(16), _as_json(detail)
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


def record_each(actor: Actor, verb: Verb, about: About, details: Details) -> None:
    """One event for each subject."""
    if rows := [signed(actor, verb, about, subject, detail) for subject, detail in details]:
        store(rows)


def record_batch(
    actor: Actor,
    verb: Verb,
    about: About,
    *,
    size: int,
    details: Callable[[], Details],
    common: Values | None = None,
    packed: Iterable[bytes] | None = None,
) -> None:
    """One event for each subject or, for many, one event with their details kept beside it.

    A job whose rows are kept for good anyway gives them `packed`, and only their digest is stored.
    """
    common = common or {}
    if size <= BULK_FROM:
        record_each(actor, verb, about, ((key, {**common, **own}) for key, own in details()))
    elif packed is not None:
        record(actor, verb, about, "", {**common, "rows": size, "digest": rows_digest(packed)})
    else:
        rows = [(subject, _as_json(detail)) for subject, detail in details()]
        summary = {**common, "rows": size, "rows_kept": True, "digest": kept_digest(rows)}
        store([whole := signed(actor, verb, about, "", summary)])
        bulk.insert(BulkRow, ["event", "subject", "content"], ((whole.pk, *row) for row in rows))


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


def kept_digest(rows: Iterable[tuple[str, str]]) -> str:
    """Of the subject and content of each row that is kept with an event."""
    return rows_digest(f"{len(s)}:{len(content)}:{s}{content}".encode() for s, content in rows)


def seal() -> None:
    """Add every committed event to the chain."""
    unsealed = Event.objects.filter(position=None).order_by("pk")
    while unsealed.exists():
        with FileLock(settings.HOME.path / "audit.lock", poll_interval=0.005):
            with transaction.atomic():
                key, kept = chain.read_key(), chain.read_head()
                head = _head(kept or chain.Head())
                for event in unsealed[:SEAL_BATCH]:
                    head = chain.extend(key, head, event)
                    unsealed.filter(pk=event.pk).update(position=head.position, link=head.link)
            # A lost head is not made anew from the database, which is what it vouches for.
            if kept is not None:
                chain.write_head(head)


def _head(kept: chain.Head) -> chain.Head:
    """The database's head may be ahead of the file's after a crash, and is never honestly behind.

    So the file wins otherwise, and a cut tail stays in the chain as a gap.
    """
    ahead = Event.objects.filter(position__gt=kept.position).order_by("-position").first()
    return chain.Head(ahead.position or 0, ahead.link or "") if ahead else kept
