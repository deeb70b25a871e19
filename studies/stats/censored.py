"""Risk and accuracy at a horizon, when some rows are not followed that far."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scoring.engine.calendar import Integers, Mask
from studies.stats.newton import Floats
from studies.stats.roc import Z95, Estimate
from studies.stats.spells import numbered

# An estimate, and every row's influence on it.
Influenced = tuple[float, Floats]


class Share(NamedTuple):
    """From 0 to 1, with its 95% interval."""

    value: float
    low: float
    high: float


class Accuracy(NamedTuple):
    """A measure is None where the rows cannot give it."""

    flagged: float
    sensitivity: Share | None
    specificity: Share | None
    ppv: Share | None
    npv: Share | None


class Flags(NamedTuple):
    """The right and the wrong ones, as shares of all rows."""

    shares: Floats
    covariance: Floats

    def net_benefit(self, worth: float) -> Estimate:
        """To someone who would just act on a risk of `worth`."""
        weights = np.array([1, -worth / (1 - worth)])
        variance = max(float(weights @ self.covariance @ weights), 0)
        return Estimate(float(weights @ self.shares), variance**0.5)


@dataclass(frozen=True)
class FollowUp:
    """For each row, the days to its subject's next event or, if none is `seen`, to the end."""

    subject: Integers
    days: Integers
    seen: Mask

    def take(self, rows: Mask | Integers) -> Self:
        places = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows  # to search a mask once
        return type(self)(self.subject[places], self.days[places], self.seen[places])

    @cached_property
    def cluster(self) -> Integers:
        return numbered(self.subject)


def kaplan_meier(follow_up: FollowUp, days: NDArray[np.number]) -> Floats:
    """The risk of an event by each of these days. It is NaN once nobody is left to follow."""
    from lifelines import KaplanMeierFitter  # slow to import, and only curves need it

    if not len(follow_up.days):
        return np.full(len(days), np.nan)
    kinds, counts = np.unique(2 * follow_up.days + follow_up.seen, return_counts=True)
    fitted = KaplanMeierFitter().fit(kinds // 2, kinds % 2, weights=counts)
    risk = 1 - fitted.survival_function_at_times(days).to_numpy()
    return np.where((days > follow_up.days.max()) & (risk < 1), np.nan, risk)


def risk(follow_up: FollowUp, horizon: int) -> Share | None:
    """Kaplan-Meier's risk by the horizon, with a clustered interval, which lifelines lacks."""
    everyone = np.ones(len(follow_up.days), np.bool_)
    found = _risk(follow_up, everyone, horizon)
    return _share(follow_up, *found, everyone) if found else None


def accuracy(follow_up: FollowUp, flagged: Mask, horizon: int) -> Accuracy:
    """Bayes' rule on the Kaplan-Meier risks of the flagged rows and of the rest."""
    rows, count = len(flagged), int(flagged.sum())
    share = count / rows if rows else 0.0
    above, below = _risk(follow_up, flagged, horizon), _risk(follow_up, ~flagged, horizon)
    ppv = _share(follow_up, *above, flagged) if above else None
    npv = _share(follow_up, 1 - below[0], below[1], ~flagged) if below else None
    if not rows or (count and not above) or (count < rows and not below):
        return Accuracy(share, None, None, ppv, npv)
    (caught, alarmed), (missed, spared) = _cells(flagged, above), _cells(~flagged, below)
    happened = follow_up.seen & (follow_up.days <= horizon)
    sensitivity = _ratio(follow_up, caught, missed, happened)
    return Accuracy(share, sensitivity, _ratio(follow_up, spared, alarmed, ~happened), ppv, npv)


def flags(follow_up: FollowUp, flagged: Mask, horizon: int) -> Flags | None:
    """None if the flagged rows were not followed to the horizon."""
    above = _risk(follow_up, flagged, horizon)
    if flagged.any() and not above:
        return None
    cells = _cells(flagged, above)
    by_subject = np.array([np.bincount(follow_up.cluster, influence) for _, influence in cells])
    return Flags(np.array([share for share, _ in cells]), by_subject @ by_subject.T)


def _cells(rows: Mask, their_risk: Influenced | None) -> tuple[Influenced, Influenced]:
    """Those of these rows with the outcome, and those without, each as a share of all rows."""
    share, (value, influence) = float(rows.mean()), their_risk or (0.0, np.zeros(len(rows)))
    on_share = (rows - share) / len(rows)
    on_outcomes = share * influence + value * on_share
    return (share * value, on_outcomes), (share * (1 - value), on_share - on_outcomes)


def _risk(follow_up: FollowUp, rows: Mask, horizon: int) -> Influenced | None:
    if not rows.any():
        return None
    places = np.flatnonzero(rows)
    days = follow_up.days[places]
    day, seen = np.minimum(days, horizon), follow_up.seen[places] & (days <= horizon)
    at_risk = np.cumsum(np.bincount(day)[::-1])[::-1]
    hazard = np.bincount(day[seen], minlength=len(at_risk)) / at_risk
    survival, influence = float(np.prod(1 - hazard)), np.zeros(len(rows))
    if survival == 0:
        return 1.0, influence
    if day.max() < horizon:
        return None
    left = at_risk * (1 - hazard)
    influence[places] = (-survival * np.cumsum(hazard / left))[day]
    influence[places[seen]] += survival / left[day[seen]]
    return 1 - survival, influence


def _ratio(follow_up: FollowUp, part: Influenced, rest: Influenced, among: Mask) -> Share | None:
    whole = part[0] + rest[0]
    if not whole or not among.any():
        return None
    influence = (rest[0] * part[1] - part[0] * rest[1]) / whole**2
    return _share(follow_up, part[0] / whole, influence, among)


def _share(follow_up: FollowUp, value: float, influence: Floats, among: Mask) -> Share:
    """Wilson's interval, on as many independent rows as would give the clustered variance."""
    variance = float(np.square(np.bincount(follow_up.cluster, influence)).sum())
    spread = value * (1 - value)
    if variance and spread:
        size = min(float(np.count_nonzero(among)), spread / variance)
    else:
        # Where all rows agree, nothing shows that a subject's rows say more than one would.
        size = float(np.count_nonzero(np.bincount(follow_up.cluster[among])))
    pull = Z95**2 / size
    centre = (value + pull / 2) / (1 + pull)
    reach = (pull * spread + pull**2 / 4) ** 0.5 / (1 + pull)
    return Share(value, min(value, max(centre - reach, 0)), max(value, min(centre + reach, 1)))
