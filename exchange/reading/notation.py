"""One order of dates and one decimal mark hold for a whole file. Its cells may show which."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache, partial
from typing import Any, NamedTuple

from django.db import models
from django.utils import timezone

from core.errors import Refused
from core.validators import quoted
from exchange.formats import BIRTH, Format
from exchange.reading import dates, numbers
from exchange.reading.gathering import Cells
from exchange.reading.options import Options, Question
from exchange.reading.table import unguarded

# How far from now a year of two digits can be. Nobody is registered as a child.
YEARS_AHEAD, YEARS_AHEAD_FOR_BIRTH = 20, -15
DAYS_REMEMBERED = 50_000
MONTHS = 12
TOO_MANY_FOR_CHANCE = 5


class Example(NamedTuple):
    row: int
    cell: str

    def __str__(self) -> str:
        return f"{quoted(self.cell.strip())} in row {self.row}"


@dataclass
class Evidence:
    shown: dict[str, Example] = field(default_factory=dict)  # a cell that fits that notation alone
    doubtful: Example | None = None  # a cell with two meanings


@dataclass
class Notation:
    """For each column of dates or numbers, what a cell could mean, and which meaning holds."""

    date_order: str  # this and the mark stay blank where no cell depends on them
    decimal_mark: str
    dates: dict[str, Callable[[str], Mapping[str, date]]] = field(default_factory=dict)
    numbers: dict[str, Callable[[str], Mapping[str, float]]] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def day(self, name: str, cell: str) -> date | None:
        return self.dates[name](cell).get(self.date_order or "dmy")

    def number(self, name: str, cell: str) -> float | None:
        found = self.numbers[name](cell)
        return found.get(self.decimal_mark or next(iter(found), ""))


def settle(cells: Cells, layout: Format, options: Options, separator: str) -> Notation:
    found = Notation(options.date_order, options.decimal_mark)
    for name in cells.columns:
        if name == BIRTH or isinstance(layout.fields[name], models.DateField):
            found.dates[name] = _days(YEARS_AHEAD_FOR_BIRTH if name == BIRTH else YEARS_AHEAD)
        elif isinstance(layout.fields[name], models.FloatField | models.IntegerField):
            found.numbers[name] = lambda cell: numbers.readings(unguarded(cell))
    if not found.date_order:
        _settle_dates(found, _evidence(cells, found.dates))
        _ask_if_year_could_be_first(found, cells)
    if not found.decimal_mark:
        _settle_numbers(found, _evidence(cells, found.numbers), separator)
    for name in found.dates:
        distinct = list(dict.fromkeys(cells.columns[name]))
        _note_short_years(found, name, distinct)
        if not separator:
            _check_not_half_swapped(found, name, distinct)
    return found


def _days(years_ahead: int) -> Callable[[str], Mapping[str, date]]:
    last_year = timezone.localdate().year + years_ahead
    readings = lru_cache(DAYS_REMEMBERED)(partial(dates.readings, last_year=last_year))
    return lambda cell: readings(dates.without_time(unguarded(cell.strip())))


def _evidence(cells: Cells, columns: Mapping[str, Callable[[str], Mapping[str, Any]]]) -> Evidence:
    found = Evidence()
    for name, readings in columns.items():
        column = cells.columns[name]
        for cell in dict.fromkeys(column):
            meanings = readings(cell)
            if len(meanings) == 1 and (notation := next(iter(meanings))) not in found.shown:
                found.shown[notation] = Example(cells.numbers[column.index(cell)], cell)
            elif len(set(meanings.values())) > 1 and (
                # No custom settles 1,234, as one does 1.234.
                not found.doubtful or ("," in cell and "," not in found.doubtful.cell)
            ):
                found.doubtful = Example(cells.numbers[column.index(cell)], cell)
    return found


def _settle_dates(found: Notation, evidence: Evidence) -> None:
    shown = evidence.shown
    if len(shown) == 1:
        (found.date_order,) = shown
    elif shown or evidence.doubtful:
        why = (
            f"{shown['dmy']} has the day first, but {shown['mdy']} has the month first."
            if shown
            else f"Every date fits both orders, such as {evidence.doubtful}."
        )
        text = f"{why} Which order holds for the file?"
        found.questions.append(Question("date_order", text, dates.ORDERS))


def _ask_if_year_could_be_first(found: Notation, cells: Cells) -> None:
    """24-03-05 looks like proof that the day comes first, and may be 5 March 2024."""
    if found.date_order != "dmy":
        return
    example = ""
    for name, readings in found.dates.items():
        for cell in dict.fromkeys(cells.columns[name]):
            if len(readings(cell)) == 1:
                if not dates.could_start_with_year(cell):
                    return
                example = example or cell.strip()
    text = (
        f"Dates such as {quoted(example)} could start with the year. If they do, write it with"
        " four digits. If not, which order holds for the file?"
    )
    found.questions.append(Question("date_order", text, dates.ORDERS))


def _settle_numbers(found: Notation, evidence: Evidence, separator: str) -> None:
    if not (doubtful := evidence.doubtful):
        return
    # A file with commas between its cells, as Forewarn writes, has decimal points.
    usual = {"point"} if separator == "," and "," not in doubtful.cell else set()
    if len(marks := usual | evidence.shown.keys()) == 1:
        (found.decimal_mark,) = marks
    else:
        text = f"{doubtful} could have decimals or thousands. How does the file write numbers?"
        found.questions.append(Question("decimal_mark", text, numbers.MARKS))


def _note_short_years(found: Notation, name: str, cells: list[str]) -> None:
    for cell in cells:
        if (day := found.day(name, cell)) and str(day.year) not in cell:
            found.notes.append(
                f"Some dates in {name} have no full year: {quoted(cell.strip())} was read as {day}."
            )
            return


def _check_not_half_swapped(found: Notation, name: str, cells: list[str]) -> None:
    """A spreadsheet that expects the other order swaps what it can, and leaves the rest."""
    converted: set[date] = set()
    left = []
    for cell in cells:
        meanings = found.dates[name](cell)
        days = set(meanings.values())
        if len(meanings) == 1:
            left.append(cell)
        elif len(days) > 1 or any(day.day > MONTHS for day in days):
            return
        else:
            converted |= days
    if left and len(converted) >= TOO_MANY_FOR_CHANCE:
        raise Refused(
            f"In {name}, days up to the 12th are date cells, and later ones such as"
            f" {quoted(left[0])} are text. A spreadsheet does that when it swaps days and months."
            " Load the file that this workbook was made from."
        )
