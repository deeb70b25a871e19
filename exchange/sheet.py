"""A file's rows, read and checked cell by cell, with what is wrong with them."""

import csv
import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress, islice
from pathlib import Path
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

from core.errors import Refused
from core.validators import quoted
from exchange import cells
from exchange.formats import Format

CHUNK_ROWS = 1_000
VALUES_REMEMBERED = 40_000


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
        refused = self.refused(columns)
        self.keep([number not in refused for number in self.numbers])

    def keep(self, wanted: Sequence[bool]) -> None:
        if not all(wanted):
            self.numbers = list(compress(self.numbers, wanted))
            self.columns = {name: list(compress(c, wanted)) for name, c in self.columns.items()}

    def refuse_disagreements(self, key: Sequence[str], columns: Iterable[str]) -> list[bool]:
        """Refuse all the rows of a key on which `columns` differ. Returns which rows came first."""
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


def read(path: Path, layout: Format) -> Sheet:
    rows = _rows(path)
    _, header = next(rows, (0, []))
    places = _places(header, layout)
    sheet = Sheet({name: [] for name in places})
    # Most columns repeat their values, and each distinct one is validated only once.
    readers = {
        name: lru_cache(VALUES_REMEMBERED)(cells.reader(layout.fields[name])) for name in places
    }
    while chunk := list(islice(rows, CHUNK_ROWS)):
        _add(sheet, chunk, places, readers)
    # A refused cell is now None. Its row stays for the other checks, unless it has no key.
    sheet.drop_refused(columns=layout.key)
    firsts = sheet.refuse_disagreements(layout.key, places)
    refused = sheet.refused()
    sheet.keep([first or n in refused for first, n in zip(firsts, sheet.numbers, strict=True)])
    return sheet


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    number = 0
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            for number, row in enumerate(csv.reader(file, strict=True), 1):
                if any(map(str.strip, row)):
                    yield number, row
    except UnicodeDecodeError:
        raise Refused(f"{path.name} is not UTF-8 text. Save it as “CSV UTF-8”.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Refused(f"{path.name} is not a whole gzip file: {error}.") from None
    except csv.Error as error:
        raise Refused(f"Row {number + 1} is not CSV, perhaps for a stray quote: {error}.") from None


def _places(header: list[str], layout: Format) -> dict[str, int]:
    names = [name.strip().lower() for name in header]
    places = {name: place for place, name in enumerate(names) if name}
    if not places:
        raise Refused("The file is empty.")
    # A column that was skipped for a slip in its name could leave an exclusion out of a score.
    faults = [
        *(f"there is no {name} column" for name in layout.required if name not in places),
        *(f"{quoted(name)} is not a known column" for name in places if name not in layout.fields),
        *(f"{name} comes twice" for name in places if names.count(name) > 1),
    ]
    if faults:
        raise Refused(
            f"The header does not fit: {'; '.join(faults)}.\nThe first row must name the columns,"
            f" with commas between them, from: {', '.join(layout.fields)}."
        )
    return places


def _add(
    sheet: Sheet,
    chunk: list[tuple[int, list[str]]],
    places: Mapping[str, int],
    readers: Mapping[str, Callable[[str], Any]],
) -> None:
    start, width = len(sheet.numbers), max(places.values()) + 1
    sheet.numbers += [number for number, _ in chunk]
    for place, (_, row) in enumerate(chunk, start):
        if len(row) != width or width != len(places):
            # Some programs drop a blank last cell. Any shorter, and the row was cut off.
            if len(row) < width - 1:
                sheet.refuse(place, "", f"The row ends after {len(row)} of its {width} cells.")
            row += [""] * (width - len(row))
            if any(cell.strip() for n, cell in enumerate(row) if n not in places.values()):
                sheet.refuse(place, "", "A cell has no heading. Put text with a comma in quotes.")
    for name, column in places.items():
        read_cell, values = readers[name], sheet.columns[name]
        for _, row in chunk:
            try:
                values.append(read_cell(row[column]))
            except ValidationError as error:
                sheet.refuse(len(values), name, " ".join(error.messages))
                values.append(None)
