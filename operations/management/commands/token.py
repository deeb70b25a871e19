from typing import Any

from django.core.management import CommandParser

from accounts.services import issue_token
from core.permissions import OPERATOR
from operations.command import ForewarnCommand


class Command(ForewarnCommand):
    help = "Print a new API token for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **_: Any) -> None:
        self.stdout.write(issue_token(actor=OPERATOR, username=name))
