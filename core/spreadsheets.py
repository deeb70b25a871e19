"""CSV and xlsx that are safe to open in a spreadsheet."""

import csv
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import date, datetime, tzinfo
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from django.conf import settings
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import get_valid_filename

Rows = Iterable[Sequence[Any]]  # the header, and then the records

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# A spreadsheet would run these as formulas, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read UTF-8
ROWS_AT_ONCE = 250
BYTES_AT_ONCE = 2**16

# Excel's limits
SHEET_ROWS = 1_048_576
CELL_LENGTH = 32_767  # in UTF-16, where an emoji counts twice
FIRST_DAY = date(1900, 3, 1)  # it takes 1900 for a leap year

CUT = CELL_LENGTH // 2 - 50
CONTINUED = re.compile(r" \[continued in column ([A-Z]{1,3})\]")
# A workbook spells a control character as _x0007_, so text that looks like that is spelt too.
SPELT = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
STYLES = {
    "heading": {"bold": True, "bottom": 1},
    "text": {"num_format": "@"},
    "day": {"num_format": "yyyy-mm-dd"},
    "moment": {"num_format": "yyyy-mm-dd hh:mm:ss"},
}


class _Exact(float):
    """XlsxWriter keeps 16 digits, and some numbers need 17 to come back as they were."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0")


def attachment(name: str, file_type: str, content: Iterable[bytes]) -> StreamingHttpResponse:
    response = StreamingHttpResponse(content, CONTENT_TYPES[file_type])
    file_name = get_valid_filename(f"{name}.{file_type}")
    response["Content-Disposition"] = content_disposition_header(True, file_name) or ""
    return response


def spreadsheet(
    rows: Rows, file_type: str, title: str, *, for_program: bool = False
) -> Iterator[bytes]:
    if file_type == "xlsx":
        return xlsx(rows, title)
    return csv_bytes(rows, start="" if for_program else BYTE_ORDER_MARK)


def write_csv(rows: Iterable[Iterable[Any]], write: Callable[[str], object]) -> None:
    """With plain line ends, for the shell."""
    # The csv module quotes a carriage return inside a cell only if rows end with one.
    lines = SimpleNamespace(write=lambda line: write(line.removesuffix("\r\n") + "\n"))
    csv.writer(lines).writerows(map(_csv_cell, row) for row in rows)


def csv_bytes(rows: Rows, start: str = "") -> Iterator[bytes]:
    remaining, lines = iter(rows), [start]
    while batch := list(islice(remaining, ROWS_AT_ONCE)):
        write_csv(batch, lines.append)
        yield "".join(lines).encode()
        lines.clear()


def _csv_cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, float) else value


def xlsx(rows: Rows, title: str, *, text_columns: Collection[str] = ()) -> Iterator[bytes]:
    """Nothing comes until the last row is written, since a workbook is an archive.

    What is typed later into `text_columns` stays text, and so keeps its leading zeros.
    """
    from xlsxwriter import Workbook  # slow to load, and most commands never need it

    with TemporaryDirectory(dir=settings.HOME.scratch) as folder:
        path = Path(folder, "book.xlsx")
        with Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book:
            _fill(book, iter(rows), title, text_columns)
        file = path.open("rb")
    with file:  # it has no name by now, so a download that is cut off leaves nothing
        yield from iter(partial(file.read, BYTES_AT_ONCE), b"")


def _fill(
    book: Any, rows: Iterator[Sequence[Any]], title: str, text_columns: Collection[str]
) -> None:
    """Rows that do not fit go on in another sheet, under the same header."""
    header, zone = list(map(str, next(rows))), timezone.get_current_timezone()
    styles = {name: book.add_format(style) for name, style in STYLES.items()}
    while True:
        sheet = book.add_worksheet()
        # XlsxWriter's own garbles text in which two such spellings overlap.
        sheet._escape_control_characters = partial(SPELT.sub, lambda m: f"_x{ord(m[0]):04X}_")
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(header):
            width = min(max(len(name) + 3, 19), 50)
            sheet.set_column(place, place, width, styles["text"] if name in text_columns else None)
            sheet.write_string(0, place, name, styles["heading"])
        for number, row in enumerate(islice(rows, SHEET_ROWS - 1), 1):
            _write(sheet, number, row, styles, zone)
        if (following := next(rows, None)) is None:
            break
        rows = chain([following], rows)
    sheets = book.worksheets()
    for number, sheet in enumerate(sheets, 1):
        sheet.name = f"{title[:22]} {number} of {len(sheets)}" if sheets[1:] else title[:31]


def _write(
    sheet: Any, number: int, row: Sequence[Any], styles: dict[str, Any], zone: tzinfo
) -> None:
    """Never with `sheet.write`, which makes formulas and links of some text."""
    for place, value in enumerate(_spread(row)):
        if value is None or value == "":
            continue
        if isinstance(value, datetime):
            sheet.write_datetime(number, place, timezone.make_naive(value, zone), styles["moment"])
        elif isinstance(value, date) and value >= FIRST_DAY:
            sheet.write_datetime(number, place, value, styles["day"])
        elif isinstance(value, bool):
            sheet.write_string(number, place, _csv_cell(value), styles["text"])
        elif isinstance(value, int | float) and math.isfinite(value):
            sheet.write_number(number, place, _Exact(value))
        else:
            sheet.write_string(number, place, str(value), styles["text"])


def _spread(row: Sequence[Any]) -> list[Any]:
    """Text that no cell can hold goes on past the last column, and says so where it breaks."""
    cells = list(row)
    for place, text in enumerate(cells):  # which reaches the cells that are added, too
        if isinstance(text, str) and text[CUT:] and len(text.encode("utf-16-le")) > 2 * CELL_LENGTH:
            cells[place] = f"{text[:CUT]} [continued in column {column_letters(len(cells))}]"
            cells.append(text[CUT:])
    return cells


def rejoin(cells: list[str]) -> None:
    """Undoes `_spread`."""
    if max(map(len, cells)) > CUT:
        places = {column_letters(place): place for place in range(len(cells))}
        for place in reversed(places.values()):
            mark = CONTINUED.fullmatch(cells[place], CUT)
            if mark and (rest := places.get(mark[1], 0)) > place:
                cells[place], cells[rest] = cells[place][:CUT] + cells[rest], ""


def column_letters(place: int) -> str:
    """A for 0, and AA for 26."""
    before, letter = divmod(place, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)
