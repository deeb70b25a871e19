"""A report's period, which is a run of whole months in the agency's time zone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property

import numpy as np
from dateutil.relativedelta import relativedelta
from django.db.models import Q
from django.utils import timezone

from scoring.engine.calendar import Days, Integers


def months_after(month: date, count: int) -> date:
    return month + relativedelta(months=count)


def this_month() -> date:
    return timezone.localdate().replace(day=1)


def moments(texts: Sequence[str]) -> Days:
    """From the text that either database gives for a time, which starts alike and is in UTC."""
    return np.array([text[: len("2000-01-01 00:00:00")] for text in texts], "datetime64[s]")


def moment(at: datetime) -> np.datetime64:
    return np.datetime64(at.astimezone(UTC).replace(tzinfo=None), "s")


def _midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


@dataclass(frozen=True)
class Period:
    """Each month is given by its first day."""

    first: date
    last: date

    def __str__(self) -> str:
        return " to ".join(f"{day.day} {day:%B %Y}" for day in (self.first, self.last_day))

    @cached_property
    def months(self) -> list[date]:
        span = relativedelta(self._after, self.first)
        return [months_after(self.first, n) for n in range(12 * span.years + span.months)]

    @property
    def weeks(self) -> float:
        return ((self.last_day - self.first).days + 1) / 7

    @property
    def last_day(self) -> date:
        """Never later than today."""
        return min(self._after - timedelta(days=1), timezone.localdate())

    @property
    def opens(self) -> datetime:
        return _midnight(self.first)

    @property
    def closes(self) -> datetime:
        return _midnight(self._after)

    @property
    def _after(self) -> date:
        return months_after(self.last, 1)

    def holds_day(self, field: str) -> Q:
        return Q((f"{field}__gte", self.first), (f"{field}__lt", self._after))

    def holds_time(self, field: str) -> Q:
        return Q((f"{field}__gte", self.opens), (f"{field}__lt", self.closes))

    def place_days(self, days: Days) -> Integers:
        """Each one's place in `months`."""
        return (days.astype("datetime64[M]") - np.datetime64(self.first, "M")).astype(np.int64)

    def place_times(self, times: Days) -> Integers:
        """Each one's place in `months`: -1 before the period, and one past the last after it."""
        edges = np.array([moment(_midnight(month)) for month in [*self.months, self._after]])
        return np.searchsorted(edges, times, side="right") - 1

    def tally(self, places: Integers) -> list[int]:
        """How many fall in each month."""
        size = len(self.months)
        counts = np.bincount(places[(places >= 0) & (places < size)], minlength=size)
        return [int(count) for count in counts]
