"""Estimates as the cells of a table."""

from reports.numbers import percent, written
from reports.report import Column, Figure, share
from scoring.engine.receipt import span
from studies.cohorts.cohort import Rows
from studies.findings import Cell
from studies.stats.censored import Share
from studies.stats.roc import Estimate

INTERVAL = "95% interval"
OCCASIONS = {Rows.COMPLAINTS: "Complaints", Rows.PERIODS: "Times scored", Rows.EPISODES: "Stays"}


def per_cent(part: float) -> float:
    return percent(round(part, 12), 1) or 0.0


def per_cent_text(part: float) -> str:
    value = per_cent(part)
    return f"{value:.1f}" if value >= 1 else written(value)


def share_columns(name: str) -> list[Column]:
    return [share(name), Column(INTERVAL)]


def share_cells(found: Share | None) -> list[Cell]:
    return [per_cent(found.value), share_interval(found)] if found else [None, None]


def share_interval(found: Share) -> str:
    return f"{per_cent_text(found.low)} to {per_cent_text(found.high)}"


def share_text(found: Share | None) -> str | None:
    """With its interval, for a table that has no room for another column."""
    return f"{per_cent_text(found.value)}% ({share_interval(found)})" if found else None


def range_text(ends: tuple[float, float] | None) -> str | None:
    return f"{span(*map(per_cent, ends))}%" if ends else None


def c_cells(c: Estimate | None) -> list[Cell]:
    return [round(c.value, 3), c_interval(c)] if c else [None, None]


def c_interval(c: Estimate) -> str:
    return f"{max(c.low, 0):.3f} to {min(c.high, 1):.3f}"


def c_figure(label: str, c: Estimate) -> Figure:
    return Figure(label, round(c.value, 3), detail=f"{INTERVAL} {c_interval(c)}", decimals=3)


def p_text(p: float) -> str:
    return "under 0.001" if p < 0.001 else f"{p:.3f}"


def gain_interval(gain: Estimate) -> str:
    return f"{gain.low:+.3f} to {gain.high:+.3f}"
