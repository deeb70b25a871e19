"""The Andersen-Gill model with a Weibull baseline, and errors clustered by subject.

The cumulative hazard is exp(intercept + dummies . coefficients) * t ** shape. Time t is in years
of exposure: years on the clock, times the subject's workload.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from scoring.engine.calendar import Integers
from studies.stats.errors import FitError, TooFewEvents
from studies.stats.hazards import HazardFit, sandwich
from studies.stats.newton import Floats, Likelihood, maximise
from studies.stats.spells import Spells, table

DAYS_IN_A_YEAR = 365.25


class NoBaseline(FitError):
    reason = "The events fall on too few different days to estimate how risk changes with time."


@dataclass(frozen=True)
class WeibullFit(HazardFit):
    intercept: float
    shape: float
    intercept_error: float
    shape_error: float


def fit_weibull(
    spells: Spells,
    pattern: Integers,
    dummies: Floats,
    offset: Floats | None = None,
    workload: Floats | None = None,
) -> WeibullFit:
    """As `fit_cox`. `workload` is by row: 1 for a full week's clinical hours, and above 0."""
    if not spells.event.any():
        raise TooFewEvents
    model = _WeibullLikelihood(spells, pattern, dummies, offset, workload)
    size = dummies.shape[1]
    try:
        estimate, peak = maximise(model, model.start())
    except FitError as error:
        # The baseline's two parameters come last, and are no columns of the caller's.
        columns = [column for column in error.columns if column < size]
        if not columns or size + 1 in error.columns:
            raise NoBaseline from error
        raise type(error)(*columns) from error
    bread = np.linalg.inv(peak.information)
    covariance = sandwich(bread, *model.scores(estimate))
    intercept, shape = estimate[size:].tolist()
    return WeibullFit(
        estimate[:size],
        covariance[:size, :size],
        bread[:size, :size],
        peak.value,
        intercept,
        shape,
        *np.sqrt(np.diag(covariance)[size:]).tolist(),
    )


class _WeibullLikelihood:
    """Of the coefficients, the intercept and the shape, in which it is concave."""

    def __init__(
        self,
        spells: Spells,
        pattern: Integers,
        dummies: Floats,
        offset: Floats | None,
        workload: Floats | None,
    ) -> None:
        self.spells, self.pattern = spells, pattern
        self.design = np.column_stack([dummies, np.ones(len(dummies))])
        self.offset = np.zeros(len(dummies)) if offset is None else offset
        # Rows collapse into cells of one pattern and one workload.
        if workload is None:
            self.cell, self.cell_pattern = pattern, np.arange(len(dummies))
            self.log_workload = np.zeros(len(dummies))
        else:
            loads, load = np.unique(workload, return_inverse=True)
            if not loads[0] > 0 or not np.isfinite(loads[-1]):
                raise ValueError("A workload must be a number above 0.")
            cells, self.cell = np.unique(pattern * len(loads) + load, return_inverse=True)
            self.cell_pattern = cells // len(loads)
            self.log_workload = np.log(loads)[cells % len(loads)]
        self.years = np.arange(spells.stop.max() + 1) / DAYS_IN_A_YEAR
        self.log_years = np.append(0, np.log(self.years[1:]))
        self.edges = table(
            (len(self.cell_pattern), len(self.years)),
            (self.cell, spells.stop, 1),
            (self.cell, spells.start, -1),
        )
        event = spells.event
        self.observed = np.bincount(pattern[event], minlength=len(dummies))
        self.log_event_times = (
            self.log_years[spells.stop[event]] + self.log_workload[self.cell[event]]
        )

    def start(self) -> Floats:
        """A constant hazard, at the crude rate."""
        expected = np.exp(self.offset) @ self._exposures(1)[0]
        return np.append(
            np.zeros(self.design.shape[1] - 1), [np.log(self.observed.sum() / expected), 1]
        )

    def __call__(self, estimate: Floats) -> Likelihood:
        shape, log_risk = estimate[-1], self.design @ estimate[:-1] + self.offset
        expected, slope, curve = np.exp(log_risk) * self._exposures(shape)
        events, log_times = self.observed.sum(), self.log_event_times.sum()
        value = self.observed @ log_risk + events * np.log(shape) + (shape - 1) * log_times
        gradient = np.append(
            self.design.T @ (self.observed - expected), events / shape + log_times - slope.sum()
        )
        cross = self.design.T @ slope
        information = np.block(
            [
                [(self.design.T * expected) @ self.design, cross[:, None]],
                [cross, events / shape**2 + curve.sum()],
            ]
        )
        return Likelihood(float(value - expected.sum()), gradient, information)

    def scores(self, estimate: Floats) -> tuple[sparse.csr_array, Floats]:
        """A row's score mixes its pattern's predictors with a unit vector for the shape."""
        spells, shape, patterns = self.spells, estimate[-1], len(self.design)
        log_workload = self.log_workload[self.cell]
        log_risk = (self.design @ estimate[:-1] + self.offset)[self.pattern]
        risk = np.exp(log_risk + shape * log_workload)
        power = self.years**shape
        expected, slope = (
            risk * (by_day[spells.stop] - by_day[spells.start])
            for by_day in (power, power * self.log_years)
        )
        for_shape = -slope - log_workload * expected
        for_shape[spells.event] += 1 / shape + self.log_event_times
        mixtures = table(
            (spells.cluster.max() + 1, patterns + 1),
            (spells.cluster, self.pattern, spells.event - expected),
            (spells.cluster, np.array(patterns), for_shape),
        )
        stack = np.pad(self.design, (0, 1))
        stack[-1, -1] = 1
        return mixtures, stack

    def _exposures(self, shape: float) -> Floats:
        """Each pattern's sum of stop ** shape - start ** shape, and two derivatives by shape."""
        power = self.years**shape
        plain, once, twice = (self.edges @ (power * self.log_years**n) for n in range(3))
        log = self.log_workload
        by_cell = np.exp(shape * log) * np.array(
            [plain, once + log * plain, twice + 2 * log * once + log**2 * plain]
        )
        return np.array([np.bincount(self.cell_pattern, x, len(self.design)) for x in by_cell])
