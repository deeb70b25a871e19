"""The simulator's files, as the agency's other systems would have sent them on a past day."""

import csv
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from core.errors import Refused
from core.permissions import Actor
from exchange.services import ingest
from operations.simulator import simulate

Row = dict[str, str]

PRACTITIONERS, EPISODES = 6_000, 1_000
KNOWN_AT_DISCHARGE = [
    "discharged",
    "destination",
    "creatinine_discharge",
    "leucocytes_discharge",
    "judged_complex",
]


class Feeds:
    def __init__(self, folder: Path, seed: int, until: date) -> None:
        self._folder = folder
        simulate(folder, practitioners=PRACTITIONERS, episodes=EPISODES, seed=seed, until=until)
        self.practitioners = self._read("practitioners")
        self.complaints = self._read("complaints")
        self.episodes = self._read("episodes")

    def complaints_before(self, day: date) -> list[Row]:
        return [
            _as_on(day, _as_on(day, row, "closed", ["closed", "outcome"]), "notified", ["notified"])
            for row in self.complaints
            if row["received"] < str(day)
        ]

    def stays_between(self, first: date, last: date) -> list[Row]:
        """Those that began or ended then."""
        return [
            _as_on(last, row, "discharged", KNOWN_AT_DISCHARGE)
            for row in self.episodes
            if any(str(first) <= row[name] <= str(last) for name in ["admitted", "discharged"])
        ]

    def send(self, actor: Actor, kind: str, rows: Sequence[Row]) -> None:
        if not rows:
            return
        with (path := self._folder / f"{kind}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        if problems := ingest(actor=actor, kind=kind, path=path).problems:
            raise Refused(f"The simulated {kind} were refused. {problems[0]}")

    def _read(self, kind: str) -> list[Row]:
        with (self._folder / f"{kind}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))


def _as_on(day: date, row: Row, event: str, told_by_it: list[str]) -> Row:
    return row | dict.fromkeys(told_by_it, "") if row[event] > str(day) else row
