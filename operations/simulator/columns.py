"""Drawing and shaping whole columns. Text is held in object arrays, which `+` joins."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Column = NDArray[Any]
Table = dict[str, Column]

DAYS_IN_YEAR = 365.25
LIST_SEPARATOR = ";"


def texts(values: Iterable[str]) -> Column:
    return np.array(list(values), dtype=object)


def pick(rng: Generator, weights: Mapping[str, float], size: int) -> Column:
    """Keys drawn in proportion to their weights."""
    shares = np.array(list(weights.values()), dtype=float)
    return rng.choice(texts(weights), size, p=shares / shares.sum())


def pick_by_group(
    rng: Generator, groups: Column, weights: Mapping[str, Mapping[str, float]]
) -> Column:
    """For each row, a key drawn by the weights of the row's group."""
    picked = np.empty(len(groups), dtype=object)
    for group, group_weights in weights.items():
        members = np.flatnonzero(groups == group)
        picked[members] = pick(rng, group_weights, len(members))
    return picked


def evenly(values: Iterable[str]) -> dict[str, float]:
    return dict.fromkeys(values, 1.0)


def chance(rng: Generator, probability: float | Column, size: int) -> Column:
    return rng.random(size) < probability


def look_up(table: Mapping[str, float], keys: Column) -> Column:
    return np.array([table[key] for key in keys], dtype=float)


def banded(from_limits: Mapping[int, float], values: Column) -> Column:
    """For each value, the entry of the highest limit that it reaches."""
    return np.array(list(from_limits.values()))[np.digitize(values, list(from_limits)) - 1]


def spread(rng: Generator, quantiles: Mapping[int, float], size: int) -> Column:
    """Numbers drawn so that each key has the given share of them below it."""
    return np.interp(rng.random(size), list(quantiles.values()), list(quantiles))


def days(count: float | Column) -> Column:
    return np.asarray(np.floor(count)).astype("timedelta64[D]")


def years_between(earlier: Column | np.datetime64, later: Column | np.datetime64) -> Column:
    return np.asarray((later - earlier) / days(1) / DAYS_IN_YEAR)


def numbered(prefix: str | Column, numbers: Column, digits: int) -> Column:
    return np.asarray(prefix + texts(f"{number:0{digits}}" for number in numbers.tolist()))


def blank(values: Column, missing: Column) -> Column:
    """The values, with None (an empty cell in the file) where they are missing."""
    cells = values.astype(object)
    cells[missing] = None
    return cells


def appended(lists: Column, items: Column, where: Column) -> Column:
    """The `;` lists, each with its row's item added where asked."""
    longer = lists.copy()
    longer[where & (lists != "")] += LIST_SEPARATOR
    longer[where] += items[where]
    return longer


def yes_or_no(truths: Column) -> Column:
    return np.where(truths, "yes", "no")
