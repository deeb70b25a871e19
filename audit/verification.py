"""Checks that the trail is as it was written."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Count, Min, Q
from django.utils import timezone

from audit import chain
from audit.models import BulkRow, Detail, Event
from audit.services import kept_digest

# An event is unsealed for a moment after its commit, and until the next sweep after a crash.
SEALING_GRACE = timedelta(minutes=1)


def problems() -> Iterator[str]:
    # Read first: the head only moves on, so every event up to it must be in what follows.
    key, kept = chain.read_key(), chain.read_head()
    if kept is None:
        yield "The audit chain's head in the home is lost or damaged, so a cut end would not show."
        kept = chain.Head()
    events = Event.objects.select_related("detail")
    previous = chain.Head()
    for event in events.exclude(position=None).order_by("position").iterator():
        head = chain.Head(event.position or 0, event.link or "")
        yield from _content_problems(key, event)
        if head.position != previous.position + 1:
            yield f"{_events(previous.position + 1, head.position - 1)} removed."
        elif head != chain.extend(key, previous, event):
            yield f"Audit event {event.pk} does not follow from the one before it."
        if head.position == kept.position and head != kept:
            yield f"Audit event {event.pk} is not the one that was sealed in its place."
        previous = head
    if previous.position < kept.position:
        yield f"{_events(previous.position + 1, kept.position)} cut from the end."
    for event in events.filter(position=None).iterator():
        yield from _content_problems(key, event)
        if event.at < timezone.now() - SEALING_GRACE:
            yield f"Audit event {event.pk} was never sealed."
    copies = Event.objects.values("signature").annotate(n=Count("pk"), first=Min("pk"))
    for copied in copies.filter(n__gt=1):
        yield f"Audit event {copied['first']} was copied."
    yield from _bulk_problems()


def _bulk_problems() -> Iterator[str]:
    in_bulk = Q(event__in=Event.objects.filter(subject="")) | Q(
        event__in=BulkRow.objects.values("event")
    )
    for detail in Detail.objects.filter(in_bulk).order_by("pk"):
        values, rows = detail.values, BulkRow.objects.filter(event=detail.pk).order_by("pk")
        expected = values.get("digest") if values.get("rows_kept") else kept_digest([])
        if kept_digest(rows.values_list("subject", "content").iterator()) != expected:
            yield f"The rows kept with audit event {detail.pk} were edited or removed."


def _content_problems(key: bytes, event: Event) -> Iterator[str]:
    if event.signature != chain.signature(key, event):
        yield f"Audit event {event.pk} was edited or forged."
    elif not hasattr(event, "detail"):
        yield f"The detail of audit event {event.pk} was removed."
    elif event.detail_digest != chain.digest(event.detail.salt, event.detail.content):
        yield f"The detail of audit event {event.pk} was edited."


def _events(first: int, last: int) -> str:
    if first == last:
        return f"The audit event at position {first} was"
    return f"The audit events at positions {first} to {last} were"
