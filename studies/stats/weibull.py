"""The Andersen-Gill model with a Weibull baseline, and errors clustered by subject.

The cumulative hazard is exp(intercept + dummies . coefficients) * t ** shape. Time t is in years
of exposure: years on the clock, times the subject's workload.
"""

import math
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
    reason = (
        "The fit did not converge on a Weibull baseline. The events fall on too few different days,"
        " or thin out too steeply with time at work. Check the dates and the clinical hours."
    )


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
    # Back from the log rate, which is the intercept plus the log of the shape.
    log_rate, shape = estimate[size:].tolist()
    bread = np.linalg.inv(peak.information).astype(np.float64)
    covariance = sandwich(bread, *model.scores(estimate))
    to_intercept = np.array([1, -1 / shape])
    return WeibullFit(
        estimate[:size],
        covariance[:size, :size],
        bread[:size, :size],
        peak.value,
        intercept=log_rate - math.log(shape),
        shape=shape,
        intercept_error=math.sqrt(to_intercept @ covariance[size:, size:] @ to_intercept),
        shape_error=math.sqrt(covariance[-1, -1]),
    )


class _WeibullLikelihood:
    """Of the coefficients, the log of the hazard at t = 1, and the shape.

    In these it is concave. With the intercept in the second's place, late entry bends it the
    wrong way, and Newton's steps lead downhill.
    """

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
        log_times = self.log_event_times.sum()
        value = self.observed @ log_risk + (shape - 1) * log_times if shape > 0 else -np.inf
        gradient = np.append(self.design.T @ (self.observed - expected), log_times - slope.sum())
        cross = self.design.T @ slope
        information = np.block(
            [
                [(self.design.T * expected) @ self.design, cross[:, None]],
                [cross, curve.sum()],
            ]
        )
        return Likelihood(float(value - expected.sum()), gradient, information)

    def scores(self, estimate: Floats) -> tuple[sparse.csr_array, Floats]:
        """A row's score mixes its pattern's predictors with a unit vector for the shape."""
        spells, shape, patterns = self.spells, estimate[-1], len(self.design)
        log_workload = self.log_workload[self.cell]
        log_risk = (self.design @ estimate[:-1] + self.offset)[self.pattern]
        risk = np.exp(log_risk + shape * log_workload) / shape
        power = self.years**shape
        expected, slope = (
            risk * (by_day[spells.stop] - by_day[spells.start])
            for by_day in (power, power * self.log_years)
        )
        for_shape = -slope - (log_workload - 1 / shape) * expected
        for_shape[spells.event] += self.log_event_times
        mixtures = table(
            (spells.cluster.max() + 1, patterns + 1),
            (spells.cluster, self.pattern, spells.event - expected),
            (spells.cluster, np.array(patterns), for_shape),
        )
        stack = np.pad(self.design, (0, 1))
        stack[-1, -1] = 1
        return mixtures, stack

    def _exposures(self, shape: float) -> Floats:
        """Each pattern's integral of t ** (shape - 1), and its first two derivatives by shape."""
        power = self.years**shape
        plain, once, twice = (self.edges @ (power * self.log_years**n) for n in range(3))
        scale = np.exp(shape * self.log_workload) / shape
        slope = self.log_workload - 1 / shape  # of the log of `scale`
        by_cell = scale * np.array(
            [plain, once + slope * plain, twice + 2 * slope * once + (slope**2 + shape**-2) * plain]
        )
        return np.array([np.bincount(self.cell_pattern, x, len(self.design)) for x in by_cell])
