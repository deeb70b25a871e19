"""Scores beside what followed them, in one form for every kind of row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from scoring.engine.calendar import Integers, Mask
from studies.cohorts.cohort import FOLLOW_UP_YEARS, Cohort, Rows, count_people
from studies.stats import censored, roc
from studies.stats.censored import Accuracy, FollowUp, Share
from studies.stats.concordance import concordance
from studies.stats.errors import TooFewEvents
from studies.stats.roc import Estimate
from studies.stats.spells import Spells

YEAR = 365
HORIZON = FOLLOW_UP_YEARS * YEAR
# Past the first, people are scored every other year, which still follows them all the time.
MANY_OCCASIONS, MOST_OCCASIONS = 500_000, 3_000_000


@dataclass(frozen=True)
class Sample:
    """An occasion is a day on which someone is scored and then followed to the horizon.

    Each complaint or stay is one. Periods begin when something happens, so to follow each would
    overstate the risk. Instead, everyone registered is scored on the same day each year.
    """

    cohort: Cohort
    row_scores: NDArray[Any]
    row: Integers  # of the cohort, for each occasion
    follow_up: FollowUp
    horizon: int

    @classmethod
    def of(cls, cohort: Cohort, scores: NDArray[Any]) -> Self:
        if cohort.rows is Rows.PERIODS:
            return cls(cohort, scores, *_yearly(cohort))
        # Two calendar years may hold a leap day, and all without an event were followed for both.
        horizon = HORIZON + 1 if cohort.rows is Rows.COMPLAINTS else 0
        days = np.where(cohort.event, cohort.stop - cohort.start, horizon)
        follow_up = FollowUp(cohort.subject, days, cohort.event)
        return cls(cohort, scores, np.arange(len(cohort)), follow_up, horizon)

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def scores(self) -> NDArray[Any]:
        return self.row_scores[self.row]

    @cached_property
    def pattern_of(self) -> Integers:
        return self.cohort.pattern_of[self.row]

    @cached_property
    def outcomes(self) -> Mask:
        return self.follow_up.seen & (self.follow_up.days <= self.horizon)

    @property
    def is_followed_in_full(self) -> bool:
        """Whether its risks are for as long as a card's are. A few days make no difference."""
        return self.cohort.rows is not Rows.PERIODS or self.horizon >= HORIZON - 7

    def people(self, occasions: Mask | slice = slice(None)) -> int:
        return count_people(self.follow_up.subject[occasions])

    def among(self, rows: Mask) -> Self:
        """Only these rows of the cohort, each followed as before."""
        kept = rows[self.row]
        return replace(
            self,
            cohort=self.cohort.take(rows),
            row_scores=self.row_scores[rows],
            row=(np.cumsum(rows) - 1)[self.row[kept]],
            follow_up=self.follow_up.take(kept),
        )

    def risk(self, occasions: Mask | None = None) -> Share | None:
        follow_up = self.follow_up if occasions is None else self.follow_up.take(occasions)
        return censored.risk(follow_up, self.horizon)

    def share(self, occasions: Mask) -> Share:
        """Of a sample that is not empty."""
        at_once = FollowUp(self.follow_up.subject, np.zeros(len(self), np.int64), occasions)
        return cast(Share, censored.risk(at_once, 0))

    def accuracy(self, at_least: float) -> Accuracy:
        return self.accuracy_of(self.scores >= at_least)

    def accuracy_of(self, flagged: Mask) -> Accuracy:
        return censored.accuracy(self.follow_up, flagged, self.horizon)

    def discrimination(self) -> Estimate | None:
        return discrimination(self.cohort, self.row_scores)


def discrimination(
    cohort: Cohort, scores: NDArray[Any], less: NDArray[Any] | None = None
) -> Estimate | None:
    """c, or with `less` its paired difference from that score's. None if no pair compares."""
    try:
        if cohort.rows is not Rows.PERIODS:
            if less is None:
                return roc.c_statistic(scores, cohort.event, cohort.subject)
            return roc.c_difference(scores, less, cohort.event, cohort.subject)
        spells = Spells(cohort.subject, cohort.start, cohort.stop, cohort.event)
        found = concordance(spells, scores)
        if less is not None:
            found -= concordance(spells, less)
    except TooFewEvents:
        return None
    return Estimate(found.value, found.error)


def _yearly(cohort: Cohort) -> tuple[Integers, FollowUp, int]:
    """Counted back from the last day that leaves time to follow them, which has most history."""
    start, stop, subject = cohort.start, cohort.stop, cohort.subject
    first, last = (int(start.min()), int(stop.max())) if len(cohort) else (0, 0)
    horizon = min(HORIZON, last - first)
    latest = last - horizon
    yearly = ((latest - first) // YEAR + 1) * cohort.people
    step = YEAR * (1 if yearly <= MANY_OCCASIONS else max(2, 1 + yearly // MOST_OCCASIONS))
    # The days are `latest - n * step`, and a row holds those from n = nearest to n = furthest.
    nearest, furthest = np.maximum((latest - stop) // step + 1, 0), (latest - start) // step
    held = np.maximum(furthest - nearest + 1, 0)
    row = np.repeat(np.arange(len(cohort)), held)
    within = np.arange(len(row)) - (np.cumsum(held) - held)[row]
    day = latest - (furthest[row] - within) * step

    runs_on = (subject[:-1] == subject[1:]) & (stop[:-1] == start[1:]) & ~cohort.event[:-1]
    ends = np.flatnonzero(~np.append(runs_on, False))
    end = ends[np.searchsorted(ends, row)]
    return row, FollowUp(subject[row], stop[end] - day, cohort.event[end]), horizon
