"""A logistic fit that leans on a prior as far as the rows are too few to say otherwise.

The prior is normal. How wide each part of it is comes from the marginal likelihood, in its
quadratic approximation, so plentiful rows loosen it and sparse ones leave it as it was given.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, sparse
from scipy.special import expit

from studies.stats.logistic import likelihood
from studies.stats.newton import Floats, Likelihood, maximise
from studies.stats.roc import Mask

# Each width is thought to be within a factor of e of its usual value, two times in three.
_DOUBT = 1.0
_FURTHEST = 3.0
_ROUNDS = 2


@dataclass(frozen=True)
class Prior:
    """Of a block of columns: `shape` times one unknown slope, and a departure for each column."""

    shape: Floats
    slope: float  # what is expected
    slope_width: float
    departure_width: float
    never_negative: bool = False


@dataclass(frozen=True)
class Posterior:
    """Its peak before any limits, and its curvature there."""

    peak: Floats
    precision: Floats
    floors: Floats
    block_of: NDArray[np.int64]

    def best(self, blocks: Sequence[int]) -> tuple[list[Floats], float]:
        """Each block's coefficients when only these are used, and the log density that is lost."""
        used, root = np.isin(self.block_of, blocks), linalg.cholesky(self.precision)
        limits = self.floors[used], np.inf
        solved = optimize.lsq_linear(root[:, used], root @ self.peak, limits, method="bvls")
        found = np.zeros(len(used))
        found[used] = np.maximum(solved.x, self.floors[used])
        return np.split(found, np.flatnonzero(np.diff(self.block_of)) + 1), float(solved.cost)


def shrink(x: Floats, outcome: Mask, subject: NDArray[Any], priors: Sequence[Prior]) -> Posterior:
    """`x` holds the blocks' columns side by side, with the intercept among them."""
    mean = np.concatenate([prior.slope * prior.shape for prior in priors])
    block_of = np.repeat(np.arange(len(priors)), [len(prior.shape) for prior in priors])
    parts = _parts(priors, block_of)
    stretch, crowding, peak = np.zeros(len(parts)), 1.0, np.zeros(len(mean))
    for done in range(_ROUNDS + 1):
        covariance = _covariance(parts, stretch)
        firmness = linalg.inv(covariance)
        peak, here = _peak(x, outcome, mean, crowding * firmness, peak)
        if done < _ROUNDS:
            rows = likelihood(x, outcome, x @ peak)
            crowding = _crowding(x, outcome - expit(x @ peak), subject, rows, here)
            pull = rows.gradient + rows.information @ (peak - mean)
            stretch = _likeliest(parts, rows.information / crowding, pull / crowding)
    floors = np.array([0 if prior.never_negative else -np.inf for prior in priors])
    return Posterior(peak, here.information / crowding, floors[block_of], block_of)


def _parts(priors: Sequence[Prior], block_of: NDArray[np.int64]) -> Floats:
    """The covariance that each slope and each block's departures add, at their usual widths."""
    parts = []
    for block, prior in enumerate(priors):
        own, shape = block_of == block, np.zeros(len(block_of))
        shape[own] = prior.shape * prior.slope_width
        parts += [np.outer(shape, shape), np.diag(own * prior.departure_width**2)]
    return np.array(parts)


def _covariance(parts: Floats, stretch: Floats) -> Floats:
    return np.tensordot(np.exp(2 * stretch), parts, 1)


def _peak(
    x: Floats, outcome: Mask, mean: Floats, firmness: Floats, start: Floats
) -> tuple[Floats, Likelihood]:
    def penalised(at: Floats) -> Likelihood:
        rows, pull = likelihood(x, outcome, x @ at), firmness @ (at - mean)
        value = rows.value - float(pull @ (at - mean)) / 2
        return Likelihood(value, rows.gradient - pull, rows.information + firmness)

    return maximise(penalised, start)


def _crowding(
    x: Floats, residual: Floats, subject: NDArray[Any], rows: Likelihood, whole: Likelihood
) -> float:
    """How many rows it takes to tell as much as an independent one: the mean design effect."""
    person = np.unique(subject, return_inverse=True)[1]
    sums: Floats = np.asarray(sparse.csr_array((residual, (person, np.arange(len(person))))) @ x)
    seen, expected = (
        np.trace(np.linalg.solve(whole.information, each))
        for each in (sums.T @ sums, rows.information)
    )
    return max(1.0, float(seen / expected))


def _likeliest(parts: Floats, information: Floats, pull: Floats) -> Floats:
    """The log of what each part's width is multiplied by."""

    def loss(stretch: Floats) -> tuple[float, Floats]:
        covariance = _covariance(parts, stretch)
        spread = np.eye(len(pull)) + covariance @ information
        posterior = np.linalg.solve(spread, covariance)
        left = pull - information @ posterior @ pull
        slope = np.outer(left, left) - information + information @ posterior @ information
        value = np.linalg.slogdet(spread)[1] - pull @ posterior @ pull
        gradient = stretch / _DOUBT**2 - np.exp(2 * stretch) * np.tensordot(parts, slope)
        return float(value + stretch @ stretch / _DOUBT**2) / 2, gradient

    limits = [(-_FURTHEST, _FURTHEST)] * len(parts)
    return optimize.minimize(loss, np.zeros(len(parts)), jac=True, bounds=limits).x
