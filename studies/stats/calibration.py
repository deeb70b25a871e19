"""How close predicted risks come to what happened."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, logit

from studies.stats.logistic import fit_logistic
from studies.stats.newton import Floats
from studies.stats.roc import Estimate, Mask

_NEAREST_TO_CERTAIN = 1e-6
_FEWEST_EXPECTED = 5


@dataclass(frozen=True)
class Calibration:
    in_the_large: Estimate  # in log odds: 0 is right, and below 0 the risks are too high
    slope: Estimate | None  # 1 is right; None where the risks are all alike, or split the outcomes


@dataclass(frozen=True)
class HosmerLemeshow:
    chi_squared: float
    degrees: int
    p: float


def brier(risk: Floats, outcome: Mask) -> float:
    return float(np.mean((risk - outcome) ** 2))


def calibration(risk: Floats, outcome: Mask, subject: NDArray[Any]) -> Calibration:
    """Both outcomes must occur."""
    log_odds = logit(np.clip(risk, _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))
    level = fit_logistic(np.empty((len(risk), 0)), outcome, subject, offset=log_odds).intercept
    if not overlap(log_odds, outcome):
        return Calibration(level, None)
    return Calibration(level, fit_logistic(log_odds[:, None], outcome, subject).estimates[0])


def overlap(score: NDArray[Any], outcome: Mask) -> bool:
    """Whether the outcome has a finite slope on this score."""
    yes, no = score[outcome], score[~outcome]
    return bool(len(yes) and len(no) and yes.min() < no.max() and no.min() < yes.max())


def hosmer_lemeshow(risk: Floats, outcome: Mask, *, fitted: int = 2) -> HosmerLemeshow | None:
    """A group for each distinct risk, joined to the next until it expects five of each outcome.

    `fitted` is the number of parameters that were fitted on these rows. None if too few groups.
    """
    risks, place, rows = np.unique(risk, return_inverse=True, return_counts=True)
    groups, open_group = [], np.zeros(3)
    for cell in np.column_stack([rows, rows * risks, np.bincount(place, outcome)]):
        open_group = open_group + cell
        if min(open_group[1], open_group[0] - open_group[1]) >= _FEWEST_EXPECTED:
            groups.append(open_group)
            open_group = np.zeros(3)
    if len(groups) <= fitted:
        return None
    groups[-1] += open_group
    size, expected, observed = np.transpose(groups)
    statistic = float(np.sum((observed - expected) ** 2 / (expected * (1 - expected / size))))
    degrees = len(groups) - fitted
    return HosmerLemeshow(statistic, degrees, float(chdtrc(degrees, statistic)))
