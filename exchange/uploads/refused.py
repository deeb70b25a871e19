"""The refused rows as a spreadsheet, which loads as it is once they are corrected."""

from collections.abc import Iterable, Iterator
from itertools import chain

from core import spreadsheets
from exchange import mappings, reading
from exchange.formats import FORMATS
from exchange.models import Upload
from exchange.reading.options import plain
from exchange.sheet import Problem

ADDED_COLUMNS = ["Refused because", "Row in the original file"]  # the reader passes over these


def write(upload: Upload, options: reading.Options, problems: Iterable[Problem]) -> None:
    reasons: dict[int, str] = {}
    for row, column, message in problems:
        reason = f"{column}: {message}" if column else message
        reasons[row] = f"{reasons[row]} {reason}" if row in reasons else reason
    for file_type in spreadsheets.CONTENT_TYPES:
        path = upload.refused_file(file_type)
        path.unlink(missing_ok=True)
        if reasons:
            # The file is read again for each, because all of a register may be refused.
            with path.open("wb") as file:
                file.writelines(_as_bytes(_with_reasons(upload, options, reasons), file_type))


def _as_bytes(rows: Iterator[list[str]], file_type: str) -> Iterator[bytes]:
    if file_type == "csv":
        return spreadsheets.spreadsheet(rows, file_type, "")
    # Every column is text, so that a correction is not turned into something else.
    header = next(rows)
    return spreadsheets.xlsx(chain([header], rows), "Refused rows", text_columns=header)


def _with_reasons(
    upload: Upload, options: reading.Options, reasons: dict[int, str]
) -> Iterator[list[str]]:
    rows = reading.original_rows(upload.file, FORMATS[upload.record.kind], options, reasons.keys())
    # A column that had no heading is given its field's, since no mapping is kept for it.
    places = mappings.places_in(options)
    header = [places.get(name, name) for name in next(rows)[1]]
    # This may be such a file itself, whose reasons are now out of date.
    stale = {n for n, name in enumerate(header) if plain(name) in map(plain, ADDED_COLUMNS)}
    yield [*ADDED_COLUMNS, *(name for n, name in enumerate(header) if n not in stale)]
    for number, cells in rows:
        yield [reasons[number], str(number), *(c for n, c in enumerate(cells) if n not in stale)]
