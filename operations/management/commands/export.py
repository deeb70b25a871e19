from typing import Any

from django.core.management import CommandParser

from core.permissions import OPERATOR
from exchange.exports import EXPORTS
from exchange.services import export
from exchange.writing import write_csv
from operations.command import ForewarnCommand


class Command(ForewarnCommand):
    help = "Print practitioners, complaints, episodes, flags or the audit trail as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=EXPORTS)

    def handle(self, *, kind: str, **_: Any) -> None:
        write_csv(export(actor=OPERATOR, kind=kind), self.stdout.write)
