"""xlsx, xls and ods: chooses the sheet, and takes its rows from the unpacker."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryFile
from typing import IO, Any, cast

from django.conf import settings

from core.errors import Refused
from core.progress import Progress, unwatched
from core.spreadsheets import column_letters, rejoin
from core.validators import not_one_of, quoted
from exchange.reading import limits
from exchange.reading.header import Headings
from exchange.reading.options import Question, Unanswered
from exchange.reading.table import CHUNK_ROWS, HEAD_ROWS, Row, Table, take_head
from exchange.unpacking import unpacker

ROOT = Path(unpacker.__file__).parents[2]  # so that it is this copy of Forewarn that runs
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
            for _, texts in chunk:
                rejoin(texts)
            yield chunk

    def head(self, name: str) -> list[list[str]]:
        return [cells for chunk in self.chunks(name, HEAD_ROWS) for _, cells in chunk]

    def _receive(self) -> Any:
        if (line := self._replies.readline()).endswith(b"\n"):
            return json.loads(line)
        killed = self._process.wait() < 0
        self._errors.seek(0)
        error = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        if killed or error.startswith("MemoryError") or "limit" in error.lower():
            raise Refused(
                f"The workbook is past the limit of {limits.MAX_WORKBOOK_CELLS:,} cells, or of"
                f" {limits.megabytes(limits.MAX_WORKBOOK_MEMORY)} and"
                f" {limits.MAX_WORKBOOK_SECONDS} seconds to unpack it. {WAY_OUT}"
            )
        raise Refused(
            "The workbook cannot be opened. It is damaged, has a password, is past the limit of"
            f" {limits.MAX_WORKBOOK_CELLS:,} cells, or is another kind of office document"
            f" ({error[:200]}). {WAY_OUT}"
        )


@contextmanager
def open_sheet(
    content: bytes, headings: Headings, name: str, progress: Progress
) -> Iterator[Table]:
    progress("Opening the workbook", 0)
    with _opened(content) as book:
        name = _named(book, name) if name else _fitting(book, headings)
        head, rest = take_head(book.chunks(name, progress=progress))
        table = Table(head, rest, sheets=list(book.sheets), sheet=name)
        if others := ", ".join(quoted(each) for each in book.sheets if each != name):
            table.notes.append(f"Only sheet {quoted(name)} was read. Sheets left out: {others}.")
        yield table


@contextmanager
def _opened(content: bytes) -> Iterator[Workbook]:
    bounds = [limits.MAX_WORKBOOK_MEMORY, limits.MAX_WORKBOOK_SECONDS]
    with ExitStack() as stack:
        # It has no name, so nothing is left of it if the process is killed.
        file = stack.enter_context(TemporaryFile(dir=settings.HOME.path))
        errors = stack.enter_context(TemporaryFile())
        file.write(content)
        file.seek(0)
        command = [sys.executable, "-m", unpacker.__name__, *map(str, [file.fileno(), *bounds])]
        process = Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=errors, pass_fds=[file.fileno()], cwd=ROOT
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        yield Workbook(process, errors)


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
    names = ", ".join(map(quoted, likely))
    if not fitting:
        raise _which_sheet(book, f"No sheet has the required columns: {names}.")
    raise _which_sheet(
        book, f"More than one sheet has the required columns: {names}. An import takes one."
    )


def _which_sheet(book: Workbook, why: str) -> Unanswered:
    choices = {name: name for name in book.sheets}
    return Unanswered([Question("sheet", f"{why} Which sheet is to be read?", choices)])
