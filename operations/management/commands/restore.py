from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from core.permissions import OPERATOR
from operations.backups.restoring import restore
from operations.command import ForewarnCommand


class Command(ForewarnCommand):
    help = "Fill an empty home and database from a backup."
    needs_home = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **_: Any) -> None:
        made_at = restore(actor=OPERATOR, path=file).made_at
        self.note(
            f"Restored {settings.HOME.path} to {made_at:%Y-%m-%d %H:%M} UTC."
            " Check it with `forewarn verify`."
        )
