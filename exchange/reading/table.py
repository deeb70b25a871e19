"""Rows of text, whatever kind of file they came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from core.spreadsheets import FORMULA

HEAD_ROWS = 50  # the header is among these, not counting empty ones
CHUNK_ROWS = 500
# How some programs keep a spreadsheet from dropping leading zeros.
KEPT_AS_TEXT = re.compile(r'="([^"]*)"')

Row = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells


@dataclass
class Table:
    head: list[Row]
    rest: Iterator[list[Row]]  # in chunks. No row, here or in the head, is empty
    separator: str = ""  # none in a workbook
    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    notes: list[str] = field(default_factory=list)

    def chunks_after(self, number: int) -> Iterator[list[Row]]:
        return chain([[row for row in self.head if row[0] > number]], self.rest)


def take_head(chunks: Iterator[list[Row]]) -> tuple[list[Row], Iterator[list[Row]]]:
    rows: list[Row] = []
    for chunk in chunks:
        rows += chunk
        if len(rows) >= HEAD_ROWS:
            break
    return rows[:HEAD_ROWS], chain([rows[HEAD_ROWS:]], chunks)


def unguarded(text: str) -> str:
    """Without what a text file adds so that a spreadsheet takes a cell as text."""
    if kept := KEPT_AS_TEXT.fullmatch(text):
        return kept[1].strip()
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text
