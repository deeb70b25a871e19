from typing import Any

from django.core.management import CommandParser

from accounts.services import user_named
from core.permissions import OPERATOR
from operations.command import ForewarnCommand
from staff.services import reset_authenticator


class Command(ForewarnCommand):
    help = "Remove a user's authenticator and recovery codes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **_: Any) -> None:
        user = reset_authenticator(actor=OPERATOR, user_id=user_named(name).pk, reason="")
        self.note(f"Reset the authenticator of {user}, and ended their sessions and tokens.")
