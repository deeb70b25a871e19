import os
from typing import Any

from django.conf import settings

from operations.command import ForewarnCommand
from operations.installation import install


class Command(ForewarnCommand):
    help = "Make or upgrade the home: secrets, database and scorecards."
    needs_home = False

    def handle(self, **_: Any) -> None:
        if backup := install():
            self.note(f"The home as it was before this upgrade is saved in {backup.path}.")
        if (os.environ.get("FOREWARN_TIME_ZONE") or settings.TIME_ZONE) != settings.TIME_ZONE:
            self.note("FOREWARN_TIME_ZONE is ignored: a home keeps the zone of its first init.")
        self.note(
            f"The home at {settings.HOME.path} is ready. Its time zone is {settings.TIME_ZONE}."
        )
