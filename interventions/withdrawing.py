"""Takes back what an undone import did to flags. Nobody has claimed or decided these since."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from audit import services as audit
from audit.models import About, Verb
from core import bulk
from core.permissions import Actor
from interventions.models import Flag, Ground
from interventions.models.flags import Evidence
from interventions.planning import Situation, in_reach_from, would_open
from scoring import subjects
from scoring.calculation import calculate
from scoring.engine.card import Kind
from scoring.models import Cause
from scoring.rescoring import Rescorer

# All that a rescore can change in an open flag.
MOVED_BY_A_RESCORE = [
    *("tier", "held_because", "backlog", "priority", "deferred_until"),
    *(field.name for field in Evidence._meta.fields),
]


def states(flags: QuerySet[Flag]) -> dict[int, dict[str, Any]]:
    rows = bulk.read(flags, ["id", *MOVED_BY_A_RESCORE])
    return {pk: dict(zip(MOVED_BY_A_RESCORE, values, strict=True)) for pk, *values in rows}


def put_back(
    actor: Actor, kind: Kind, earlier: Mapping[int, dict[str, Any]], source: audit.Values
) -> None:
    """To their `states` before the import. The rescore that follows does the rest."""
    now = states(Flag.objects.open().filter(pk__among=earlier.keys()))
    # No rescore sets a deferral, so one that is there is a person's.
    back = {
        pk: earlier[pk]
        | {"deferred_until": state["deferred_until"] or earlier[pk]["deferred_until"]}
        for pk, state in now.items()
    }
    moved = Flag.objects.filter(pk__among=[pk for pk in now if now[pk] != back[pk]])
    rows = [
        (*(back[pk][name] for name in MOVED_BY_A_RESCORE), revision + 1, pk)
        for pk, revision in bulk.read(moved, ["id", "revision"])
    ]
    bulk.update(Flag, [*MOVED_BY_A_RESCORE, "revision"], rows)
    _audit(actor, Verb.FLAG_UPDATED, kind, moved, source)


def reconsider(actor: Actor, kind: Kind, flags: QuerySet[Flag], source: audit.Values) -> int:
    """Of flags opened since the import, withdraws those that the records no longer call for.

    The others keep their place, in the queue that they would have opened in.
    """
    withdrawn = 0
    too_late = _opened_too_late(flags)
    for batch in bulk.chunks(bulk.read(flags, [kind, "id"]), subjects.BATCH_SIZE[kind]):
        flag_of = dict(batch)
        calculation = calculate(kind, flag_of.keys())
        afresh = replace(Situation.stored(calculation), open_flags={}, left_long_ago=too_late)
        tiers = would_open(calculation, afresh)
        groundless = [pk for subject, pk in flag_of.items() if subject not in tiers]
        withdrawn += withdraw(actor, kind, groundless, source)
        if tiers:
            bulk.update(Flag, ["tier"], [(tier, flag_of[pk]) for pk, tier in tiers.items()])
            # At once, for their evidence may tell of a restricted case that nothing now hides.
            Rescorer().rescore(kind, sorted(tiers), Cause.IMPORT_UNDONE)
    return withdrawn


def _opened_too_late(flags: QuerySet[Flag]) -> set[int]:
    """A stay is judged as of the day that its flag opened, since waiting closes no flag."""
    stays = flags.values_list("episode", "episode__discharged", "opened_at__date")
    return {pk for pk, left, opened in stays if left and left < in_reach_from(opened)}


def withdraw(actor: Actor, kind: Kind, ids: Collection[int], source: audit.Values) -> int:
    flags = Flag.objects.filter(pk__among=ids)
    _audit(actor, Verb.FLAG_WITHDRAWN, kind, flags, source)
    bulk.delete(Ground.objects.filter(flag__among=ids))
    return bulk.delete(flags)


def _audit(
    actor: Actor, verb: Verb, kind: Kind, flags: QuerySet[Flag], source: audit.Values
) -> None:
    rows = bulk.read(flags.order_by("pk"), [f"{kind}__{subjects.TABLES[kind].key}", "id", "tier"])
    details = [(key, {"flag": pk, "queue": tier}) for key, pk, tier in rows]
    audit.record_batch(
        actor, verb, About(kind), size=len(details), details=lambda: details, common=source
    )
