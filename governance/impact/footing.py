"""What the flag rule would do with a subject, for each tier that they might be given."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from django.utils import timezone

from core import bulk
from episodes.models import Episode
from interventions.models import Flag, Intervention
from interventions.planning import MERGED, PATIENT_DIED, Plan, in_reach_from, last_decisions
from interventions.rule import Standing, queue_for
from scoring.engine.card import Kind
from scoring.engine.practitioners import PractitionerTimeline
from scoring.engine.tiers import BY_RANK, rank
from scoring.engine.timeline import Timeline


class Footing(NamedTuple):
    """Each tuple has an entry for each rank of tier."""

    open_in: str | None
    is_held: bool
    queues: tuple[str | None, ...]
    holds_flag: tuple[bool, ...]
    holds_interventions: tuple[int, ...]


def footings(kind: Kind, timeline: Timeline, died: set[int], merged: set[int]) -> list[Footing]:
    """One for each row, from the open flags, decisions and interventions as they stand."""
    ids = timeline.ids.tolist()
    flags = Flag.objects.open().filter((f"{kind}__among", ids))
    open_flags = {
        pk: (tier, bool(held))
        for pk, tier, held in bulk.read(flags, [kind, "tier", "held_because"])
    }
    decisions = last_decisions(kind, ids)
    bars = dict.fromkeys(died, PATIENT_DIED) | dict.fromkeys(merged, MERGED)
    shut = {*bars, *(_left_long_ago(ids) if kind is Kind.EPISODE else ())}
    under_way = _under_way() if kind is Kind.PRACTITIONER else {}

    def complaints(row: int) -> frozenset[int]:
        if isinstance(timeline, PractitionerTimeline):
            return timeline.complaint_ids(row)
        return frozenset()

    return [
        _footing(
            open_flags.get(pk, (None, False)),
            # Left out where there is no decision to compare them with, so that most are alike.
            (decisions[pk], complaints(row)) if pk in decisions else (None, frozenset()),
            bars.get(pk, ""),
            pk not in shut,
            under_way.get(pk, ()),
        )
        for row, pk in enumerate(ids)
    ]


@lru_cache(maxsize=256)
def _footing(
    flag: tuple[str | None, bool],
    history: tuple[Standing | None, frozenset[int]],
    bar: str,
    may_open: bool,
    resting_on: tuple[str, ...],
) -> Footing:
    (open_in, is_held), (decided, complaints) = flag, history
    queues = tuple(
        queue_for(Standing(tier, complaints), open_in=open_in, decided=decided, may_open=may_open)
        for tier in BY_RANK
    )
    return Footing(
        open_in,
        is_held,
        queues,
        tuple(_is_held(queue, tier, bar) for queue, tier in zip(queues, BY_RANK, strict=True)),
        tuple(sum(rank(tier) < rank(each) for each in resting_on) for tier in BY_RANK),
    )


@lru_cache
def _is_held(queue: str | None, tier: str, bar: str) -> bool:
    return queue is not None and Plan(0, None, Flag(tier=queue, score_tier=tier), bar).held


def _left_long_ago(ids: list[int]) -> list[int]:
    since = in_reach_from(timezone.localdate())
    stays = Episode.objects.filter(pk__among=ids, discharged__lt=since)
    return list(stays.values_list("pk", flat=True))


def _under_way() -> dict[int, tuple[str, ...]]:
    """For each practitioner, the tier that each of their live interventions rests on."""
    found: dict[int, tuple[str, ...]] = defaultdict(tuple)
    live = Intervention.objects.live().filter(episode=None)
    for pk, tier in bulk.read(live, ["practitioner", "score_tier"]):
        found[pk] += (tier,)
    return found
