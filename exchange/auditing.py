"""What an import, or its undoing, leaves in the audit trail about the records that it changes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from audit import services as audit
from audit.models import About, Verb
from core.permissions import Actor
from exchange.changes import Change, Row
from exchange.kinds import RecordKind
from exchange.models import Import
from scoring import subjects
from scoring.engine.card import Kind

# An event with this in its detail is an import's, and not a person's work on a record.
IMPORT = "import"


def source(record: Import, *, undoing: bool = False) -> audit.Values:
    return {"file": record.file_name, IMPORT: record.pk, **({"undone": True} if undoing else {})}


def record_changes(
    actor: Actor, kind: RecordKind, changes: Sequence[Change], source: audit.Values
) -> None:
    audit.record_batch(
        actor,
        kind.changed,
        kind.about,
        size=len(changes),
        details=lambda: ((change.key[0], change.for_the_trail) for change in changes),
        common=source,
    )


def record_complaints(
    actor: Actor,
    complaints: Sequence[Change],
    respondents: Sequence[Change],
    moved: Mapping[Row, str],
    source: audit.Values,
) -> None:
    """`moved` has "added" or "removed" for a stored complaint's reference and a practitioner."""
    changes: dict[str, dict[str, Any]] = defaultdict(dict)
    singly: dict[Verb, list[tuple[str, audit.Values]]] = defaultdict(list)
    for change in complaints:
        (reference,), changed = change.key, change.for_the_trail
        if restricted := changed.pop("restricted", None):
            singly[Verb.ACCESS_CHANGED].append((reference, {**source, "restricted": restricted}))
        if changed:
            changes[reference] |= changed

    named = [pk for _, pk in [*moved, *(change.key for change in respondents)] if pk]
    numbers = defaultdict(lambda: "unidentified", subjects.keys(Kind.PRACTITIONER, named))
    for (reference, pk), how in moved.items():
        changes[reference][f"practitioner {numbers[pk]}"] = how
    for change in respondents:
        (reference, pk), changed = change.key, change.for_the_trail
        if ground := changed.pop("excluded", None):
            verb = Verb.COMPLAINT_EXCLUDED if ground["to"] else Verb.COMPLAINT_RESTORED
            detail = {**source, "practitioner": numbers[pk], "excluded": ground}
            singly[verb].append((reference, detail))
        if changed:
            changes[reference][f"practitioner {numbers[pk]}"] = changed

    about, verb = About.COMPLAINT, Verb.COMPLAINT_CHANGED
    audit.record_batch(actor, verb, about, size=len(changes), details=changes.items, common=source)
    # These move a complaint in or out of a score or of sight, so each has an event however many.
    for verb, details in singly.items():
        audit.record_each(actor, verb, about, details)
