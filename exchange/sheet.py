"""A file's rows, read and checked cell by cell, with what is wrong with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, NamedTuple


class Problem(NamedTuple):
    row: int  # as a spreadsheet numbers it
    column: str
    message: str

    def __str__(self) -> str:
        return f"Row {self.row}{f', {self.column}' if self.column else ''}: {self.message}"


@dataclass
class Sheet:
    columns: dict[str, list[Any]]
    numbers: list[int] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # such as the columns that were left out

    def refuse(self, place: int, column: str, message: str) -> None:
        self.problems.append(Problem(self.numbers[place], column, message))

    def refused(self, columns: Sequence[str] = ()) -> set[int]:
        """The numbers of the rows with a problem, in `columns` if any are given."""
        return {each.row for each in self.problems if not columns or each.column in columns}

    def drop_refused(self, columns: Sequence[str] = ()) -> None:
        if refused := self.refused(columns):
            self.keep([number not in refused for number in self.numbers])

    def keep(self, wanted: Sequence[bool]) -> None:
        if not all(wanted):
            self.numbers = list(compress(self.numbers, wanted))
            self.columns = {name: list(compress(c, wanted)) for name, c in self.columns.items()}

    def drop_repeats(self, key: Sequence[str]) -> None:
        """A row that comes twice counts once. Rows that disagree stay, and are refused."""
        firsts = self.refuse_disagreements(key, list(self.columns))
        if not all(firsts):
            refused = self.refused()
            self.keep(
                [first or n in refused for first, n in zip(firsts, self.numbers, strict=True)]
            )

    def refuse_disagreements(self, key: Sequence[str], columns: Iterable[str]) -> list[bool]:
        """Refuse all the rows of a key on which `columns` differ. Returns which rows came first."""
        if len(set(self.columns[key[0]])) == len(self.numbers):
            return [True] * len(self.numbers)
        firsts: dict[Any, int] = {}
        keys = zip(*(self.columns[name] for name in key if name in self.columns), strict=True)
        first_of = [firsts.setdefault(each, place) for place, each in enumerate(keys)]
        repeats = [(place, first) for place, first in enumerate(first_of) if place != first]
        clashes = {
            first: (name, place)
            for name in columns
            if (column := self.columns.get(name))
            for place, first in repeats
            if column[place] != column[first]
        }
        for place, first in enumerate(first_of):
            if first in clashes:
                name, other = clashes[first]
                rows = f"Rows {self.numbers[first]} and {self.numbers[other]}"
                self.refuse(place, name, f"{rows} have the same {' and '.join(key)}, and disagree.")
        return [place == first for place, first in enumerate(first_of)]
