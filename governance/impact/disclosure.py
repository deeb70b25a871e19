"""Keeps a table from describing a group so small that its members could be named."""

from collections.abc import Mapping
from typing import TypeVar

SMALLEST_GROUP = 10

Group = TypeVar("Group")


def pooled(sizes: Mapping[Group, int]) -> set[Group]:
    """The groups to show as one. The pool is never small, or subtraction would give it away."""
    pool: set[Group] = set()
    total = 0
    for group in sorted(sizes, key=sizes.__getitem__):
        if sizes[group] >= SMALLEST_GROUP and not 0 < total < SMALLEST_GROUP:
            break
        pool.add(group)
        total += sizes[group]
    return pool
