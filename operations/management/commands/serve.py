import os
from typing import Any

from django.core.management import CommandParser, call_command

from accounts.models import User
from operations import serving
from operations.command import ForewarnCommand


class Command(ForewarnCommand):
    help = "Run init, and then the web server, the workers and the scheduler."
    needs_home = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--bind", default=serving.DEFAULT_BIND, metavar="HOST:PORT", help="default: %(default)s"
        )

    def handle(self, *, bind: str, **_: Any) -> None:
        with serving.listen(bind) as listener:
            call_command("init")
            if os.geteuid() == 0:
                self.note("Forewarn is running as root. For real work, give it a user of its own.")
            lines = [f"Sign in at {serving.url_of(listener)}/", *self.prepare()]
            serving.serve(listener, on_start=lambda: self._announce(lines))

    def prepare(self) -> list[str]:
        """The last step before serving. Returns what else the operator should be told."""
        if User.objects.exists():
            return []
        return ["There are no users yet. Add one with `forewarn adduser NAME --role ROLE`."]

    def _announce(self, lines: list[str]) -> None:
        self.stdout.write("\n".join(lines))
        self.stdout.flush()
