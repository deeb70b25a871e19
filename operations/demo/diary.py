"""Runs stories side by side, a working day at a time, with the clock set back."""

import random
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Generator
from datetime import date, datetime, time, timedelta

import time_machine
from django.utils import timezone

from accounts.calendar import Calendar
from interventions.services.chasing import chase_overdue
from scoring.models import Pending
from scoring.services import rescore_all_pending, rescore_due

# Each value that a story yields is the number of working days until it goes on.
Story = Generator[int, None, None]

DAY = timedelta(days=1)
SPAN = 275 * DAY
OPENING, CLOSING = time(8, 30), time(18)


def morning_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, OPENING))


class Diary:
    def __init__(self, calendar: Calendar, chance: random.Random) -> None:
        today = timezone.localdate()
        past = (today - ago * DAY for ago in range(SPAN.days, 0, -1))
        working = (day for day in past if calendar.working_days_between(day, day + DAY))
        self.days = [*working, today]
        self._chance, self._place = chance, 0
        self._due: dict[int, deque[Story]] = defaultdict(deque)

    def begin(self, story: Story) -> None:
        """Later on the day that is being replayed."""
        self._due[self._place].append(story)

    def begin_on(self, day: date, story: Story) -> None:
        self._due[bisect_left(self.days, day)].append(story)

    def ago(self, working_days: int) -> date:
        return self.days[-1 - working_days]

    def run(self, on_new_month: Callable[[date], None]) -> None:
        """Whatever a story would do after today is left undone."""
        for place, day in enumerate(self.days[:-1]):
            if day.month != self.days[place - 1].month or not place:
                on_new_month(day)
            with time_machine.travel(morning_of(day).timestamp()) as clock:
                self._work(lambda: clock.shift(self._pause()))
        self._work(lambda: None)

    def _work(self, pause: Callable[[], None]) -> None:
        """One day. It also does what the workers would."""
        rescore_due()
        chase_overdue()
        stories = self._due[self._place]
        while stories:
            pause()
            story = stories.popleft()
            if (wait := next(story, None)) is not None:
                self._due[self._place + wait].append(story)
            if Pending.objects.exists():
                rescore_all_pending()
        self._place += 1

    def _pause(self) -> timedelta:
        open_still = timezone.localtime().time() < CLOSING
        return timedelta(minutes=self._chance.uniform(3, 25) if open_still else 0)
