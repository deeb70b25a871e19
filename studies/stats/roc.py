"""How well a score ranks a yes-or-no outcome, with errors that allow for repeated subjects."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from studies.stats.errors import TooFewEvents
from studies.stats.newton import Floats

Mask = NDArray[np.bool_]

_NORMAL = NormalDist()
Z95 = _NORMAL.inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float

    @property
    def low(self) -> float:
        return self.value - Z95 * self.error

    @property
    def high(self) -> float:
        return self.value + Z95 * self.error

    @property
    def p(self) -> float:
        """Two-sided, against zero."""
        if not self.error:
            return float(not self.value)
        return 2 * _NORMAL.cdf(-abs(self.value) / self.error)


def c_statistic(score: NDArray[Any], outcome: Mask, subject: NDArray[Any]) -> Estimate:
    """The area under the ROC curve, with Obuchowski's error. Both outcomes must occur."""
    c, influence = _influence(score, outcome)
    return Estimate(c, _clustered_error(influence, subject))


def c_difference(
    score: NDArray[Any], other: NDArray[Any], outcome: Mask, subject: NDArray[Any]
) -> Estimate:
    """The first score's c less the other's, on the same rows."""
    (c, ours), (rival, theirs) = _influence(score, outcome), _influence(other, outcome)
    return Estimate(c - rival, _clustered_error(ours - theirs, subject))


def roc_curve(score: NDArray[Any], outcome: Mask) -> tuple[Floats, Floats]:
    """The false and the true positive rates, from flagging nobody to flagging all."""
    _, yes, no = _tally(score, outcome)
    false, true = (np.append(0, np.cumsum(each[::-1])) / each.sum() for each in (no, yes))
    return false, true


def weighted_c(scores: Floats, events: Floats, others: Floats) -> Floats:
    """The c of each row of `scores`, whose cells stand for so many events and non-events."""
    scores = scores.round(9)  # equal sums may differ in their last bits
    order = np.argsort(scores, axis=1)
    ranked, yes, no = (
        np.take_along_axis(np.broadcast_to(each, scores.shape), order, axis=1)
        for each in (scores, events, others)
    )
    through = np.cumsum(no, axis=1)
    first = np.diff(ranked, axis=1, prepend=-np.inf) > 0
    last = np.roll(first, -1, axis=1)
    below = np.maximum.accumulate(np.where(first, through - no, 0), axis=1)
    up_to = np.minimum.accumulate(np.where(last, through, np.inf)[:, ::-1], axis=1)[:, ::-1]
    c: Floats = (yes * (below + up_to)).sum(axis=1) / (2 * yes.sum(axis=1) * through[:, -1])
    return c


def _tally(score: NDArray[Any], outcome: Mask) -> tuple[NDArray[np.intp], Floats, Floats]:
    if outcome.all() or not outcome.any():
        raise TooFewEvents
    rank = np.unique(score, return_inverse=True)[1]
    yes = np.bincount(rank, outcome).astype(np.float64)
    return rank, yes, np.bincount(rank) - yes


def _influence(score: NDArray[Any], outcome: Mask) -> tuple[float, Floats]:
    """c, and how far each row moves it."""
    rank, yes, no = _tally(score, outcome)
    beats = (np.cumsum(no) - no / 2) / no.sum()
    beaten_by = 1 - (np.cumsum(yes) - yes / 2) / yes.sum()
    c = float(yes @ beats / yes.sum())
    return c, np.where(outcome, (beats[rank] - c) / yes.sum(), (beaten_by[rank] - c) / no.sum())


def _clustered_error(influence: Floats, subject: NDArray[Any]) -> float:
    sums = np.bincount(np.unique(subject, return_inverse=True)[1], influence)
    return float(np.sqrt(sums @ sums * len(sums) / max(len(sums) - 1, 1)))
