"""CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

# A spreadsheet would run these as formulas, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@\t\r]")


def write_csv(rows: Iterable[Iterable[Any]], write: Callable[[str], object]) -> None:
    """With plain line ends, for the shell."""
    # The csv module quotes a carriage return inside a cell only if rows end with one.
    lines = SimpleNamespace(write=lambda line: write(line.removesuffix("\r\n") + "\n"))
    csv.writer(lines).writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> Any:
    match value:
        case str():
            return f"'{value}" if FORMULA.match(value) else value
        case bool():
            return "yes" if value else "no"
        case float():
            return repr(value).removesuffix(".0")
        case _:
            return value
