"""Counts of subjects who are alike in all that a threshold can see, so that moving one is cheap."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scoring.engine.calendar import Integers, Mask
from scoring.engine.card import Card
from scoring.engine.columns import Column, Facts
from scoring.engine.points import ranks_reached

# A subject's place under both sets of rules. `before` is the rank of their tier now. `settled` is
# the rank afterwards, unless the draft's thresholds decide that from `profession` and `score`.
PLACE = ["profession", "score", "settled", "before"]
UNSETTLED = -1

Counts = Counter[tuple[Any, ...]]


def numbers(column: Column) -> Integers:
    values: Integers = np.array([value or 0 for value in column.values], np.int64)[column.codes]
    return values


def ranks_after(card: Card, places: Facts) -> Integers:
    score, settled = (numbers(places.columns[name]) for name in ["score", "settled"])
    return np.where(settled == UNSETTLED, ranks_reached(card, places, score), settled)


@dataclass(frozen=True)
class Cells:
    facts: Facts
    sizes: Integers

    def count(self, card: Card, by: str) -> Counts:
        """How many have each (value of `by`, rank before, rank after), at the card's thresholds."""
        columns = self.facts.columns
        after = Column.of_array(ranks_after(card, self.facts))
        keys = Facts({by: columns[by], "before": columns["before"], "after": after})
        return _counted(keys, self.sizes)


@dataclass
class Tally:
    """Gathers cells batch by batch, by place and one more column."""

    by: str
    counts: Counts = field(default_factory=Counter)

    @property
    def names(self) -> Sequence[str]:
        return list(dict.fromkeys([*PLACE, self.by]))

    def add(self, places: Mapping[str, Column], values: Column, counted: Mask) -> None:
        rows, columns = np.flatnonzero(counted), {**places, self.by: values}
        self.counts.update(_counted(Facts({n: columns[n].take(rows) for n in self.names})))

    def cells(self) -> Cells:
        columns = {n: Column.of([key[i] for key in self.counts]) for i, n in enumerate(self.names)}
        return Cells(Facts(columns), np.array(list(self.counts.values()), np.int64))


def _counted(facts: Facts, weights: Integers | None = None) -> Counts:
    patterns, pattern_of = facts.patterns()
    sizes = np.bincount(pattern_of, weights).astype(np.int64).tolist()
    return Counter(dict(zip(patterns.rows(), sizes, strict=True)))
