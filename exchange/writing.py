import csv
from collections.abc import Callable, Iterable, Sequence
from types import SimpleNamespace
from typing import Any

from exchange import cells


def write_csv(rows: Iterable[Sequence[Any]], write: Callable[[str], object]) -> None:
    """Safe to open in a spreadsheet, and with plain line ends for the shell."""
    # The csv module quotes a carriage return inside a cell only if rows end with one.
    lines = SimpleNamespace(write=lambda line: write(line.removesuffix("\r\n") + "\n"))
    csv.writer(lines).writerows(map(cells.write, row) for row in rows)
