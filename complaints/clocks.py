"""A case's deadlines. They are worked out from its dates whenever asked, and never counted up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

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


@dataclass(frozen=True)
class Clock:
    name: ClockName
    due: date
    met: date | None
    paused: bool
    extended_by: int
    working_days_left: int

    @property
    def running(self) -> bool:
        return not (self.met or self.paused)

    @property
    def late(self) -> bool:
        return (self.met or timezone.localdate()) > self.due


def clocks(complaint: Complaint, agency: Agency) -> list[Clock]:
    met = {
        ClockName.ACKNOWLEDGE: complaint.acknowledged,
        ClockName.ASSESS: complaint.assessed,
        ClockName.CLOSE: None,
    }
    if not complaint.has_complainant:
        del met[ClockName.ACKNOWLEDGE]
    changes = list(complaint.clock_changes.all())
    return [
        _clock(name, day or complaint.closed, complaint, changes, agency)
        for name, day in met.items()
    ]


def _clock(
    name: ClockName,
    met: date | None,
    complaint: Complaint,
    changes: Sequence[ClockChange],
    agency: Agency,
) -> Clock:
    calendar, today = agency.calendar, timezone.localdate()
    length, unit = getattr(agency, f"{name}_within"), getattr(agency, f"{name}_unit")
    extension = sum(change.working_days for change in changes if change.clock == name)
    due = calendar.after(calendar.after(complaint.received, length, unit), extension)
    paused = False
    for pause in changes:
        # A pause holds only a clock that is still in time, so it cannot hide an overdue case.
        if not pause.clock and pause.start <= min(due, met or due):
            end = pause.end or today
            due = calendar.after(
                due, calendar.working_days_between(pause.start, min(end, met or end))
            )
            paused = pause.end is None and not met
    return Clock(
        name, due, met, paused, extension, calendar.working_days_between(today + DAY, due + DAY)
    )


def next_deadline(running: Iterable[Clock]) -> date:
    return min((clock.due for clock in running if clock.running), default=NO_DEADLINE)
