from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.models import Agency
from audit.models import About
from complaints.clocks import STARTED_BY, STOPPED_BY, ClockName, deadline
from complaints.models import ClockChange, Entry
from complaints.models.casework import LODGED
from complaints.models.complaint import COMPLAINANT_DETAILS
from core import bulk
from core.charts import Shape
from reports.numbers import median, percent, written
from reports.report import PERCENT, Column, Figure, Report, Table, share
from scoring.engine.calendar import Days, Mask, days

DONE = {
    ClockName.ACKNOWLEDGE: "acknowledged",
    ClockName.ASSESS: "assessed",
    ClockName.CLOSE: "closed",
}
DATES = ["received", "reopened", *DONE.values()]


@dataclass(frozen=True)
class Timing:
    """One clock, for each case. A case is in at most one of the masks."""

    in_time: Mask
    late: Mask
    overdue: Mask
    early: Mask  # done, with its deadline still to come
    running: Mask
    days_taken: list[int]

    @property
    def judged(self) -> Mask:
        """Not the early: their slower peers cannot be late yet, so they would flatter."""
        return self.in_time | self.late | self.overdue

    @property
    def share_in_time(self) -> float | None:
        return percent(int(self.in_time.sum()), int(self.judged.sum()))


class Timeliness(Report):
    slug, title, about = "timeliness", "Timeliness", About.COMPLAINT
    purpose = "Complaints received in the period, against the agency's own clocks."

    @cached_property
    def _agency(self) -> Agency:
        return Agency.objects.get()

    @cached_property
    def _cases(self) -> dict[str, Any]:
        lodging = Entry.objects.filter(complaint=OuterRef("pk"), kind=Entry.Kind.STEP, title=LODGED)
        cases = self.scope.complaints().annotate(
            lodged_here=Exists(lodging),
            can_be_answered=~Q(*((name, "") for name in COMPLAINANT_DETAILS)),
        )
        marks = ["lodged_here", "can_be_answered"]
        read = bulk.read_columns(cases, ["id", *DATES, *marks])
        return (
            read
            | {name: days(read[name]) for name in DATES}
            | {name: np.array(read[name], bool) for name in marks}
        )

    @cached_property
    def _changes(self) -> dict[int, list[ClockChange]]:
        """Pauses and extensions, by their case's place in `_cases`."""
        places = {pk: place for place, pk in enumerate(self._cases["id"])}
        changes = defaultdict(list)
        for change in ClockChange.objects.filter(start__gte=self.period.first):
            if change.complaint_id in places:
                changes[places[change.complaint_id]].append(change)
        return changes

    @cached_property
    def _timings(self) -> dict[ClockName, Timing]:
        return {name: self._time(name) for name in ClockName}

    def _time(self, name: ClockName) -> Timing:
        start, stopped = self._first(STARTED_BY[name]), self._first(STOPPED_BY[name])
        done, ended = ~np.isnat(self._cases[DONE[name]]), ~np.isnat(stopped)
        timed = self._timed(name, done, ended)
        due = self._due(name, start, stopped, timed)
        today = np.datetime64(timezone.localdate())
        past = np.where(ended, stopped, today) > due
        return Timing(
            in_time=timed & done & ~past & (due < today),
            early=timed & done & (due >= today),
            late=timed & ended & past,
            overdue=timed & ~ended & past,
            running=timed & ~ended & ~past,
            days_taken=(stopped - start)[timed & done].astype(int).tolist(),
        )

    def _timed(self, name: ClockName, done: Mask, ended: Mask) -> Mask:
        """A file has no dates of acknowledgement or assessment, and their absence is no delay."""
        timed: Mask = np.ones_like(done)
        if name is ClockName.ACKNOWLEDGE:
            timed = self._cases["can_be_answered"] & (done | self._cases["lodged_here"])
        elif name is ClockName.ASSESS:
            # Closing a case here dates its assessment, so one that lacks the date came in closed.
            timed = done | (self._cases["lodged_here"] & ~ended)
        return timed

    def _first(self, fields: list[str]) -> Days:
        columns: list[Days] = [self._cases[field] for field in fields]
        return reduce(lambda found, other: np.where(np.isnat(found), other, found), columns)

    def _due(self, name: ClockName, start: Days, stopped: Days, timed: Mask) -> Days:
        """Cases that start on one day share a deadline, unless they were paused or extended."""
        agency, today, due = self._agency, timezone.localdate(), start.copy()
        starts, places = np.unique(start[timed], return_inverse=True)
        usual = [deadline(name, day, None, [], agency, today)[0] for day in starts.tolist()]
        due[timed] = np.array(usual, start.dtype)[places]
        for place, changes in self._changes.items():
            if timed[place]:
                span = start[place].item(), stopped[place].item()
                due[place] = deadline(name, *span, changes, agency, today)[0]
        return due

    def _target(self, name: ClockName) -> str:
        unit = getattr(self._agency, f"get_{name}_unit_display")()
        length = getattr(self._agency, f"{name}_within")
        return f"{length} {unit.removesuffix('s') if length == 1 else unit}"

    def figures(self) -> list[Figure]:
        overdue = np.logical_or.reduce([timing.overdue for timing in self._timings.values()])
        return [
            *(
                Figure(
                    f"{DONE[name].capitalize()} in time",
                    timing.share_in_time,
                    PERCENT,
                    f"Of {timing.judged.sum():,}, within {self._target(name)}",
                )
                for name, timing in self._timings.items()
            ),
            Figure(
                "Cases overdue today",
                int(overdue.sum()),
                detail="On any clock, of those received in the period",
            ),
        ]

    def verdicts(self) -> list[str]:
        shares = [
            f"{written(timing.share_in_time)}% of {timing.judged.sum():,} were {DONE[name]} in time"
            for name, timing in self._timings.items()
            if timing.share_in_time is not None
        ]
        if not shares:
            return ["No deadline has passed yet."]
        return [f"Of the complaints whose deadline has passed, {'; '.join(shares)}."]

    def by_clock(self) -> Table:
        states = ["In time", "Late", "Overdue", "Done early", "Running"]
        rows = []
        for name, timing in self._timings.items():
            masks = timing.in_time, timing.late, timing.overdue, timing.early, timing.running
            counts = [int(mask.sum()) for mask in masks]
            untimed = len(self._cases["id"]) - sum(counts)
            label = f"{name.label} within {self._target(name)}"
            rows.append((label, *counts, untimed, timing.share_in_time, median(timing.days_taken)))
        columns: list[Column | str] = ["Clock", *states, "Not timed", share("Share in time")]
        note = (
            "Deadlines allow for pauses and extensions. “Done early” and “Running” join the share"
            " once their deadline passes. “Not timed” is imported history with no date for the"
            " step, or a case that needed no acknowledgement."
        )
        return Table("Timeliness on each clock", [*columns, "Median days"], rows, note)

    def by_month(self) -> Table:
        places, tally = self.period.place_days(self._cases["received"]), self.period.tally
        names = [f"{done.capitalize()} in time" for done in DONE.values()]
        shares = [
            map(percent, tally(places[timing.in_time]), tally(places[timing.judged]))
            for timing in self._timings.values()
        ]
        table = Table(
            "Share in time, by month received",
            ["Month", "Cases", *map(share, names)],
            zip(self.period.months, tally(places), *shares, strict=True),
            "A case counts once its deadline has passed, so recent months have few or none.",
        )
        known = [name for name in names if set(table.column(name)) != {None}]
        return table.charted(Shape.LINES, "Per cent in time", known or names)

    tables = {"by-clock": by_clock, "by-month": by_month}
