from typing import Any

from django.core.management import CommandParser

from accounts.services import change_password
from core.errors import Refused
from core.permissions import OPERATOR
from operations.command import ForewarnCommand
from operations.passwords import read_password


class Command(ForewarnCommand):
    help = "Give a user a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--password-stdin", action="store_true", help="read the password from standard input"
        )

    def handle(self, *, name: str, password_stdin: bool, **_: Any) -> None:
        password = read_password(from_stdin=password_stdin)
        if password is None:
            raise Refused("Run this at a terminal, or pass --password-stdin.")
        user = change_password(actor=OPERATOR, username=name, password=password)
        self.note(f"Changed the password of {user}.")
