import sys
from argparse import ArgumentTypeError
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import CommandParser

from core.errors import Refused
from core.permissions import OPERATOR
from core.progress import Progress, progress_bar, unwatched
from core.spreadsheets import CONTENT_TYPES, Rows, csv_bytes, spreadsheet
from core.validators import not_one_of
from exchange.exports import EXPORTS
from exchange.exports.services import export
from operations.command import ForewarnCommand

# Unfiltered, these are copies to keep, so what is added later comes at their end.
AS_RECORDED = {"practitioners", "complaints", "episodes", "flags", "audit"}


class Command(ForewarnCommand):
    help = "Print a list or a report's table as CSV, or save it as CSV or xlsx."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", help=f"{', '.join(EXPORTS)}, or REPORT/TABLE")
        parser.add_argument(
            "--filter",
            type=_filter,
            action="append",
            default=[],
            dest="filters",
            metavar="NAME=VALUE",
            help="one of the list's own filters; may be repeated",
        )
        parser.add_argument("--output", type=_file, metavar="FILE", help="a .csv or .xlsx file")

    def handle(
        self, *, kind: str, filters: list[tuple[str, str]], output: Path | None, **_: Any
    ) -> None:
        if len(dict(filters)) < len(filters):
            raise Refused("Give each filter once.")
        file_type = output.suffix[1:].lower() if output else "csv"
        # On the terminal that shows the rows, a bar would be drawn over them.
        with progress_bar() if output or not sys.stdout.isatty() else nullcontext(unwatched) as bar:
            title, rows = _table(kind, dict(filters), file_type, bar)
            if output:
                _save(spreadsheet(rows, file_type, title), output)
            else:
                for lines in csv_bytes(rows):
                    self.stdout.write(lines.decode(), ending="")


def _table(kind: str, filters: dict[str, str], file_type: str, bar: Progress) -> tuple[str, Rows]:
    if "/" in kind:
        from reports.files import export_table  # slow to load, and no list needs it

        report, _, table = kind.partition("/")
        return table, export_table(OPERATOR, report, table, filters, file_type).rows
    if kind not in EXPORTS:
        raise Refused(not_one_of(kind, [*EXPORTS, "REPORT/TABLE"]))
    return EXPORTS[kind].title, export(
        actor=OPERATOR,
        kind=kind,
        filters=filters,
        file_type=file_type,
        as_recorded=kind in AS_RECORDED and not filters,
        progress=bar,
    )


def _save(content: Iterable[bytes], path: Path) -> None:
    """Whole or not at all, and for its owner alone."""
    with TemporaryDirectory(dir=path.parent, prefix=".export-") as folder:
        partial = Path(folder, path.name)
        partial.touch(0o600)
        with partial.open("wb") as file:
            file.writelines(content)
        partial.replace(path)


def _filter(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not (name and value):
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE, as in status=closed.")
    return name, value


def _file(text: str) -> Path:
    path = Path(text)
    if path.suffix[1:].lower() not in CONTENT_TYPES:
        raise ArgumentTypeError("The file's name must end in .csv or .xlsx.")
    if not path.parent.is_dir():
        raise ArgumentTypeError(f"There is no folder {path.parent}.")
    return path
