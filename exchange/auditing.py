"""What an import leaves in the audit trail about the stored records that it changes."""

from collections import defaultdict
from typing import Any

from audit import services as audit
from audit.models import About, Verb
from core.permissions import Actor
from exchange.merging import Differences
from scoring import subjects
from scoring.engine.card import Kind

CHANGED = {About.PRACTITIONER: Verb.PRACTITIONER_CHANGED, About.EPISODE: Verb.EPISODE_CHANGED}


def record_changes(
    actor: Actor, about: About, differences: list[Differences], file_name: str
) -> None:
    source = {"file": file_name}
    if about is About.COMPLAINT:
        complaints, respondents = differences
        _record_complaints(actor, complaints, respondents, source)
        return
    (rows,) = differences
    audit.record_batch(
        actor,
        CHANGED[about],
        about,
        size=len(rows.changed),
        details=lambda: ((key[0], rows.overwritten(key)) for key in rows.changed),
        common=source,
    )


def _record_complaints(
    actor: Actor, complaints: Differences, respondents: Differences, source: audit.Values
) -> None:
    changes: dict[str, dict[str, Any]] = defaultdict(dict)
    restrictions, exclusions = [], []
    for key in complaints.changed:
        changed = complaints.overwritten(key)
        if restricted := changed.pop("restricted", None):
            restrictions.append((key[0], {**source, "restricted": restricted}))
        if changed:
            changes[key[0]] |= changed

    added = [key for key in respondents.new if key[:1] not in complaints.new]
    named = [pk for _, pk in [*added, *respondents.changed] if pk]
    numbers = defaultdict(lambda: "unidentified", subjects.keys(Kind.PRACTITIONER, named))
    for reference, pk in added:
        changes[reference][f"practitioner {numbers[pk]}"] = "added"
    for reference, pk in respondents.changed:
        changed = respondents.overwritten((reference, pk))
        if ground := changed.pop("excluded", None):
            exclusion = {**source, "practitioner": numbers[pk], "excluded": ground}
            exclusions.append((reference, exclusion))
        if changed:
            changes[reference][f"practitioner {numbers[pk]}"] = changed

    about, verb = About.COMPLAINT, Verb.COMPLAINT_CHANGED
    audit.record_batch(actor, verb, about, size=len(changes), details=changes.items, common=source)
    # These take a complaint out of a score or out of sight, so each has an event however many.
    audit.record_each(actor, Verb.COMPLAINT_EXCLUDED, about, exclusions)
    audit.record_each(actor, Verb.ACCESS_CHANGED, about, restrictions)
