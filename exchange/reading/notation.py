"""One order of dates and one decimal mark hold for a whole file. Its cells may show which."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial
from typing import Any, Literal, NamedTuple

from django.db import models
from django.utils import timezone

from core.validators import quoted
from exchange.formats import BIRTH, Format
from exchange.reading import dates, numbers
from exchange.reading.gathering import Cells
from exchange.reading.options import Options, Question

# How far from now a year of two digits can be. Nobody is registered as a child.
YEARS_AHEAD, YEARS_AHEAD_FOR_BIRTH = 20, -15

Readings = Callable[[str], Mapping[str, Any]]


class Example(NamedTuple):
    row: int
    cell: str

    def __str__(self) -> str:
        return f"{quoted(self.cell.strip())} in row {self.row}"


@dataclass
class Notation:
    """For each column of dates or numbers, what a cell could mean, and which meaning holds."""

    dates: dict[str, Callable[[str], Mapping[str, date]]]
    numbers: dict[str, Callable[[str], Mapping[str, float]]]
    date_order: str = ""
    decimal_mark: str = ""  # blank where no cell depends on it
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def day(self, name: str, cell: str) -> date | None:
        return self.dates[name](cell).get(self.date_order or "dmy")

    def number(self, name: str, cell: str) -> float | None:
        found = self.numbers[name](cell)
        return (
            found.get(self.decimal_mark) if self.decimal_mark else next(iter(found.values()), None)
        )


def settle(cells: Cells, layout: Format, options: Options, separator: str) -> Notation:
    found = Notation({}, {}, options.date_order, options.decimal_mark)
    year = timezone.localdate().year
    for name in cells.columns:
        if name == BIRTH or isinstance(layout.fields[name], models.DateField):
            ahead = YEARS_AHEAD_FOR_BIRTH if name == BIRTH else YEARS_AHEAD
            found.dates[name] = cache(partial(_days, last_year=year + ahead))
        elif isinstance(layout.fields[name], models.FloatField | models.IntegerField):
            found.numbers[name] = cache(numbers.readings)
    if not found.date_order:
        _settle_dates(found, *_evidence(cells, found.dates))
    if not found.decimal_mark:
        _settle_numbers(found, *_evidence(cells, found.numbers), separator)
    for name in found.dates:
        inferred = (c for c in dict.fromkeys(cells.columns[name]) if dates.is_inferred(c.strip()))
        if cell := next((each for each in inferred if found.day(name, each)), None):
            found.notes.append(
                f"Some dates in {name} have no full year:"
                f" {quoted(cell.strip())} was read as {found.day(name, cell)}."
            )
    return found


def _days(cell: str, last_year: int) -> dict[str, date]:
    return dates.readings(cell.strip(), last_year)


def _evidence(
    cells: Cells, columns: Mapping[str, Readings]
) -> tuple[dict[str, Example], Example | None]:
    """For each notation a cell that fits it alone, and a cell that has two meanings."""
    examples: dict[str, Example] = {}
    for name, readings in columns.items():
        column = cells.columns[name]
        for cell in dict.fromkeys(column):
            found = readings(cell)
            if len(found) == 1 or len(set(found.values())) > 1:
                fits = next(iter(found)) if len(found) == 1 else "both," if "," in cell else "both"
                if fits not in examples:
                    examples[fits] = Example(cells.numbers[column.index(cell)], cell)
    with_comma, without = examples.pop("both,", None), examples.pop("both", None)
    return examples, with_comma or without


def _settle_dates(found: Notation, shown: dict[str, Example], doubtful: Example | None) -> None:
    if len(shown) == 1:
        (found.date_order,) = shown
    elif shown:
        why = f"{shown['dmy']} has the day first, and {shown['mdy']} the month."
        _ask(found, "date_order", f"{why} Which order holds for the file?", dates.ORDERS)
    elif doubtful:
        why = f"Every date fits both orders, such as {doubtful}."
        _ask(found, "date_order", f"{why} Does the day or the month come first?", dates.ORDERS)


def _settle_numbers(
    found: Notation, shown: dict[str, Example], doubtful: Example | None, separator: str
) -> None:
    if not doubtful:
        return
    # A file with commas between its cells, as Forewarn writes, has decimal points.
    usual = {"point"} if separator == "," and "," not in doubtful.cell else set()
    if len(marks := usual | shown.keys()) == 1:
        (found.decimal_mark,) = marks
    else:
        why = f"{doubtful} could have decimals or thousands."
        _ask(found, "decimal_mark", f"{why} How does the file write numbers?", numbers.MARKS)


def _ask(
    found: Notation,
    option: Literal["date_order", "decimal_mark"],
    text: str,
    choices: dict[str, str],
) -> None:
    found.questions.append(Question(option, text, choices))
