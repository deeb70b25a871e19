"""Keeps the list of subjects who may cross, in the same transaction as their scores."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from core import bulk
from scoring.calculation import Calculation, Row
from scoring.engine.calendar import Integers, Mask
from scoring.engine.gaps import Lack, gaps
from scoring.models import Crossing, Version

FIELDS = ["version", "pattern", "rank", "lacks_input", "lacks_figure", "discharged"]


class Changes(NamedTuple):
    """What would bring the list up to date. Each row starts with its subject's id."""

    to_remove: dict[int, Row]  # by id
    to_add: list[Row]

    @property
    def subject_ids(self) -> set[int]:
        return {row[0] for row in [*self.to_remove.values(), *self.to_add]}


def changes(calculation: Calculation, pattern_ids: Integers) -> Changes:
    kind = calculation.kind
    listed = Crossing.objects.filter(
        (f"{kind}__id__among", calculation.wanted), (f"{kind}__isnull", False)
    )
    before = {row[0]: row[1:] for row in bulk.read(listed, ["id", kind, *FIELDS])}
    after = set(_rows(calculation, pattern_ids))
    kept = {row: pk for pk, row in before.items() if row in after}
    to_remove = {pk: row for pk, row in before.items() if kept.get(row) != pk}
    return Changes(to_remove, sorted(after - kept.keys()))


def store(calculation: Calculation, pattern_ids: Integers) -> None:
    to_remove, to_add = changes(calculation, pattern_ids)
    Crossing.objects.filter(pk__among=list(to_remove)).delete()
    bulk.insert(Crossing, [calculation.kind, *FIELDS], to_add)


def _rows(calculation: Calculation, pattern_ids: Integers) -> Iterator[Row]:
    discharges = calculation.timeline.records.get("discharged")
    for version, led in calculation.leads.items():
        ranks = calculation.scores[version].may_reach * led
        if not ranks.any():
            continue
        lacks = _lacks(calculation, version)
        for row in np.flatnonzero(ranks[calculation.pattern_of]).tolist():
            pattern = calculation.pattern_of[row]
            yield (
                calculation.ids[row],
                version.pk,
                int(pattern_ids[row]),
                int(ranks[pattern]),
                bool(lacks[Lack.INPUT][pattern]),
                bool(lacks[Lack.FIGURE][pattern]),
                (discharges and discharges[row]) or date.max.isoformat(),
            )


def _lacks(calculation: Calculation, version: Version) -> dict[Lack, Mask]:
    card, patterns = version.card, calculation.patterns
    lacks = {lack: np.zeros(len(patterns), bool) for lack in Lack}
    for factor, points in zip(card.factors, calculation.scores[version].factors, strict=True):
        for gap, rows in gaps(card, factor, points, patterns).items():
            lacks[gap.lack] |= rows
    return lacks
