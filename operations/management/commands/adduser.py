from typing import Any

from django.core.management import CommandParser

from accounts.roles import Role
from accounts.services import add_user
from core.permissions import OPERATOR
from operations.command import ForewarnCommand
from operations.passwords import read_password


class Command(ForewarnCommand):
    help = "Add a user with one or more roles."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--role", action="append", required=True, choices=Role.values, help="may be repeated"
        )
        parser.add_argument(
            "--password-stdin", action="store_true", help="read the password from standard input"
        )

    def handle(self, *, name: str, role: list[str], password_stdin: bool, **_: Any) -> None:
        password = read_password(from_stdin=password_stdin)
        user = add_user(actor=OPERATOR, username=name, roles=role, password=password)
        self.note(f"Added {user} as {' and '.join(user.roles)}.")
        if password is None:
            self.note("With no password they cannot sign in, and can use the API with a token.")
