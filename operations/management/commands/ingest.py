from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from core import bulk
from core.errors import Refused
from core.permissions import OPERATOR
from exchange.formats import FORMATS
from exchange.services import ingest
from operations.command import ForewarnCommand
from scoring.services import rescore_all_pending


class Command(ForewarnCommand):
    help = "Load practitioners, complaints or episodes from a CSV file, and score them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=FORMATS)
        parser.add_argument("file", type=Path, help="UTF-8 CSV, plain or .gz")
        parser.add_argument("--dry-run", action="store_true", help="check, and write nothing")
        parser.add_argument("--skip-invalid", action="store_true", help="load the valid rows")

    def handle(self, *, kind: str, file: Path, dry_run: bool, skip_invalid: bool, **_: Any) -> None:
        outcome = ingest(
            actor=OPERATOR, kind=kind, path=file, dry_run=dry_run, skip_invalid=skip_invalid
        )
        for problem in outcome.problems:
            self.note(str(problem))
        if outcome.refused and not skip_invalid:
            raise Refused(
                f"Nothing was written. Rows refused: {outcome.refused:,}."
                " Correct them, or pass --skip-invalid to load the rest."
            )
        self.stdout.write(
            f"{'Dry run: ' if dry_run else ''}{outcome.new:,} new, {outcome.changed:,} changed,"
            f" {outcome.unchanged:,} unchanged, {outcome.refused:,} refused."
        )
        if not dry_run:
            rescore_all_pending()
            if outcome.is_large:
                bulk.analyze()  # again, for the scores and flags
