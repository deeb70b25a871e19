"""Intervals at risk, and the sparse tables into which they collapse."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from scoring.engine.calendar import Integers, Mask
from studies.stats.newton import Floats


@dataclass(frozen=True)
class Spells:
    """Intervals `(start, stop]` in whole days from 0. An event falls on `stop`."""

    subject: Integers
    start: Integers
    stop: Integers
    event: Mask

    def __post_init__(self) -> None:
        if (self.start < 0).any() or (self.stop <= self.start).any():
            raise ValueError("An interval must start on day 0 or later, and last at least a day.")

    def __len__(self) -> int:
        return len(self.subject)

    def take(self, rows: Mask | Integers) -> Self:
        return type(self)(self.subject[rows], self.start[rows], self.stop[rows], self.event[rows])

    @cached_property
    def cluster(self) -> Integers:
        return numbered(self.subject)

    def on_event_days(self) -> tuple[Integers, Integers, int]:
        """Counting only days with an event: each row is at risk on days `first` to `end - 1`."""
        happens = np.bincount(self.stop[self.event], minlength=self.stop.max(initial=0) + 1) > 0
        passed = np.cumsum(happens, dtype=np.int64)
        return passed[self.start], passed[self.stop], int(passed[-1])


def numbered(values: NDArray[np.number]) -> Integers:
    """Each value's place among the distinct ones, in order."""
    steps = np.diff(values, prepend=values[:1])
    if (steps >= 0).all():  # as subjects are, which spares a sort
        return np.cumsum(steps > 0, dtype=np.int64)
    places: Integers = np.unique(values, return_inverse=True)[1]
    return places


def table(
    shape: tuple[int, int], *entries: tuple[Integers, Integers, Floats | float]
) -> sparse.csr_array:
    """Sums the weights that fall in each cell. An entry is (rows, columns, weights)."""
    rows, columns, weights = zip(*(np.broadcast_arrays(*entry) for entry in entries), strict=True)
    cells = (np.concatenate(rows, dtype=np.int32), np.concatenate(columns, dtype=np.int32))
    return sparse.csr_array((np.concatenate(weights, dtype=np.float64), cells), shape=shape)
