"""The three ways to go through a file: to describe it, to check it, and to quote its rows."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from core.progress import Progress, part, unwatched
from core.validators import quoted
from exchange.formats import Format
from exchange.reading import synonyms
from exchange.reading.categories import Categories
from exchange.reading.files import open_table
from exchange.reading.findings import Column, Survey
from exchange.reading.gathering import Cells, gather
from exchange.reading.header import Header, Headings
from exchange.reading.notation import Notation, settle
from exchange.reading.options import Misfit, Options, Unanswered
from exchange.reading.table import unguarded
from exchange.reading.values import ColumnReader
from exchange.sheet import Sheet

MOST_NAMED = 40


@dataclass
class Contents:
    sheets: list[str]
    sheet: str
    is_text: bool
    header: Header
    cells: Cells
    notation: Notation
    notes: list[str]


def survey(path: Path, layout: Format, options: Options, progress: Progress = unwatched) -> Survey:
    """Refuses only a file that holds no table."""
    try:
        found = _contents(path, layout, options, progress, must_fit=False)
    except Unanswered as error:
        sheets = [name for q in error.questions if q.option == "sheet" for name in q.choices]
        return Survey(sheets=sheets, questions=list(error.questions))
    header, cells, fields = found.header, found.cells, found.header.fields
    columns = [
        Column(
            header=header.name(place),
            field=fields.get(place, ""),
            samples=cells.samples.get(place, []),
            ignored=place in header.ignored,
            resembles=header.resembles.get(place, ""),
        )
        for place in sorted(header.names.keys() | cells.samples.keys())
    ]
    unknown = [
        category
        for name, column in cells.columns.items()
        if layout.choices(name)
        for category in Categories(layout, name, options).unknown(column)
    ]
    return Survey(
        sheets=found.sheets,
        sheet=found.sheet,
        header_row=header.number,
        rows=len(cells.numbers),
        columns=columns,
        missing=header.missing,
        faults=header.faults,
        unknown=sorted(unknown, key=lambda category: -category.rows),
        questions=found.notation.questions,
        notes=found.notes,
    )


def read(path: Path, layout: Format, options: Options, progress: Progress = unwatched) -> Sheet:
    """Every row that has a key, once, and every problem. A refused cell is None."""
    found = _contents(path, layout, options, part(progress, 0, 0.5))
    if found.notation.questions:
        raise Unanswered(found.notation.questions)
    sheet = Sheet({}, found.cells.numbers, found.cells.problems, found.notes)
    names = list(found.cells.columns)
    for done, name in enumerate(names):
        progress("Checking", 0.5 + 0.5 * done / len(names))
        cells = found.cells.columns.pop(name)
        # What is given for every row is in Forewarn's words, whatever the agency means by them.
        own = Options() if name in options.every_row.keys() - found.header.places else options
        reader = ColumnReader(layout, name, own, found.notation, guarded=found.is_text)
        sheet.columns[name], reasons = reader.read(cells)
        sheet.notes += reader.notes
        for place, cell in enumerate(cells if reasons else ()):
            if cell in reasons:
                sheet.refuse(place, name, reasons[cell])
    sheet.drop_refused(columns=layout.key)
    sheet.drop_repeats(layout.key)
    progress("Checking", 1)
    return sheet


def original_rows(
    path: Path, layout: Format, options: Options, numbers: Collection[int]
) -> Iterator[tuple[int, list[str]]]:
    """The header and these rows, written so that they mean the same without the rest."""
    found, wanted = _contents(path, layout, options, unwatched), set(numbers)
    header, fields = found.header, found.header.fields
    found.cells.columns.clear()
    added = {name: ours for name, ours in options.every_row.items() if name not in header.places}
    width = len(header.cells)
    yield header.number, [*(header.names.get(place, "") for place in range(width)), *added]
    with open_table(path, Headings(layout, options), options, unwatched) as table:
        for chunk in table.chunks_after(header.number):
            for number, cells in chunk:
                if number in wanted:
                    row = [_restated(found, fields.get(n), cell) for n, cell in enumerate(cells)]
                    row += [""] * (width - len(row))
                    yield number, [*row[:width], *added.values(), *row[width:]]


def _restated(found: Contents, name: str | None, cell: str) -> str:
    notation = found.notation
    text = unguarded(cell.strip()) if found.is_text else cell.strip()
    if name in notation.dates and (day := notation.day(name, cell)):
        return day.isoformat()
    if name in notation.numbers and (number := notation.number(name, cell)) is not None:
        written = repr(number).removesuffix(".0")
        return f"{written}0" if written[-4:-3] == "." else written  # 1.234 could be thousands
    return text


def _contents(
    path: Path, layout: Format, options: Options, progress: Progress, *, must_fit: bool = True
) -> Contents:
    options.check(layout)
    headings = Headings(layout, options)
    with open_table(path, headings, options, progress) as table:
        header = headings.find(table.head)
        if must_fit and header.faults:
            raise _misfit(header, layout)
        cells = gather(table, header, layout)
    notation = settle(cells, layout, options, table.separator)
    notes = table.notes + notation.notes
    for name, value in options.every_row.items():
        if name in cells.columns:
            notes.append(f"The file has its own column for {name}, and that was read.")
        else:
            cells.columns[name] = [value] * len(cells.numbers)
    if above := sum(number < header.number for number, _ in table.head):
        notes.append(f"The header is in row {header.number}. Rows above it left out: {above}.")
    if left_out := _unused(header, cells.samples):
        notes.append(f"Columns left out: {left_out}.")
    is_text = bool(table.separator)
    return Contents(table.sheets, table.sheet, is_text, header, cells, notation, notes)


def _unused(header: Header, places: Collection[int]) -> str:
    fields = header.fields
    names = [header.name(place) for place in sorted(places) if place not in fields]
    names = [name for name in names if name not in synonyms.OWN_HEADINGS]
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return ", ".join(map(quoted, names[:MOST_NAMED])) + more


def _misfit(header: Header, layout: Format) -> Misfit:
    lines = [f"The header in row {header.number} does not fit.", *header.faults]
    if unused := _unused(header, header.names):
        lines.append(f"Not recognised: {unused}.")
    return Misfit("\n".join([*lines, f"Forewarn's columns are: {', '.join(layout.targets)}."]))
