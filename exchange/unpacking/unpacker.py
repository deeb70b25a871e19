"""A program that turns a workbook into lines of JSON.

calamine gives 32 bytes to every cell between a sheet's corners, so one stray cell in a tiny file
can take 3 GB, and it aborts the process when memory runs out. Hence a process of its own, which
does not load Django.
"""

import json
import os
import resource
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile, is_zipfile

import python_calamine as calamine

from exchange.unpacking import blind_spots

# These end the text of a cell that holds a fraction, a date or an error. `strip` takes them off.
NUMBER_MARK, DATE_MARK, ERROR_MARK = "\x1f", "\x1d", "\x1e"
NO_RESULT = f"={ERROR_MARK}"  # a formula that has never been worked out
EXACT_BELOW = 1e15  # a spreadsheet keeps 15 digits


def as_text(value: Any) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float() | int() if abs(value) >= EXACT_BELOW:
            return f"{value:.16E}{NUMBER_MARK}"
        case float():
            return str(int(value)) if value.is_integer() else f"{value}{NUMBER_MARK}"
        case datetime() if value.time() == time.min:
            return f"{value.date()}{DATE_MARK}"
        case date():
            return f"{value}{DATE_MARK}"
        case calamine.CellError():
            return f"{value.value}{ERROR_MARK}"
        case _:
            return str(value)


def load(book: calamine.CalamineWorkbook, name: str) -> tuple[calamine.CalamineSheet, list[Any]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def rows(
    sheet: calamine.CalamineSheet, merged: list[Any], unsaved: dict[int, list[int]]
) -> Iterator[tuple[int, list[str]]]:
    """A cell that is merged down several rows belongs to each of them."""
    left = sheet.start[1] if sheet.start else 0  # `iter_rows` starts at row 1, but not column A
    starting = defaultdict(list)
    for (top, column), (bottom, _) in merged:
        if bottom > top and left <= column < left + sheet.width:
            starting[top].append((column, bottom))
    carried: list[tuple[int, int, str]] = []
    values: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for place, row in enumerate(values):
        if row.count("") == len(row) and place not in unsaved:
            continue
        cells = [""] * left + [cell if type(cell) is str else as_text(cell) for cell in row]
        for column in unsaved.get(place, ()):
            if column < len(cells):  # any further has no heading
                cells[column] = NO_RESULT
        if starting:
            carried = [each for each in carried if each[1] >= place]
            carried += [(column, end, cells[column]) for column, end in starting.get(place, ())]
            for column, _, text in carried:
                cells[column] = cells[column] or text
        if any(map(str.strip, cells)):
            yield place + 1, cells


def say(message: object) -> None:
    sys.stdout.write(json.dumps(message) + "\n")
    sys.stdout.flush()


def main() -> None:
    """Names the sheets. Then, for each line that names one, gives its last cell and its rows."""
    descriptor, memory, seconds = map(int, sys.argv[1:])
    limits = {resource.RLIMIT_AS: memory, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        with suppress(ValueError):  # the system's own limit is lower
            resource.setrlimit(kind, (limit, limit))
    file = os.fdopen(descriptor, "rb")
    book = calamine.load_workbook(file)
    say(
        {
            each.name: each.visible == calamine.SheetVisibleEnum.Visible
            for each in book.sheets_metadata
            if each.typ == calamine.SheetTypeEnum.WorkSheet
        }
    )
    for line in sys.stdin.buffer:
        give(book, file, **json.loads(line))


def give(
    book: calamine.CalamineWorkbook,
    file: IO[bytes],
    name: str,
    *,
    most: int | None,
    chunk_rows: int,
    cells: int,
) -> None:
    sheet, merged = load(book, name)
    last_row, last_column = sheet.end or (0, 0)
    say([last_row, last_column])
    if (last_row + 1) * (last_column + 1) <= cells:
        unseen = blind_spots.BlindSpots()
        if not most and is_zipfile(file):
            unseen = blind_spots.find(ZipFile(file), name)
        wanted = islice(rows(sheet, merged + unseen.merged, unseen.formulas), most)
        while chunk := list(islice(wanted, chunk_rows)):
            say(chunk)
    say([])


if __name__ == "__main__":
    try:
        main()
    except (calamine.CalamineError, MemoryError) as error:
        sys.exit(f"{type(error).__name__}: {error}")
