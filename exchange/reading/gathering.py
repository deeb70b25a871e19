"""One pass over a table's rows, which sorts their cells into columns of text."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from exchange.formats import NAME_PARTS, Format
from exchange.reading.header import Header, joiner
from exchange.reading.table import Row, Table
from exchange.sheet import Problem
from exchange.unpacking.unpacker import ERROR_MARK

SAMPLES = 3
SAMPLE_LENGTH = 80
REPEATS_REMEMBERED = 100_000
SHIFTED = "The row has more cells than the header. Put text with a {!r} in quotes."


@dataclass
class Cells:
    numbers: list[int] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)  # by field
    samples: dict[int, list[str]] = field(default_factory=dict)  # by place, if it has any
    problems: list[Problem] = field(default_factory=list)


def gather(table: Table, header: Header, layout: Format) -> Cells:
    found = Cells()
    columns: dict[int, list[str]] = {place: [] for place in header.fields}
    # Most columns repeat their values, and so need to hold each only once.
    repeats: dict[int, dict[str, str]] = {place: {} for place in columns}
    shape = Shape(table, header)
    for chunk in table.chunks_after(header.number):
        rows = [row for row in chunk if row[1] != header.cells]  # as on each printed page
        found.numbers += [number for number, _ in rows]
        for place, cells in enumerate(zip(*shape.evened(rows), strict=True)):
            if (seen := repeats.get(place)) is not None:
                columns[place] += map(seen.setdefault, cells, cells)
                if len(seen) > REPEATS_REMEMBERED:
                    del repeats[place]
            elif place in columns:
                columns[place] += cells
            if len(found.samples.get(place, ())) < SAMPLES and any(cells):
                _sample(found.samples, place, cells)
    found.problems = shape.problems(len(found.numbers))
    for name, places in header.places.items():
        found.columns[name] = _joined([columns[p] for p in places], joiner(layout, name) or " ")
    if parts := [found.columns.pop(part) for part in NAME_PARTS if part in found.columns]:
        found.columns["name"] = _joined(parts, " ")
    return found


class Shape:
    """Gives rows one length, and finds those of a text file that are cut off or shifted."""

    def __init__(self, table: Table, header: Header) -> None:
        self._separator = table.separator
        self._length, self._named = len(header.cells), max(header.names, default=0) + 1
        self._problems: list[Problem] = []
        self._overlong: list[int] = []

    def evened(self, rows: list[Row]) -> list[list[str]]:
        length = self._length
        if self._separator:
            for number, cells in rows:
                if not len(cells) == length == self._named:
                    self._check(number, cells)
        return [
            cells if len(cells) == length else (cells + [""] * length)[:length] for _, cells in rows
        ]

    def _check(self, number: int, cells: list[str]) -> None:
        # Some programs drop a blank last cell. Any shorter, and the row was cut off.
        if len(cells) < self._named - 1:
            message = f"The row ends after {len(cells)} of its {self._named} cells."
            self._problems.append(Problem(number, "", message))
        elif any(map(str.strip, cells[self._named :])):
            message = f"A cell has no heading. Put text with a {self._separator!r} in quotes."
            self._problems.append(Problem(number, "", message))
        elif len(cells) > self._length:
            self._overlong.append(number)

    def problems(self, rows: int) -> list[Problem]:
        """Some programs end every row with a separator. In a few rows only, it is a shift."""
        shifted = self._overlong if len(self._overlong) * 2 <= rows else []
        return self._problems + [Problem(n, "", SHIFTED.format(self._separator)) for n in shifted]


def _sample(samples: dict[int, list[str]], place: int, cells: Iterable[str]) -> None:
    texts = [cell.strip()[:SAMPLE_LENGTH] for cell in dict.fromkeys(cells)]
    if distinct := list(filter(None, dict.fromkeys([*samples.get(place, ()), *texts]))):
        samples[place] = distinct[:SAMPLES]


def _joined(columns: list[list[str]], between: str) -> list[str]:
    if len(columns) == 1:
        return columns[0]
    return [
        next((cell for cell in cells if cell.endswith(ERROR_MARK)), "")
        or between.join(filter(None, map(str.strip, cells)))
        for cells in zip(*columns, strict=True)
    ]
