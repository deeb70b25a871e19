"""Harrell's bootstrap of optimism: how much better a model looks on its own rows than on others.

Subjects are resampled, not rows. A resample only reweights the cells of pattern and outcome.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from studies.stats.newton import Floats
from studies.stats.reweighted import Patterns, Samples
from studies.stats.roc import Mask, weighted_c
from studies.stats.selection import select_each

# How many numbers an array of replicates holds, so that it stays in the processor's cache.
_BATCH = 200_000
_SLOPE_STEPS = 8


@dataclass(frozen=True)
class Corrected:
    """A measure on the model's own rows, and less its optimism, with percentile limits."""

    apparent: float
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, apparent: float, optimism: Floats) -> "Corrected":
        low, high = np.quantile(apparent - optimism, [0.025, 0.975]).tolist()
        return cls(apparent, apparent - float(optimism.mean()), low, high)


@dataclass(frozen=True)
class Optimism:
    replicates: int
    separated: int  # their model had an empty or one-sided level, so they have no slope
    c: Corrected
    brier: Corrected
    slope: Corrected | None
    kept: Floats  # for each column, the share of replicates whose model has it


def optimism(
    dummies: Floats,
    pattern_of: NDArray[np.int64],
    outcome: Mask,
    subject: NDArray[Any],
    *,
    seed: int,
    replicates: int = 1000,
    factors: Sequence[Sequence[int]] = (),
    report: Callable[[float], None] = lambda share: None,
) -> Optimism:
    """`dummies` has a row for each pattern. Given each factor's columns, selection is repeated."""
    patterns, whole = Patterns(dummies), Samples.of(pattern_of, outcome, len(dummies))
    full = patterns.fit(whole)
    chosen = select_each(patterns, whole, full, factors)[0]
    apparent = _measures(patterns.log_odds(chosen.coefficients), whole)[:, 0]
    gaps, slopes, kept, done = [], [], [], 0
    for samples in resamples(pattern_of, outcome, subject, len(dummies), replicates, seed):
        start = np.repeat(full.coefficients, len(samples), axis=0)
        fits = select_each(patterns, samples, patterns.fit(samples, start), factors)[0]
        log_odds = patterns.log_odds(fits.coefficients)
        gaps.append(_measures(log_odds, samples) - _measures(log_odds, whole))
        slopes.append(_slopes(log_odds[~fits.unsettled.any(axis=1)], whole))
        kept.append(fits.used[:, 1:])
        done += len(samples)
        report(done / replicates)
    c_gaps, brier_gaps = np.hstack(gaps)
    slope = np.concatenate(slopes)
    return Optimism(
        replicates=done,
        separated=done - len(slope),
        c=Corrected.of(float(apparent[0]), c_gaps),
        brier=Corrected.of(float(apparent[1]), brier_gaps),
        slope=Corrected.of(1.0, 1 - slope) if len(slope) else None,
        kept=np.vstack(kept).mean(axis=0),
    )


def resamples(
    pattern_of: NDArray[np.int64],
    outcome: Mask,
    subject: NDArray[Any],
    patterns: int,
    replicates: int,
    seed: int,
) -> Iterator[Samples]:
    """In batches. A draw that lacks either outcome can rank nothing, and is left out."""
    rng = np.random.default_rng(seed)
    ids, person = np.unique(subject, return_inverse=True)
    people, cell = len(ids), pattern_of + patterns * outcome
    cells = sparse.csr_array((np.ones(len(cell)), (cell, person)), shape=(2 * patterns, people))
    batch = max(8, _BATCH // max(patterns, people // 4))
    for done in range(0, replicates, batch):
        draws = rng.integers(people, size=(min(batch, replicates - done), people))
        times = np.array([np.bincount(draw, minlength=people) for draw in draws], np.float64)
        others, events = np.hsplit(np.asarray(cells @ times.T).T, 2)
        mixed = others.any(axis=1) & events.any(axis=1)
        if mixed.any():
            yield Samples(events[mixed], (events + others)[mixed])


def _measures(log_odds: Floats, samples: Samples) -> Floats:
    """c and the Brier score, for each row of log odds."""
    risk, others = expit(log_odds), samples.rows - samples.events
    errors = samples.events * (1 - risk) ** 2 + others * risk**2
    brier = errors.sum(axis=1) / samples.rows.sum(axis=1)
    return np.array([weighted_c(log_odds, samples.events, others), brier])


def _slopes(log_odds: Floats, whole: Samples) -> Floats:
    """The calibration slope of each replicate's model on the original rows."""
    x = log_odds - log_odds @ whole.rows.T / whole.rows.sum()
    share = whole.events.sum() / whole.rows.sum()
    level, slope = np.full(len(x), np.log(share / (1 - share))), np.zeros(len(x))
    for _ in range(_SLOPE_STEPS):
        risk = expit(level[:, None] + slope[:, None] * x)
        residual, weight = whole.events - whole.rows * risk, whole.rows * risk * (1 - risk)
        total, moment = weight.sum(axis=1), (weight * x).sum(axis=1)
        centred = x - (moment / total)[:, None]
        # A model with no factors has no spread, and so keeps a slope of 0.
        step = (residual * centred).sum(axis=1) / ((weight * centred**2).sum(axis=1) + 1e-9)
        step = step.clip(-1, 1)
        level += (residual.sum(axis=1) - step * moment) / total
        slope += step
        if not (abs(step) > 1e-4).any():
            break
    return slope
