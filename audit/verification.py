"""Checks that the trail is as it was written."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Count, Min
from django.utils import timezone

from audit import chain
from audit.models import Event

# An event is unsealed for a moment after its commit, and until the next sweep after a crash.
SEALING_GRACE = timedelta(minutes=1)


def problems() -> Iterator[str]:
    # Read first: the head only moves on, so every event up to it must be in what follows.
    key, kept = chain.read_key(), chain.read_head()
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
    if not chain.has_head():
        yield "The home has lost the audit chain's head, so a cut end would not show."
    for event in events.filter(position=None).iterator():
        yield from _content_problems(key, event)
        if event.at < timezone.now() - SEALING_GRACE:
            yield f"Audit event {event.pk} was never sealed."
    copies = Event.objects.values("signature").annotate(n=Count("pk"), first=Min("pk"))
    for copied in copies.filter(n__gt=1):
        yield f"Audit event {copied['first']} was copied."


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
