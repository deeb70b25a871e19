"""A table of facts, held as small integers, so that a rule runs once for each distinct value."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from scoring.engine.calendar import Integers, Mask

_LARGEST_KEY = 2**62


@dataclass(frozen=True)
class Column:
    """Row n holds `values[codes[n]]`. None is a missing value."""

    codes: Integers
    values: Sequence[Any]

    @classmethod
    def of(cls, cells: Sequence[Hashable]) -> Self:
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
        codes = np.fromiter(map(places.__getitem__, cells), np.int64, len(cells))
        return cls(codes, [None if cell == "" else cell for cell in places])

    @classmethod
    def of_array(cls, cells: NDArray[Any], missing: Mask | None = None) -> Self:
        values, codes = np.unique(cells, return_inverse=True)
        if missing is not None:
            codes[missing] = len(values)
        return cls(codes, [*values.tolist(), None])

    def map(self, convert: Callable[[Any], Hashable]) -> "Column":
        """Convert each value that is not missing."""
        converted = Column.of([None if v is None else convert(v) for v in self.values])
        return Column(converted.codes[self.codes], converted.values)

    def take(self, rows: Integers) -> "Column":
        return Column(self.codes[rows], self.values)

    def cells(self) -> list[Any]:
        values = np.fromiter(self.values, object, len(self.values))
        cells: list[Any] = values[self.codes].tolist()
        return cells

    @cached_property
    def missing(self) -> Mask:
        return np.array([value is None for value in self.values], bool)[self.codes]

    @cached_property
    def members(self) -> frozenset[str]:
        """Every code in a column of lists."""
        return frozenset(code for value in self.values if value for code in value)


@dataclass(frozen=True)
class Facts:
    columns: Mapping[str, Column]

    @classmethod
    def of_one(cls, values: Mapping[str, Any]) -> Self:
        first = np.zeros(1, np.int64)
        return cls({name: Column(first, [value]) for name, value in values.items()})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())).codes)

    def rows(self) -> Iterator[tuple[Any, ...]]:
        return zip(*(column.cells() for column in self.columns.values()), strict=True)

    def patterns(self) -> tuple["Facts", Integers]:
        """The distinct rows, and which of them each row is."""
        key, possible = np.zeros(len(self), np.int64), 1
        for column in self.columns.values():
            if possible * len(column.values) >= _LARGEST_KEY:
                key, possible = np.unique(key, return_inverse=True)[1], len(self)
            key, possible = key * len(column.values) + column.codes, possible * len(column.values)
        _, first, pattern_of = np.unique(key, return_index=True, return_inverse=True)
        return Facts({name: c.take(first) for name, c in self.columns.items()}), pattern_of
