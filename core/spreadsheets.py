"""CSV and xlsx that are safe to open in a spreadsheet, written as their rows arrive."""

import csv
import io
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import chain, count, islice
from types import SimpleNamespace
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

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

# Excel's limits
SHEET_ROWS = 1_048_576
SHEET_BYTES = 1_900_000_000  # past 2 GiB, a part needs ZIP64
CELL_LENGTH = 32_767  # in UTF-16, where an emoji counts twice
FIRST_DAY = date(1900, 3, 1)  # it takes 1900 for a leap year
DAY_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001 - a cell has no time zone

_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
# What XML cannot hold is spelt _x0007_, so text that looks like that needs an escape too.
_SPECIAL = re.compile(rf"[&<>\r]|{_CONTROL}|_(?=x[0-9A-Fa-f]{{4}}(?:_|{_CONTROL}))")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_STYLES = {"text": "@", "day": "yyyy-mm-dd", "moment": "yyyy-mm-dd hh:mm:ss"}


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
    """Text is only ever text. Rows that do not fit go on in another sheet, under the same header.

    What is typed later into `text_columns` stays text too, and so keeps its leading zeros.

    XlsxWriter would send nothing until the last row, and keep them all in a temporary file. So it
    makes only the workbook round the rows, which go straight into the archive.
    """
    remaining, sent = iter(rows), bytearray()
    header = [str(name) for name in next(remaining)]

    def send(data: bytes) -> int:
        sent.extend(data)
        return len(data)

    pipe: Any = SimpleNamespace(write=send, flush=lambda: None)
    with ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for sheets in count(1):
            frame = _frame(title, header, text_columns, sheets)
            with archive.open(f"xl/worksheets/sheet{sheets}.xml", "w") as sheet:
                size, row_xml = sheet.write(frame.head), _row_writer(frame.styles)
                for number, row in enumerate(islice(remaining, SHEET_ROWS - 1), 2):
                    size += sheet.write(row_xml(number, row).encode())
                    if sent:
                        yield bytes(sent)
                        sent.clear()
                    if size > SHEET_BYTES:
                        break
                sheet.write(frame.tail)
            if (following := next(remaining, None)) is None:
                break
            remaining = chain([following], remaining)
        for name, content in frame.other_parts.items():
            archive.writestr(name, content)
    yield bytes(sent)


class _Frame(NamedTuple):
    head: bytes  # of the last sheet, with its header
    tail: bytes
    styles: dict[str, int]
    other_parts: dict[str, bytes]


def _frame(title: str, header: list[str], text_columns: Collection[str], sheets: int) -> _Frame:
    from xlsxwriter import Workbook  # slow to load, and most commands never need it

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        styles = {name: book.add_format({"num_format": code}) for name, code in _STYLES.items()}
        for number in range(1, sheets + 1):
            sheet = book.add_worksheet(title[:26] + (f" {number}" if number > 1 else ""))
            sheet.freeze_panes(1, 0)
            for place, name in enumerate(header):
                sheet.write_string(0, place, name, bold)
                style = styles["text"] if name in text_columns else None
                sheet.set_column(place, place, min(max(len(name) + 3, 19), 50), style)
            for place, style in enumerate(styles.values()):
                sheet.write_blank(1, place, None, style)  # only a style in use gets a number
    with ZipFile(file) as made:
        parts = {name: made.read(name) for name in made.namelist()}
    last = re.sub(rb"<dimension [^>]*>", b"", parts[f"xl/worksheets/sheet{sheets}.xml"])
    return _Frame(
        last[: last.index(b'<row r="2"')],
        last[last.index(b"</sheetData>") :],
        {name: style.xf_index for name, style in styles.items()},
        {name: part for name, part in parts.items() if not name.startswith("xl/worksheets/")},
    )


def _row_writer(styles: dict[str, int]) -> Callable[[int, Sequence[Any]], str]:
    from xlsxwriter.utility import xl_col_to_name

    letter, zone = lru_cache(None)(xl_col_to_name), timezone.get_current_timezone()

    def cell(value: Any) -> str:
        """All that follows its address."""
        if isinstance(value, datetime):
            days = (value.astimezone(zone).replace(tzinfo=None) - DAY_ZERO) / timedelta(days=1)
            return f's="{styles["moment"]}"><v>{days}</v></c>'
        if isinstance(value, date) and value >= FIRST_DAY:
            return f's="{styles["day"]}"><v>{(value - DAY_ZERO.date()).days}</v></c>'
        if isinstance(value, bool):
            value = _csv_cell(value)
        elif isinstance(value, int | float) and math.isfinite(value):
            return f"><v>{value}</v></c>"
        text = _SPECIAL.sub(lambda m: _ENTITIES.get(m[0]) or f"_x{ord(m[0]):04X}_", str(value))
        return f's="{styles["text"]}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'

    remembered = lru_cache(1_024, typed=True)(cell)  # most columns repeat a few values

    def row_xml(number: int, row: Sequence[Any]) -> str:
        cells = [
            f'<c r="{letter(place)}{number}" {remembered(value)}'
            for place, value in enumerate(row)
            if value is not None and value != ""
        ]
        xml = f'<row r="{number}">{"".join(cells)}</row>'
        if len(xml) > CELL_LENGTH // 2 and len(spread := _spread(row, letter)) > len(row):
            return row_xml(number, spread)
        return xml

    return row_xml


def _spread(row: Sequence[Any], letter: Callable[[int], str]) -> list[Any]:
    """Text that no cell can hold goes on past the last column, and says so where it breaks."""
    cells, cut = list(row), CELL_LENGTH // 2 - 50
    for place, text in enumerate(cells):  # which reaches the cells that are added, too
        if isinstance(text, str) and len(text.encode("utf-16-le")) > 2 * CELL_LENGTH:
            cells[place] = f"{text[:cut]} [continued in column {letter(len(cells))}]"
            cells.append(text[cut:])
    return cells
