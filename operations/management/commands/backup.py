from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from core.permissions import OPERATOR
from operations.backups.taking import back_up
from operations.command import ForewarnCommand


class Command(ForewarnCommand):
    help = "Save the database, attachments and keys in one file. Safe while serving."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **_: Any) -> None:
        backup = back_up(actor=OPERATOR, path=file)
        for name in backup.lost_files:
            self.note(f"The home has lost files/{name}, so the backup lacks it too.")
        self.note(f"Saved {backup.path}. It holds every record and key, and is not encrypted.")
