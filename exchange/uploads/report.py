"""What a dry run found, small enough to read however many rows are wrong."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pydantic import BaseModel

from exchange.reading import Options
from exchange.sheet import Problem

MOST_GROUPS = 30
MOST_EXAMPLES = 3
MOST_ROWS_NAMED = 10
# What differs between two problems of one kind: a quoted value, or a number or date.
PARTICULARS = re.compile(r"""(?<!\w)(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|“.*?”|-?\d[\w.,:+-]*)""")


class Example(NamedTuple):
    row: int
    message: str


class Group(BaseModel):
    """Problems of one kind in one column."""

    column: str
    rows: int = 0
    first_rows: list[int] = []
    examples: list[Example] = []

    def add(self, problem: Problem) -> None:
        self.rows += 1
        if len(self.first_rows) < MOST_ROWS_NAMED:
            self.first_rows.append(problem.row)
        shown = self.examples
        if len(shown) < MOST_EXAMPLES and all(each.message != problem.message for each in shown):
            shown.append(Example(problem.row, problem.message))


class Report(BaseModel):
    # What the load must repeat: the kept mapping or the records may change in the meantime.
    options: Options
    fingerprint: str
    flags: dict[str, int]
    notes: list[str]
    problems: list[Group]
    other_problems: int


def grouped(problems: Iterable[Problem]) -> tuple[list[Group], int]:
    """The commonest kinds, and how many problems are of rarer ones."""
    groups: dict[tuple[str, str], Group] = {}
    for problem in problems:
        kind = problem.column, PARTICULARS.sub("", problem.message)
        if kind not in groups:
            groups[kind] = Group(column=problem.column)
        groups[kind].add(problem)
    ordered = sorted(groups.values(), key=lambda group: -group.rows)
    return ordered[:MOST_GROUPS], sum(group.rows for group in ordered[MOST_GROUPS:])
