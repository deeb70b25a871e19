"""Who did what to a card, when and why, as the audit trail has it."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime
from typing import Any, NamedTuple

from django.utils.formats import date_format

from audit.models import About, Detail, Verb
from core.permissions import Actor
from governance.models import Proposal, Stage
from governance.selectors import versions_of

_VERBS = [Verb.DRAFT_SAVED, Verb.PROPOSAL_MOVED, Verb.VERSION_ACTIVATED, Verb.VERSION_ROLLED_BACK]
_MOVED_TO = {
    Stage.DRAFT.value: "Sent back",
    Stage.SUBMITTED.value: "Submitted",
    Stage.APPROVED.value: "Approved",
    Stage.DISCARDED.value: "Discarded",
}


class Happening(NamedTuple):
    at: datetime
    by: str
    what: str
    version: int | None
    why: str


def card_history(actor: Actor, slug: str) -> list[Happening]:
    """Latest first, and only of the versions that the person may see."""
    versions = versions_of(actor, slug)
    numbers = dict(versions.exclude(proposal=None).values_list("proposal", "number"))
    return list(_happenings(slug, numbers))


def draft_history(proposal: Proposal) -> list[Happening]:
    number = proposal.version.number if proposal.version else None
    return [
        each for each in _happenings(proposal.slug, {proposal.pk: number}) if each.version == number
    ]


def _happenings(slug: str, numbers: Mapping[int, int | None]) -> Iterator[Happening]:
    details = Detail.objects.filter(
        event__subject=slug, event__about=About.SCORECARD, event__verb__in=_VERBS
    )
    for detail in details.select_related("event").order_by("-pk"):
        event, values = detail.event, detail.values
        if "proposal" in values and values["proposal"] not in numbers:
            continue
        number = numbers[values["proposal"]] if "proposal" in values else values.get("version")
        if what := _what(event.verb, values):
            yield Happening(event.at, event.actor, what, number, values.get("reason", ""))


def _what(verb: str, values: Mapping[str, Any]) -> str:
    """Blank for a start, which the activation's own event tells of."""
    if verb == Verb.VERSION_ACTIVATED:
        return "Activated"
    if verb == Verb.VERSION_ROLLED_BACK:
        return "Restored by a rollback"
    if verb == Verb.DRAFT_SAVED:
        return "Drafted" if "based_on" in values else "Edited"
    stage = values.get("stage", {"from": Stage.SCHEDULED, "to": Stage.SCHEDULED})
    if stage["to"] == Stage.SCHEDULED:
        day = values.get("starts_on", {}).get("to")
        return f"Scheduled for {date_format(date.fromisoformat(day))}" if day else ""
    if stage == {"from": Stage.SCHEDULED, "to": Stage.APPROVED}:
        return "Unscheduled"
    return _MOVED_TO.get(stage["to"], "")
