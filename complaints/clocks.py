"""A case's deadlines. They are worked out from its dates whenever asked, and never counted up."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db import models
from django.utils import timezone

from accounts.models import Agency
from complaints.models import ClockChange, Complaint
from complaints.models.complaint import NO_DEADLINE

DAY = timedelta(days=1)


class ClockName(models.TextChoices):
    ACKNOWLEDGE = "acknowledge"
    ASSESS = "assess"
    CLOSE = "close"


# The first of these fields that has a date. Reopening gives a case its whole time to close again,
# and revives no earlier clock.
STARTED_BY = {
    ClockName.ACKNOWLEDGE: ["received"],
    ClockName.ASSESS: ["received"],
    ClockName.CLOSE: ["reopened", "received"],
}
STOPPED_BY = {
    ClockName.ACKNOWLEDGE: ["acknowledged", "reopened", "closed"],
    ClockName.ASSESS: ["assessed", "closed"],
    ClockName.CLOSE: ["closed"],
}


@dataclass(frozen=True)
class Clock:
    name: ClockName
    due: date
    stopped: date | None
    lapsed: bool  # it stopped with the case, and what it timed was never done
    paused: bool
    extended_by: int
    working_days_left: int

    @property
    def met(self) -> date | None:
        return None if self.lapsed else self.stopped

    @property
    def running(self) -> bool:
        return not (self.stopped or self.paused)

    @property
    def late(self) -> bool:
        return (self.stopped or timezone.localdate()) > self.due


def clocks(complaint: Complaint, agency: Agency) -> list[Clock]:
    names = [n for n in ClockName if complaint.has_complainant or n is not ClockName.ACKNOWLEDGE]
    return [_clock(name, complaint, agency) for name in names]


def _clock(name: ClockName, case: Complaint, agency: Agency) -> Clock:
    today = timezone.localdate()
    start, stopped = (_first(case, fields[name]) for fields in (STARTED_BY, STOPPED_BY))
    due, paused, extension = deadline(name, start, stopped, case.clock_changes.all(), agency, today)
    lapsed = name is ClockName.ACKNOWLEDGE and bool(stopped) and not case.acknowledged
    left = agency.calendar.working_days_between(today + DAY, due + DAY)
    return Clock(name, due, stopped, lapsed, paused, extension, left)


def _first(case: Complaint, fields: Iterable[str]) -> Any:
    return next(filter(None, (getattr(case, field) for field in fields)), None)


def deadline(
    name: ClockName,
    start: date,
    stopped: date | None,
    changes: Iterable[ClockChange],
    agency: Agency,
    today: date,
) -> tuple[date, bool, int]:
    """The day that it is due, whether it is paused, and its extension in working days."""
    calendar = agency.calendar
    changes = [change for change in changes if change.start >= start]
    length, unit = getattr(agency, f"{name}_within"), getattr(agency, f"{name}_unit")
    extension = sum(change.working_days for change in changes if change.clock == name)
    due = calendar.after(start, length, unit)
    if extension:
        due = calendar.after(due, extension)
    paused = False
    for pause in changes:
        # A pause holds only a clock that is still in time, so it cannot hide an overdue case.
        if not pause.clock and pause.start <= min(due, stopped or due):
            end = min(pause.end or today, stopped or today)
            due = calendar.after(due, calendar.working_days_between(pause.start, end))
            paused = not (pause.end or stopped)
    return due, paused, extension


def next_deadline(running: Iterable[Clock]) -> date:
    return min((clock.due for clock in running if clock.running), default=NO_DEADLINE)
