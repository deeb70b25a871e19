from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from core.errors import Refused
from core.permissions import OPERATOR
from core.progress import part, progress_bar
from core.validators import quoted
from exchange import mappings, services
from exchange.formats import FORMATS
from exchange.reading import IGNORE, Misfit, Options, Unanswered
from exchange.reading.options import plain
from operations.command import ForewarnCommand
from scoring.engine.tiers import TIERS

ANSWERS = {
    "sheet": "--sheet NAME",
    "encoding": "--encoding NAME, such as windows-1250, windows-1251 or windows-1253",
    "date_order": "--date-order dmy or mdy",
    "decimal_mark": "--decimal-mark point or comma",
}
LOADING_SHARE = 0.7  # of the progress bar; scoring has the rest


def column(text: str) -> tuple[str, str]:
    field, _, header = text.partition("=")
    if not (field.strip() and header.strip()):
        raise ArgumentTypeError(f"{quoted(text)} is not FIELD=HEADER, such as 'sex=Geschlecht'.")
    return header.strip(), field.strip()


def constant(text: str) -> tuple[str, str]:
    field, _, value = text.partition("=")
    if not value.strip():
        raise ArgumentTypeError(f"{quoted(text)} is not FIELD=VALUE, such as 'profession=doctor'.")
    return field.strip(), value.strip()


def ignored(header: str) -> tuple[str, str]:
    return header.strip(), IGNORE


def category(text: str) -> tuple[str, str, str]:
    target, _, theirs = text.partition("=")
    field, colon, ours = target.partition(":")
    if not (colon and theirs.strip()):
        raise ArgumentTypeError(f"{quoted(text)} is not FIELD:OURS=THEIRS, such as 'sex:female=W'.")
    return field.strip(), ours.strip(), theirs.strip()


class Command(ForewarnCommand):
    help = "Load practitioners, complaints or episodes from a file, and score them."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("kind", choices=FORMATS)
        add("file", type=Path, help="CSV or TSV, plain or gzipped; xlsx, xls or ods")
        add("--dry-run", action="store_true", help="check, and write nothing")
        add("--skip-invalid", action="store_true", help="load the valid rows")
        add("--sheet", default="", metavar="NAME", help="the workbook's sheet to read")
        add("--date-order", default="", choices=["dmy", "mdy"], help="how to read 01/02/2024")
        add("--decimal-mark", default="", choices=["point", "comma"], help="how to read 1,234")
        add("--encoding", default="", metavar="NAME", help="if not UTF-8, UTF-16 or Windows-1252")
        add(
            "--every-row",
            action="append",
            type=constant,
            metavar="FIELD=VALUE",
            help="a category for which the file has no column, such as profession=doctor",
        )
        add = parser.add_argument_group("mapping", "Each may repeat, and is kept.").add_argument
        add(
            "--map",
            action="append",
            dest="columns",
            type=column,
            metavar="FIELD=HEADER",
            help="read the column with this header as the field",
        )
        add(
            "--ignore",
            action="append",
            dest="columns",
            type=ignored,
            metavar="HEADER",
            help="leave this column out",
        )
        add(
            "--value",
            action="append",
            dest="values",
            type=category,
            metavar="FIELD:OURS=THEIRS",
            help="read one of your categories as Forewarn's, or as blank if OURS is empty",
        )

    def handle(
        self, *, kind: str, file: Path, dry_run: bool, skip_invalid: bool, **arguments: Any
    ) -> None:
        typed = _options(**arguments)
        with progress_bar() as progress:
            try:
                outcome = services.ingest(
                    actor=OPERATOR,
                    kind=kind,
                    path=file,
                    options=mappings.with_kept(kind, typed),
                    dry_run=dry_run,
                    skip_invalid=skip_invalid,
                    progress=progress if dry_run else part(progress, 0, LOADING_SHARE),
                )
            except Unanswered as error:
                asked = (f"{each.text} Pass {ANSWERS[each.option]}." for each in error.questions)
                raise Refused("\n".join(asked)) from None
            except Misfit as error:
                raise Refused(f"{error}\nPass --map FIELD=HEADER, or --ignore HEADER.") from None
            accepted = skip_invalid or not outcome.refused
            if accepted and not dry_run:
                mappings.keep(actor=OPERATOR, kind=kind, options=typed)
                services.score(outcome, part(progress, LOADING_SHARE, 1))
        self._report_problems(outcome)
        if not accepted:
            raise Refused(
                f"Nothing was written. Rows refused: {outcome.refused:,}."
                " Correct them, or pass --skip-invalid to load the rest."
            )
        self._report_counts(outcome, dry_run=dry_run)

    def _report_problems(self, outcome: services.Outcome) -> None:
        for line in [*outcome.problems, *outcome.notes]:
            self.note(str(line))
        if any("is not one of" in problem.message for problem in outcome.problems):
            self.note("Map a category of your own with --value FIELD:OURS=THEIRS.")

    def _report_counts(self, outcome: services.Outcome, *, dry_run: bool) -> None:
        self.stdout.write(
            f"{'Dry run: ' if dry_run else ''}{outcome.new:,} new, {outcome.changed:,} changed,"
            f" {outcome.unchanged:,} unchanged, {outcome.refused:,} refused."
        )
        if flags := [f"{TIERS[tier]}: {count:,}" for tier, count in outcome.flags.items()]:
            self.note(f"Flags that would open. {'; '.join(flags)}.")
        if record := outcome.record:
            self.note(f"This is import {record.pk}. `forewarn undo {record.pk}` takes it back.")


def _options(
    columns: list[tuple[str, str]] | None,
    values: list[tuple[str, str, str]] | None,
    **arguments: Any,
) -> Options:
    categories: dict[str, dict[str, str]] = {}
    for field, ours, theirs in values or []:
        categories.setdefault(field, {})[theirs] = ours
    meanings = [("", field, header) for header, field in columns or []] + (values or [])
    first: dict[tuple[str, str], str] = {}
    for field, ours, theirs in meanings:
        if not mappings.can_be_kept(theirs):
            raise Refused(f"{quoted(theirs)} is blank, or too long for a header or a category.")
        if first.setdefault((field, plain(theirs)), ours) != ours:
            raise Refused(f"{quoted(theirs)} is mapped twice, and can have only one meaning.")
    return Options(
        columns=dict(columns or []),
        values=categories,
        every_row=dict(arguments["every_row"] or []),
        expected=[header for header, field in columns or [] if field != IGNORE],
        **{name: arguments[name] for name in ["sheet", "encoding", "date_order", "decimal_mark"]},
    )
