"""Rows of text, whatever kind of file they came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

HEAD_ROWS = 50  # the header is among these, not counting empty ones
CHUNK_ROWS = 500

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


def column_letters(place: int) -> str:
    """A for 0, and AA for 26."""
    before, letter = divmod(place, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)
