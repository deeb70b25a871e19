"""Stored rows that get other values, whether by an import or by its undoing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import compress
from operator import ne
from typing import Any, NamedTuple, Self

from core import bulk
from core.models import Record

Row = tuple[Any, ...]

# Millions of changes share a few sets of fields.
_shared: Callable[[tuple[str, ...]], tuple[str, ...]] = cache(lambda fields: fields)


class Change(NamedTuple):
    """Only the fields that differ, with their values as the database holds them."""

    pk: int
    key: Row
    fields: tuple[str, ...]
    before: Row
    after: Row

    @classmethod
    def between(cls, pk: int, key: Row, fields: Sequence[str], before: Row, after: Row) -> Self:
        differs = list(map(ne, before, after))
        return cls(
            pk,
            key,
            _shared(tuple(compress(fields, differs))),
            tuple(compress(before, differs)),
            tuple(compress(after, differs)),
        )

    @property
    def overwritten(self) -> dict[str, Any]:
        return dict(zip(self.fields, self.before, strict=True))

    @property
    def for_the_trail(self) -> dict[str, Any]:
        values = zip(self.fields, self.before, self.after, strict=True)
        return {name: {"from": old, "to": new} for name, old, new in values}


def write(model: type[Record], changes: Iterable[Change]) -> None:
    """Fields that stay as they are cost no check and no work on an index."""
    alike = defaultdict(list)
    for change in changes:
        alike[change.fields].append(change)
    for fields, group in alike.items():
        for chunk in bulk.chunks(group, bulk.ROWS_AT_ONCE):
            bulk.update(model, fields, [(*change.after, change.pk) for change in chunk])


def replaced(changes: Iterable[Change]) -> dict[str, list[Any]]:
    """For each field, the values that were overwritten."""
    found = defaultdict(list)
    for change in changes:
        for name, value in zip(change.fields, change.before, strict=True):
            found[name].append(value)
    return found
