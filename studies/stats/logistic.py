"""Logistic regression by statsmodels, which says nothing of near-separation and may overshoot.

So damped steps find the peak first, or the column at fault, and statsmodels starts from there.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from studies.stats.errors import FitError, NotConverged, TooFewEvents
from studies.stats.newton import Floats, Likelihood, maximise
from studies.stats.roc import Estimate, Mask


@dataclass(frozen=True)
class LogisticFit:
    """Errors are clustered by subject."""

    intercept: Estimate
    estimates: tuple[Estimate, ...]

    @property
    def coefficients(self) -> Floats:
        return np.array([each.value for each in self.estimates])

    def log_odds(self, columns: Floats) -> Floats:
        return self.intercept.value + columns @ self.coefficients

    def risks(self, columns: Floats) -> Floats:
        return expit(self.log_odds(columns))


def fit_logistic(
    columns: Floats, outcome: Mask, subject: NDArray[Any], offset: Floats | None = None
) -> LogisticFit:
    """`columns` has a row for each outcome, and no intercept. Raises a `FitError`."""
    from statsmodels.discrete.discrete_model import Logit  # takes seconds to import

    people, groups = np.unique(subject, return_inverse=True)
    if outcome.all() or not outcome.any() or len(people) < 2 or len(outcome) < columns.shape[1] + 2:
        raise TooFewEvents
    x = np.column_stack([np.ones(len(outcome)), columns])
    shift = np.zeros(len(outcome)) if offset is None else offset
    start = np.append(logit(outcome.mean()) - shift.mean(), np.zeros(columns.shape[1]))
    with _without_intercept():
        peak, _ = maximise(lambda at: likelihood(x, outcome, x @ at + shift), start)
        result = Logit(outcome.astype(float), x, offset=offset, check_rank=False).fit(
            start_params=peak, disp=False, cov_type="cluster", cov_kwds={"groups": groups}
        )
        if not result.mle_retvals["converged"]:
            raise NotConverged(int(np.abs(result.params - peak).argmax()))
    errors = np.sqrt(np.diag(result.cov_params()).clip(0))
    intercept, *estimates = map(Estimate, result.params.tolist(), errors.tolist())
    return LogisticFit(intercept, tuple(estimates))


def likelihood(x: Floats, outcome: Mask, log_odds: Floats) -> Likelihood:
    risk = expit(log_odds)
    value = float(log_odds @ outcome - np.logaddexp(0, log_odds).sum())
    weighted = x * np.sqrt(risk * (1 - risk))[:, None]
    return Likelihood(value, (outcome - risk) @ x, weighted.T @ weighted)


@contextmanager
def _without_intercept() -> Iterator[None]:
    """Numbers the columns at fault as the caller does."""
    try:
        yield
    except FitError as error:
        columns = [column - 1 for column in error.columns if column]
        raise (type(error)(*columns) if columns else TooFewEvents()) from None
