from collections.abc import Collection, Iterator
from pathlib import Path

from core.progress import Progress, unwatched
from exchange import sheet as sheets
from exchange.formats import Format
from exchange.reading.findings import Column, Survey
from exchange.reading.options import Options


def survey(path: Path, layout: Format, options: Options, progress: Progress = unwatched) -> Survey:
    (number, header), *rows = sheets._rows(path)
    columns = [
        Column(name, name if name in layout.fields else "", [r[n] for _, r in rows[:3]])
        for n, name in enumerate(header)
    ]
    return Survey(header_row=number, rows=len(rows), columns=columns)


def read(
    path: Path, layout: Format, options: Options, progress: Progress = unwatched
) -> sheets.Sheet:
    return sheets.read(path, layout)


def original_rows(
    path: Path, layout: Format, options: Options, numbers: Collection[int]
) -> Iterator[tuple[int, list[str]]]:
    rows = sheets._rows(path)
    yield next(rows)
    yield from (row for row in rows if row[0] in numbers)
