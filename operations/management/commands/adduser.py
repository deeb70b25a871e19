import sys
from getpass import getpass
from typing import Any

from django.core.management import CommandParser

from accounts.roles import Role
from accounts.services import add_user
from core.errors import Refused
from core.permissions import OPERATOR
from operations.command import ForewarnCommand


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
        password = sys.stdin.readline().rstrip("\r\n") if password_stdin else _ask()
        user = add_user(actor=OPERATOR, username=name, roles=role, password=password)
        self.note(f"Added {user} as {' and '.join(user.roles)}.")
        if password is None:
            self.note("With no password they cannot sign in, and can use the API with a token.")


def _ask() -> str | None:
    if not sys.stdin.isatty():
        return None
    password = getpass("Password: ")
    if getpass("The same again: ") != password:
        raise Refused("The two passwords differ.")
    return password
