"""What Forewarn's commands share."""

from argparse import ArgumentTypeError
from datetime import date
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandParser

from audit import chain
from core.dates import parse_day
from core.errors import Refused


class ForewarnCommand(BaseCommand):
    needs_home = True
    requires_system_checks = []  # they load every view, which no command needs
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser("forewarn", subcommand, **kwargs)

    def execute(self, *args: Any, **options: Any) -> str | None:
        if self.needs_home:
            settings.HOME.require_whole()
        if self.needs_home and not settings.HOME.read(chain.KEY_FILE):
            raise Refused(
                f"There is no Forewarn home at {settings.HOME.path}. Run `forewarn init`."
            )
        return super().execute(*args, **options)

    def note(self, message: str) -> None:
        """Progress goes to standard error, and not in the colour of a failure."""
        self.stderr.write(message, style_func=str)


def day(text: str) -> date:
    try:
        return parse_day(text)
    except ValidationError as error:
        raise ArgumentTypeError(error.message) from None
