import os
import sys
from typing import Any

from django.conf import settings

from core.home import Home
from operations.demo import LOGINS, open_home, populate
from operations.management.commands import serve


class Command(serve.Command):
    help = "Serve a simulated agency, from a home of its own."

    def handle(self, *, bind: str, **options: Any) -> None:
        if settings.SIMULATED:
            self.note("Preparing the simulated agency…")
            open_home()
            super().handle(bind=bind, **options)
            return
        settings.HOME.create()
        home = Home(settings.HOME.path / "demo")
        home.create()
        home.write("simulated", "Every person and event in this home is invented.")
        # Settings are read once, so the demo's own need a fresh process.
        os.execve(  # noqa: S606
            sys.executable,
            [sys.executable, "-P", "-m", "config.cli", "demo", f"--bind={bind}"],
            {**os.environ, "FOREWARN_HOME": str(home.path)},
        )

    def prepare(self) -> list[str]:
        password = populate(self.note)
        return [f"Usernames: {', '.join(LOGINS)}", f"Password: {password}"]
