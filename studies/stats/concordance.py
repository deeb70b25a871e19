"""Harrell's C for intervals with late entry, with an error that allows for repeated subjects.

Each event is compared with the rows at risk on its day that have no event on that day.
"""

from dataclasses import dataclass
from math import isqrt
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scoring.engine.calendar import Integers
from studies.stats.errors import TooFewEvents
from studies.stats.newton import Floats
from studies.stats.spells import Spells, numbered

_LARGEST_TABLE = 2_000_000


@dataclass(frozen=True)
class Concordance:
    value: float
    influence: Floats  # of each subject on the value: the infinitesimal jackknife

    @property
    def error(self) -> float:
        return float(np.linalg.norm(self.influence))

    def __sub__(self, other: Self) -> Self:
        """The paired difference between two scores of the same rows."""
        return type(self)(self.value - other.value, self.influence - other.influence)


def concordance(spells: Spells, score: NDArray[np.number]) -> Concordance:
    """A higher score predicts an event. Raises `TooFewEvents` if no pair can be compared."""
    pairs = _pairs(spells)
    total = int(pairs.sum())
    if not total:
        raise TooFewEvents
    net = _net_agreement(spells, numbered(score))
    somers_d = int(net.sum()) / total
    influence = np.bincount(spells.cluster, net - somers_d * pairs) / total
    return Concordance((1 + somers_d) / 2, influence)


def _pairs(spells: Spells) -> Integers:
    """How many pairs each row is in."""
    return _sum_over_pairs(spells, np.zeros(len(spells), np.int64), signed=False)


def _net_agreement(spells: Spells, rank: Integers) -> Integers:
    """Each row's concordant pairs less its discordant ones."""
    ranks = int(rank.max()) + 1
    days = min(int(spells.event.sum()), int(spells.stop.max()))
    if ranks * days <= _LARGEST_TABLE or ranks < 4:
        return _sum_over_pairs(spells, rank, signed=True)
    # Too many scores for one table: compare between groups of them, and then within each.
    group, within = np.divmod(rank, isqrt(ranks))
    net = _net_agreement(spells, group)
    for rows in np.split(np.argsort(group), np.cumsum(np.bincount(group))[:-1]):
        net[rows] += _net_agreement(spells.take(rows), within[rows])
    return net


def _sum_over_pairs(spells: Spells, rank: Integers, *, signed: bool) -> Integers:
    """Counts rows by day and rank. If `signed`, a pair counts 1, 0 or -1 by its ranks' order."""
    first, end, days = spells.on_event_days()
    event, ranks = spells.event, int(rank.max(initial=0)) + 1
    end = end - event  # on the day of its event, a row is nobody's control

    def tally(day: Integers, of_rank: Integers) -> Integers:
        return np.bincount(day * ranks + of_rank, minlength=(days + 1) * ranks).reshape(-1, ranks)

    controls = np.cumsum(tally(first, rank) - tally(end, rank), axis=0)
    earlier_events = np.cumsum(tally(end[event] + 1, rank[event]), axis=0)
    if signed:
        controls, earlier_events = _below_less_above(controls), -_below_less_above(earlier_events)
    sums: Integers = earlier_events[end, rank] - earlier_events[first, rank]
    sums[event] += controls[end[event], rank[event]]
    return sums


def _below_less_above(counts: Integers) -> Integers:
    up_to = np.cumsum(counts, axis=1)
    return 2 * up_to - counts - up_to[:, -1:]
