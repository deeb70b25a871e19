from typing import Any

from django.core.management import CommandParser

from core.errors import Refused
from core.permissions import OPERATOR
from core.progress import part, progress_bar
from exchange.models import Import
from exchange.services import undo
from operations.command import ForewarnCommand
from scoring.services import rescore_all_pending


class Command(ForewarnCommand):
    help = "Take back an import and its flags, if nobody has worked on its records since."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", type=int, help="as `ingest` and the list of imports give it")

    def handle(self, *, number: int, **_: Any) -> None:
        record = Import.objects.visible_to(OPERATOR).filter(pk=number).first()
        if record is None:
            raise Refused(f"There is no import {number}.")
        with progress_bar() as progress:
            undo(actor=OPERATOR, record=record, progress=part(progress, 0, 0.8))
            rescore_all_pending(part(progress, 0.8, 1))
        self.stdout.write(
            f"{record} is undone: {record.new:,} new rows removed,"
            f" {record.changed:,} changed rows put back."
        )
