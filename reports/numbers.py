"""Shares, their intervals, and numbers in words."""

import math
import statistics
from collections.abc import Collection

Z_95 = statistics.NormalDist().inv_cdf(0.975)
NOTHING = "–"


def percent(part: float, whole: float) -> float | None:
    """Rounded, but never to none or to all unless it is."""
    if not whole:
        return None
    share = 100 * part / whole
    if share < 1:
        return float(f"{share:.2g}")
    return min(round(share, 1), 99.9) if part < whole else round(share, 1)


def interval(part: int, whole: int) -> tuple[float | None, float | None]:
    """Wilson's 95% interval, in per cent. It stays sound for small counts and rare events."""
    if not whole:
        return None, None
    centre = part + Z_95**2 / 2
    reach = Z_95 * math.sqrt(part * (whole - part) / whole + Z_95**2 / 4)
    low = percent(centre - reach, whole + Z_95**2) if part else 0.0
    return low, percent(centre + reach, whole + Z_95**2) if part < whole else 100.0


def median(values: Collection[int]) -> float | None:
    return float(statistics.median(values)) if values else None


def written(value: float | None, unit: str = "") -> str:
    return NOTHING if value is None else f"{value:,.10g}{unit}"


def counted(count: float, noun: str) -> str:
    return f"{written(count)} {noun}{'' if count == 1 else 's'}"
