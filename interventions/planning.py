"""Works out, from a batch's scores, which flags must open or change. Writes nothing."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import repeat
from typing import Self

import numpy as np
from django.db.models import Exists, F, OuterRef

from episodes.models import Episode
from episodes.vocabulary import DEATH
from interventions.models.flags import EVIDENCE_FIELDS, Decision, Flag
from interventions.rule import Standing, queue_for
from scoring.calculation import Calculation, Result
from scoring.engine import tiers
from scoring.engine.calendar import Integers
from scoring.engine.card import Kind
from scoring.engine.practitioners import PractitionerTimeline
from scoring.models import Version

FOLLOW_UP_WINDOW = timedelta(days=30)
PATIENT_DIED = "The patient has died."
MERGED = "This record was merged into another, which is scored in its place."


@dataclass(frozen=True)
class Plan:
    subject_id: int
    before: Flag | None
    after: Flag
    bar: str  # why the flag is held whatever its score, if it is

    @property
    def held(self) -> bool:
        return bool(self.bar) or self.after.score_tier != self.after.tier

    @property
    def new_complaints(self) -> set[int]:
        return set(self.after.complaint_ids) - set(self.before.complaint_ids if self.before else ())

    @property
    def changes_anything(self) -> bool:
        return (
            self.before is None
            or self.held != bool(self.before.held_because)
            or self.bar != bar_in(self.before.held_because)
            or any(
                getattr(self.before, f) != getattr(self.after, f)
                for f in ["tier", *EVIDENCE_FIELDS]
            )
        )


def bar_in(held_because: str) -> str:
    return held_because if held_because in {PATIENT_DIED, MERGED} else ""


@dataclass(frozen=True)
class Situation:
    """What the rule needs beside the scores, for the subjects who have a tier or an open flag."""

    ids: list[int]
    open_flags: dict[int, Flag]
    decided: dict[int, Standing]
    died: set[int]
    left_long_ago: set[int]

    @classmethod
    def stored(cls, calculation: Calculation) -> Self:
        scores = calculation.scores
        in_tier = np.any([led & (scores[v].tier > 0) for v, led in calculation.leads.items()], 0)
        tiered = calculation.timeline.ids[in_tier[calculation.pattern_of]].tolist()
        open_flags = _open_flags(calculation)
        ids = sorted({*tiered, *open_flags})
        decided = last_decisions(calculation.kind, ids)
        return cls(ids, open_flags, decided, *_beyond_follow_up(calculation, ids))


def plan(calculation: Calculation, pattern_ids: Integers) -> Iterator[Plan]:
    plans = _plans(calculation, pattern_ids, Situation.stored(calculation))
    return (each for each in plans if each.changes_anything)


def would_open(calculation: Calculation, situation: Situation) -> dict[int, str]:
    """The queue of each subject who would get a flag, for scores that need not be stored."""
    plans = _plans(calculation, np.zeros(len(calculation.ids), np.int64), situation)
    return {each.subject_id: each.after.tier for each in plans if each.before is None}


def _plans(calculation: Calculation, pattern_ids: Integers, situation: Situation) -> Iterator[Plan]:
    """One for each subject who should have an open flag."""
    kind = calculation.kind
    bars = dict.fromkeys(situation.died, PATIENT_DIED)
    bars |= dict.fromkeys(calculation.merged_into, MERGED)

    for row, version, result in leading_results(calculation, situation.ids):
        pk = calculation.ids[row]
        before = situation.open_flags.get(pk)
        now = Standing(result[2] if result else tiers.NO_TIER, _complaints(calculation, row))
        tier = queue_for(
            now,
            open_in=before.tier if before else None,
            decided=situation.decided.get(pk),
            may_open=pk not in bars and pk not in situation.left_long_ago,
        )
        if tier:
            after = copy(before) if before else Flag(**{f"{kind}_id": pk})
            after.tier, after.version, after.pattern_id = tier, version, int(pattern_ids[row])
            after.score, after.score_max = result[:2] if result else (None, None)
            after.score_tier, after.complaint_ids = now.tier, sorted(now.complaints)
            yield Plan(pk, before, after, bars.get(pk, ""))


def leading_results(
    calculation: Calculation, ids: list[int]
) -> Iterator[tuple[int, Version, Result | None]]:
    """For each of these subjects: their row, their leading version, and what it gives."""
    all_rows = np.searchsorted(calculation.timeline.ids, ids)
    for version, led in calculation.leads.items():
        rows = all_rows[led[calculation.pattern_of[all_rows]]]
        results = calculation.results(version, calculation.pattern_of[rows])
        yield from zip(rows.tolist(), repeat(version), results, strict=False)


def _complaints(calculation: Calculation, row: int) -> frozenset[int]:
    timeline = calculation.timeline
    return (
        timeline.complaint_ids(row) if isinstance(timeline, PractitionerTimeline) else frozenset()
    )


def _open_flags(calculation: Calculation) -> dict[int, Flag]:
    kind = calculation.kind
    flags = Flag.objects.open().filter((f"{kind}__id__among", calculation.wanted))
    return {flag.subject_id: flag for flag in flags}


def last_decisions(kind: Kind, ids: list[int]) -> dict[int, Standing]:
    decisions = Decision.objects.filter((f"flag__{kind}__id__among", ids)).order_by("id")
    found = decisions.annotate(subject_id=F(f"flag__{kind}"))
    return {decision.subject_id: decision.standing for decision in found}


def _beyond_follow_up(calculation: Calculation, ids: list[int]) -> tuple[set[int], set[int]]:
    """The episodes whose patient has died, and those that ended too long ago."""
    if calculation.kind is not Kind.EPISODE:
        return set(), set()
    ends = zip(calculation.ids, calculation.timeline.records["discharged"], strict=True)
    return patient_died(ids), {pk for pk, day in ends if out_of_reach(day, calculation.on)}


def out_of_reach(discharged: str | None, today: date) -> bool:
    return discharged is not None and date.fromisoformat(discharged) < in_reach_from(today)


def in_reach_from(today: date) -> date:
    """The earliest discharge that is still followed up."""
    return today - FOLLOW_UP_WINDOW


def death_of(patient_field: str) -> Exists:
    """In any stay."""
    return Exists(Episode.objects.filter(patient_id=OuterRef(patient_field), destination=DEATH))


def patient_died(episode_ids: list[int]) -> set[int]:
    died = Episode.objects.filter(death_of("patient_id"), pk__among=episode_ids)
    return set(died.values_list("pk", flat=True))
