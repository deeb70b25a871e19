"""xlsx, xls and ods: chooses the sheet, and takes its rows from the unpacker."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from subprocess import PIPE, Popen
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import IO, Any, cast

from core.errors import Refused
from core.progress import Progress, unwatched
from core.validators import not_one_of, quoted
from exchange.reading import limits, unpacker
from exchange.reading.header import Headings
from exchange.reading.options import Question, Unanswered
from exchange.reading.table import CHUNK_ROWS, HEAD_ROWS, Row, Table, column_letters, take_head

WAY_OUT = "Delete any cell that is far from the table, or save the table as CSV."


class Workbook:
    """The conversation with one unpacker."""

    def __init__(self, process: "Popen[bytes]", errors: IO[bytes]) -> None:
        self._process, self._errors = process, errors
        self._requests = cast(IO[bytes], process.stdin)
        self._replies = cast(IO[bytes], process.stdout)
        self.sheets: dict[str, bool] = self._receive()  # whether each is shown

    def chunks(
        self, name: str, most: int | None = None, progress: Progress = unwatched
    ) -> Iterator[list[Row]]:
        cells = limits.MAX_WORKBOOK_CELLS
        request = {"name": name, "most": most, "chunk_rows": CHUNK_ROWS, "cells": cells}
        with suppress(BrokenPipeError):  # the missing reply tells why
            os.write(self._requests.fileno(), f"{json.dumps(request)}\n".encode())
        row, column = self._receive()
        if (row + 1) * (column + 1) > cells or row >= limits.MAX_ROWS + HEAD_ROWS:
            raise Refused(
                f"Sheet {quoted(name)} reaches to {column_letters(column)}{row + 1}, past the limit"
                f" of {cells:,} cells or {limits.MAX_ROWS:,} rows. {WAY_OUT}"
            )
        while chunk := self._receive():
            progress("Reading", chunk[-1][0] / (row + 1))
            yield chunk

    def head(self, name: str) -> list[list[str]]:
        return [cells for chunk in self.chunks(name, HEAD_ROWS) for _, cells in chunk]

    def _receive(self) -> Any:
        if (line := self._replies.readline()).endswith(b"\n"):
            return json.loads(line)
        killed = self._process.wait() < 0
        self._errors.seek(0)
        error = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        if error.startswith("PasswordError"):
            raise Refused("The workbook has a password. Save a copy without one.")
        if killed or error.startswith("MemoryError") or "limit" in error.lower():
            raise Refused(
                f"The workbook is past the limit of {limits.MAX_WORKBOOK_CELLS:,} cells, or of"
                f" {limits.megabytes(limits.MAX_WORKBOOK_MEMORY)} and"
                f" {limits.MAX_WORKBOOK_SECONDS} seconds to unpack it. {WAY_OUT}"
            )
        raise Refused(
            f"The file is a damaged workbook, or another kind of office document ({error[:200]})."
        )


@contextmanager
def open_sheet(
    content: bytes, suffix: str, headings: Headings, name: str, progress: Progress
) -> Iterator[Table]:
    progress("Opening the workbook", 0)
    with _opened(content, suffix) as book:
        name = _named(book, name) if name else _fitting(book, headings)
        head, rest = take_head(book.chunks(name, progress=progress))
        table = Table(head, rest, sheets=list(book.sheets), sheet=name)
        if len(book.sheets) > 1:
            table.notes.append(f"Of {len(book.sheets)} sheets, only {quoted(name)} was read.")
        yield table


@contextmanager
def _opened(content: bytes, suffix: str) -> Iterator[Workbook]:
    bounds = map(str, [limits.MAX_WORKBOOK_MEMORY, limits.MAX_WORKBOOK_SECONDS])
    with ExitStack() as stack:
        errors = stack.enter_context(TemporaryFile())
        # Without a suffix calamine tries every kind, and then cannot say what was wrong.
        with NamedTemporaryFile(suffix=suffix) as file:
            file.write(content)
            file.flush()
            command = [sys.executable, "-P", unpacker.__file__, file.name, *bounds]
            process = stack.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, stderr=errors))
            stack.callback(process.kill)
            book = Workbook(process, errors)
        yield book


def _named(book: Workbook, name: str) -> str:
    for each in book.sheets:
        if each.strip().casefold() == name.strip().casefold():
            return each
    raise Refused(f"The sheet {not_one_of(name, book.sheets)}")


def _fitting(book: Workbook, headings: Headings) -> str:
    shown = [name for name, is_shown in book.sheets.items() if is_shown]
    if len(shown) == 1:
        return shown[0]
    try:
        heads = {name: head for name in shown if (head := book.head(name))}
    except Refused as error:
        raise _which_sheet(book, f"Not every sheet can be read. {error}") from None
    if not heads:
        raise Refused("The workbook is empty.")
    fitting = [name for name, head in heads.items() if headings.fit(head)]
    if len(likely := fitting or list(heads)) == 1:
        return likely[0]
    how_many = "More than one" if fitting else "No"
    names = ", ".join(map(quoted, likely))
    raise _which_sheet(book, f"{how_many} sheet has the required columns: {names}.")


def _which_sheet(book: Workbook, why: str) -> Unanswered:
    choices = {name: name for name in book.sheets}
    return Unanswered([Question("sheet", f"{why} Which sheet is to be read?", choices)])
