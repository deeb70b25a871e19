"""Calendar months and years on arrays of days, clamped to the month's end."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Days = NDArray[np.datetime64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]

NEVER = np.datetime64("NaT", "D")
LAST_DAY = np.datetime64("9999-12-31")  # which registers write for "no end"


def days(values: Sequence[str | None]) -> Days:
    """From ISO text. A blank is NaT, which compares false with every day."""
    return np.array([value or "" for value in values], dtype="datetime64[D]")


def add_months(start: Days, months: Integers | int) -> Days:
    month = start.astype("datetime64[M]")
    target = month + months
    last_day = (target + 1).astype("datetime64[D]") - 1
    moved: Days = np.minimum(target.astype("datetime64[D]") + (start - month), last_day)
    return moved


def whole_months(start: Days, end: Days) -> Integers:
    """Counted forward from `start`: 31 August to 28 February is six."""
    months = (end.astype("datetime64[M]") - start.astype("datetime64[M]")).astype(np.int64)
    months[np.isnat(start)] = 0
    whole: Integers = months - (add_months(start, months) > end)
    return whole
