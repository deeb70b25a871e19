"""One logistic model fitted to many weightings of the same patterns, all stepping together."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from studies.stats.newton import Floats, capped_step
from studies.stats.roc import Mask

_MOST_STEPS = 100
_SMALLEST_GAIN = 1e-7
# Too weak to move an estimate. It gives a separated or empty level somewhere to stop.
_RIDGE = 1e-8
_UNSETTLED_VARIANCE = 1e4


@dataclass(frozen=True)
class Samples:
    """By sample and then by pattern: how many rows it has, and how many have the outcome."""

    events: Floats
    rows: Floats

    @classmethod
    def of(cls, pattern_of: NDArray[np.int64], outcome: Mask, patterns: int) -> Self:
        events, rows = (np.bincount(pattern_of, each, patterns) for each in (outcome, None))
        return cls(np.array([events], np.float64), np.array([rows], np.float64))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, which: NDArray[np.intp]) -> "Samples":
        return Samples(self.events[which], self.rows[which])


class Fits(NamedTuple):
    """By sample. The intercept is the first column."""

    coefficients: Floats
    information: Floats
    used: Mask

    @property
    def unsettled(self) -> Mask:
        """The columns that the sample does not determine."""
        variances = np.diagonal(np.linalg.inv(self.information), axis1=1, axis2=2)
        unsettled: Mask = variances > _UNSETTLED_VARIANCE
        return unsettled


class Patterns:
    def __init__(self, dummies: Floats) -> None:
        self._x = np.column_stack([np.ones(len(dummies)), dummies])
        self._upper = np.triu_indices(self._x.shape[1])
        columns = sparse.csr_array(self._x.T)
        # Few pairs of dummies are both 1, so every sample's information is one sparse product.
        self._pairs = sparse.vstack(
            [columns[n:].multiply(column) for n, column in enumerate(self._x.T)], format="csc"
        )
        self._pairs.eliminate_zeros()

    def log_odds(self, coefficients: Floats) -> Floats:
        return coefficients @ self._x.T

    def fit(self, samples: Samples, start: Floats | None = None, used: Mask | None = None) -> Fits:
        """Newton's steps, capped, and halved where one lowers the likelihood."""
        shape = len(samples), self._x.shape[1]
        used = np.ones(shape, bool) if used is None else used
        found = np.zeros(shape) if start is None else start * used
        information = np.zeros((*shape, shape[1]))
        steps, best, going = np.zeros(shape), np.full(len(samples), -np.inf), np.arange(shape[0])
        for _ in range(_MOST_STEPS):
            trial = found[going] + steps[going]
            likelihood, gradient, curvature = self._at(trial, samples.take(going), used[going])
            better = likelihood >= best[going] - _SMALLEST_GAIN
            moved, refused = going[better], going[~better]
            found[moved], best[moved] = trial[better], likelihood[better]
            information[moved] = curvature[better]
            steps[moved] = capped_step(curvature[better], gradient[better])
            steps[refused] /= 2
            gaining = (steps[moved] * gradient[better]).sum(axis=1) > _SMALLEST_GAIN
            going = np.concatenate([moved[gaining], refused])
            if not len(going):
                break
        return Fits(found, information, used)

    def _at(self, trial: Floats, samples: Samples, used: Mask) -> tuple[Floats, Floats, Floats]:
        """The log likelihood, its gradient and the information."""
        log_odds = self.log_odds(trial).clip(-500, 500)
        odds = np.exp(log_odds)
        against = 1 / (1 + odds)
        expected = samples.rows * odds * against
        likelihood = (samples.events * log_odds + samples.rows * np.log(against)).sum(axis=1)
        gradient = ((samples.events - expected) @ self._x - _RIDGE * trial) * used
        size, (first, second) = trial.shape[1], self._upper
        information = np.empty((len(trial), size, size))
        halves = (self._pairs @ (expected * against).T).T
        information[:, first, second] = information[:, second, first] = halves
        information *= used[:, :, None] & used[:, None, :]
        information[:, range(size), range(size)] += np.where(used, _RIDGE, 1)
        return likelihood - _RIDGE / 2 * (trial**2).sum(axis=1), gradient, information
