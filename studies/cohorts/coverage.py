"""Which months the records cover. A stray case does not show that the years around it are there."""

from datetime import date

import numpy as np

from scoring.engine.calendar import Days

# Beyond a silence, up to this share of the cases are strays.
STRAY_SHARE = 0.1
# Back-dated cases may also trickle in, with no silence.
TRICKLE_SHARE = 0.002
SHORTEST_SILENCE = 183
# Chance gives a gap of this many usual ones about once in 500 million.
USUAL_GAPS_IN_A_SILENCE = 20


def whole_months(days: Days) -> tuple[date, date]:
    """The first day of the first month, and the last day of the last."""
    first, last = (day.astype("datetime64[M]") for day in (days.min(), days.max()))
    return first.item(), ((last + 1).astype("datetime64[D]") - 1).item()


def without_strays(days: Days) -> Days:
    days = np.sort(days)
    resumed = 1 + np.flatnonzero(np.diff(days) > _longest_gap(days))
    strays = STRAY_SHARE * len(days)
    first = resumed[resumed <= strays].max(initial=int(TRICKLE_SHARE * len(days)))
    end = resumed[resumed >= len(days) - strays].min(initial=len(days))
    return days[first:end]


def silences(days: Days, start: date, end: date) -> list[tuple[date, date]]:
    """The stretches between these dates that are too long to lack a case by chance."""
    ends = np.array([start, end], "datetime64[D]")
    marks = np.union1d(days[(days > ends[0]) & (days < ends[1])], ends)
    quiet = np.flatnonzero(np.diff(marks) > _longest_gap(days))
    return list(zip(marks[quiet].tolist(), marks[quiet + 1].tolist(), strict=True))


def _longest_gap(days: Days) -> np.timedelta64:
    """The usual gap is the mean in the middle half of the records, which strays cannot reach."""
    gaps = np.diff(np.unique(days)).astype(np.int64)
    middle = gaps[len(gaps) // 4 : len(gaps) - len(gaps) // 4]
    # One hole in the records is no part of what is usual.
    usual = np.sort(middle)[:-1].mean() if len(middle) > 1 else 0
    return np.timedelta64(max(SHORTEST_SILENCE, int(USUAL_GAPS_IN_A_SILENCE * usual)), "D")
