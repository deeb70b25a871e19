"""Risk and accuracy at a horizon, when some rows are not followed that far."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from scoring.engine.calendar import Integers, Mask
from studies.stats.newton import Floats
from studies.stats.spells import numbered

_Z = NormalDist().inv_cdf(0.975)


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


@dataclass(frozen=True)
class FollowUp:
    """For each row, the days to its subject's next event or, if none is `seen`, to the end."""

    subject: Integers
    days: Integers
    seen: Mask

    def take(self, rows: Mask | Integers) -> Self:
        return type(self)(self.subject[rows], self.days[rows], self.seen[rows])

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
    found = _risk(follow_up, np.ones(len(follow_up.days), np.bool_), horizon)
    return _share(follow_up, *found, len(follow_up.days)) if found else None


def accuracy(follow_up: FollowUp, flagged: Mask, horizon: int) -> Accuracy:
    """Bayes' rule on the Kaplan-Meier risks of the flagged rows and of the rest."""
    rows, count = len(flagged), int(flagged.sum())
    share = count / rows if rows else 0.0
    above, below = _risk(follow_up, flagged, horizon), _risk(follow_up, ~flagged, horizon)
    ppv = _share(follow_up, *above, count) if above else None
    npv = _share(follow_up, 1 - below[0], below[1], rows - count) if below else None
    if not rows or (count and not above) or (count < rows and not below):
        return Accuracy(share, None, None, ppv, npv)

    # Each cell of the two-by-two table is a share of all rows, with each row's influence on it.
    nobody = (0.0, np.zeros(rows))
    (high, on_high), (low, on_low) = above or nobody, below or nobody
    on_share = (flagged - share) / rows
    caught = share * high, share * on_high + high * on_share
    missed = (1 - share) * low, (1 - share) * on_low - low * on_share
    alarmed = share * (1 - high), on_share - caught[1]
    spared = (1 - share) * (1 - low), -on_share - missed[1]
    return Accuracy(
        share, _ratio(follow_up, caught, missed), _ratio(follow_up, spared, alarmed), ppv, npv
    )


def _risk(follow_up: FollowUp, rows: Mask, horizon: int) -> tuple[float, Floats] | None:
    """The risk among these rows, and every row's influence on it."""
    if not rows.any():
        return None
    day = np.minimum(follow_up.days[rows], horizon)
    seen = follow_up.seen[rows] & (follow_up.days[rows] <= horizon)
    at_risk = np.cumsum(np.bincount(day)[::-1])[::-1]
    hazard = np.bincount(day, seen) / at_risk
    survival, influence = float(np.prod(1 - hazard)), np.zeros(len(rows))
    if survival == 0:
        return 1.0, influence
    if day.max() < horizon:
        return None
    left = at_risk * (1 - hazard)
    influence[rows] = survival * (seen / left[day] - np.cumsum(hazard / left)[day])
    return 1 - survival, influence


def _ratio(
    follow_up: FollowUp, part: tuple[float, Floats], rest: tuple[float, Floats]
) -> Share | None:
    whole = part[0] + rest[0]
    if not whole:
        return None
    influence = (rest[0] * part[1] - part[0] * rest[1]) / whole**2
    return _share(follow_up, part[0] / whole, influence, whole * len(influence))


def _share(follow_up: FollowUp, value: float, influence: Floats, rows: float) -> Share:
    """Wilson's interval, on as many independent rows as would give the clustered variance."""
    variance = float(np.square(np.bincount(follow_up.cluster, influence)).sum())
    spread = value * (1 - value)
    size = min(rows, spread / variance) if variance and spread else rows
    pull = _Z**2 / size
    centre = (value + pull / 2) / (1 + pull)
    reach = (pull * spread + pull**2 / 4) ** 0.5 / (1 + pull)
    return Share(value, min(value, max(centre - reach, 0)), max(value, min(centre + reach, 1)))
