from datetime import date
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils import timezone

from core.errors import Refused
from operations.command import ForewarnCommand, day
from operations.simulator import simulate


class Command(ForewarnCommand):
    help = "Write a simulated agency's practitioners.csv, complaints.csv and episodes.csv."
    needs_home = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR")
        parser.add_argument("--practitioners", type=int, required=True, metavar="N")
        parser.add_argument(
            "--episodes", type=int, default=1_889, metavar="N", help="default: %(default)s"
        )
        parser.add_argument("--seed", type=int, default=1, metavar="S", help="default: %(default)s")
        parser.add_argument(
            "--until", type=day, metavar="DATE", help="the last day; default: today"
        )

    def handle(
        self,
        *,
        folder: Path,
        practitioners: int,
        episodes: int,
        seed: int,
        until: date | None,
        **_: Any,
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            counts = simulate(
                folder,
                practitioners=practitioners,
                episodes=episodes,
                seed=seed,
                until=until or timezone.localdate(),
            )
        except ValueError as error:
            raise Refused(str(error)) from None
        self.stdout.write(
            f"Wrote {counts.practitioners:,} practitioners, {counts.complaints:,} complaint rows"
            f" and {counts.episodes:,} episodes to {folder}."
        )
