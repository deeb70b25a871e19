"""The Andersen-Gill Cox model, with Efron's ties and errors clustered by subject.

Rows with the same predictors share a pattern. They collapse into two sparse tables of event days
by patterns, so that a Newton step never touches a row.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from scoring.engine.calendar import Integers
from studies.stats.errors import TooFewEvents
from studies.stats.hazards import HazardFit, sandwich
from studies.stats.newton import Floats, Likelihood, maximise
from studies.stats.spells import Spells, table


def fit_cox(
    spells: Spells, pattern: Integers, dummies: Floats, offset: Floats | None = None
) -> HazardFit:
    """Row i has the predictors `dummies[pattern[i]]`, and `offset[pattern[i]]` held fixed."""
    if not spells.event.any():
        raise TooFewEvents
    model = _PartialLikelihood(spells, pattern, dummies, offset)
    coefficients, peak = maximise(model, np.zeros(dummies.shape[1]))
    bread = np.linalg.inv(peak.information).astype(np.float64)
    return HazardFit(coefficients, sandwich(bread, *model.scores(coefficients)), bread, peak.value)


class _Sums(NamedTuple):
    """Over each day's tied events, where the share f of them has left a risk set of weight p."""

    risk: Floats  # by pattern
    at_risk: Floats  # risk times dummies, summed over the day's risk set
    failing: Floats  # the same, over its events
    log_p: float
    a: Floats  # 1 / p
    b: Floats  # f / p
    c0: Floats  # 1 / p², and the same times f and times f², as columns
    c1: Floats
    c2: Floats


class _PartialLikelihood:
    def __init__(
        self, spells: Spells, pattern: Integers, dummies: Floats, offset: Floats | None
    ) -> None:
        self.spells, self.pattern = spells, pattern
        self.dummies = np.asarray(dummies, np.float64)
        self.offset = np.zeros(len(dummies)) if offset is None else offset
        self.first, self.end, self.days = spells.on_event_days()
        self.event_day, self.event_pattern = self.end[spells.event] - 1, pattern[spells.event]
        shape = (self.days + 1, len(dummies))
        self.entering = table(shape, (self.first, pattern, 1), (self.end, pattern, -1))[:-1]
        self.events = table(shape, (self.event_day, self.event_pattern, 1))[:-1]
        self.observed = np.bincount(self.event_pattern, minlength=len(dummies))
        self.ties = np.bincount(self.event_day)
        self.term_day = np.repeat(np.arange(self.days), self.ties)
        earlier = np.arange(len(self.term_day)) - (np.cumsum(self.ties) - self.ties)[self.term_day]
        self.share_gone = earlier / self.ties[self.term_day]

    def __call__(self, coefficients: Floats) -> Likelihood:
        s = self._sums(coefficients)
        hazard_to_come = np.cumsum(s.a[::-1])[::-1]
        expected = s.risk * (self.entering.T @ hazard_to_come - self.events.T @ s.b)
        information = (
            (self.dummies.T * expected) @ self.dummies
            - s.at_risk.T @ (s.c0 * s.at_risk - s.c1 * s.failing)
            + s.failing.T @ (s.c1 * s.at_risk - s.c2 * s.failing)
        )
        value = self.observed @ np.log(s.risk) - s.log_p
        return Likelihood(float(value), self.dummies.T @ (self.observed - expected), information)

    def scores(self, coefficients: Floats) -> tuple[sparse.csr_array, Floats]:
        """A row's score residual mixes at most five rows of one small stack."""
        s = self._sums(coefficients)
        hazard = np.append(0, np.cumsum(s.a))
        drift = np.cumsum(s.c0 * s.at_risk - s.c1 * s.failing, axis=0)
        blocks = [
            self.dummies,
            np.pad(drift, ((1, 0), (0, 0))),
            s.c1 * s.at_risk - s.c2 * s.failing,
            (s.a[:, None] * s.at_risk - s.b[:, None] * s.failing) / self.ties[:, None],
        ]
        drift_at, tied_at, mean_at, size = np.cumsum([len(block) for block in blocks])
        cluster, event, risk = self.spells.cluster, self.spells.event, s.risk[self.pattern]
        martingale = event - risk * (hazard[self.end] - hazard[self.first])
        martingale[event] += risk[event] * s.b[self.event_day]
        mixtures = table(
            (cluster.max() + 1, size),
            (cluster, self.pattern, martingale),
            (cluster, drift_at + self.end, risk),
            (cluster, drift_at + self.first, -risk),
            (cluster[event], tied_at + self.event_day, -risk[event]),
            (cluster[event], mean_at + self.event_day, -1),
        )
        return mixtures, np.vstack(blocks)

    def _sums(self, coefficients: Floats) -> _Sums:
        risk = np.exp(self.dummies @ coefficients + self.offset)
        weighted = risk[:, None] * self.dummies
        day, f = self.term_day, self.share_gone
        p = np.cumsum(self.entering @ risk)[day] - f * (self.events @ risk)[day]
        a, b, c0, c1, c2 = (
            np.bincount(day, terms).astype(np.float64)
            for terms in (1 / p, f / p, 1 / p**2, f / p**2, (f / p) ** 2)
        )
        at_risk, failing = np.cumsum(self.entering @ weighted, axis=0), self.events @ weighted
        return _Sums(
            risk, at_risk, failing, np.log(p).sum(), a, b, c0[:, None], c1[:, None], c2[:, None]
        )
