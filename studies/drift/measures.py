"""What changed between two validations, and whether it counts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from reports.numbers import Z_95

CONFIDENCE = 99.7
Z = NormalDist().inv_cdf(0.5 + CONFIDENCE / 200)
LEAST_FALL_IN_C = 0.03
LEAST_RISK_RATIO = 1.25
LEAST_POINTS = 10  # a risk of 85% cannot rise by a quarter

METHOD = (
    f"A change counts as drift only if its {CONFIDENCE}% interval leaves out no change, and it is"
    f" large enough to matter: the c-statistic falls by {LEAST_FALL_IN_C}, or the risk at the same"
    f" scores moves up or down by a factor of {LEAST_RISK_RATIO}, or by {LEAST_POINTS} points."
    " The interval is wide because the check is made every month."
)

Results = Mapping[str, Any]


@dataclass(frozen=True)
class Change:
    measure: str
    before: float
    now: float
    error: float
    tolerated: tuple[float, float]  # a value between these is too near to matter
    warning: str
    decimals: int

    @property
    def interval(self) -> tuple[float, float]:
        return self.now - self.before - Z * self.error, self.now - self.before + Z * self.error

    @property
    def is_drift(self) -> bool:
        low, high = self.interval
        return not self._tolerates(self.now) and not low <= 0 <= high

    @property
    def rules_out_drift(self) -> bool:
        return all(self._tolerates(self.before + end) for end in self.interval)

    def _tolerates(self, value: float) -> bool:
        return self.tolerated[0] < value < self.tolerated[1]


def changes(before: Results, now: Results) -> list[Change]:
    """The two periods are taken as independent. They share people, which only errs towards calm."""
    return [each for each in (_ranking(before, now), _risk(before, now)) if each]


def _ranking(before: Results, now: Results) -> Change:
    old, new = before["c_statistic"], now["c_statistic"]
    return Change(
        "c-statistic",
        old,
        new,
        math.hypot(before["c_error"], now["c_error"]),
        (old - LEAST_FALL_IN_C, math.inf),
        f"it ranks less well than it did (c-statistic {new:.2f}, down from {old:.2f})",
        decimals=3,
    )


def _risk(before: Results, now: Results) -> Change | None:
    """The earlier risks are weighted to today's scores, so that a new mix of scores is no drift."""
    earlier = {tuple(band["scores"]): band for band in before["risk_by_band"] if band["interval"]}
    pairs = [
        (earlier[tuple(band["scores"])], band)
        for band in now["risk_by_band"]
        if band["interval"] and tuple(band["scores"]) in earlier
    ]
    if not pairs:
        return None
    rows = sum(band["rows"] for _, band in pairs)
    weights = [band["rows"] / rows for _, band in pairs]
    then, lately = zip(*pairs, strict=True)
    old, old_error = _weighted(then, weights, before)
    new, new_error = _weighted(lately, weights, now)
    return Change(
        "Risk at the same scores, in per cent",
        old,
        new,
        math.hypot(old_error, new_error),
        (
            max(old / LEAST_RISK_RATIO, old - LEAST_POINTS),
            min(old * LEAST_RISK_RATIO, old + LEAST_POINTS),
        ),
        f"the same scores now carry a risk of {new:.1f}%, where they carried {old:.1f}%",
        decimals=1,
    )


def _weighted(
    bands: Sequence[Results], weights: list[float], whole: Results
) -> tuple[float, float]:
    """One person may be in several bands, so the error is at least that of the whole period."""
    pairs = list(zip(bands, weights, strict=True))
    error = math.hypot(*(weight * _error(band["interval"]) for band, weight in pairs))
    risk = sum(weight * band["percent"] for band, weight in pairs)
    return risk, max(error, _error(whole["risk_interval"] or (0, 0)))


def _error(interval: Sequence[float]) -> float:
    return (interval[1] - interval[0]) / (2 * Z_95)
