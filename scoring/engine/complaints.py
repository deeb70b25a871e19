"""The facts about a practitioner's complaints on a day."""

from collections.abc import Iterator, Mapping
from copy import copy
from datetime import date
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from complaints.vocabulary import ISSUES
from scoring.engine.calendar import NEVER, Days, Integers, Mask, add_months, days, whole_months
from scoring.engine.columns import Column
from scoring.engine.timeline import Fact, Shape, Timeline

LONGEST_WINDOW_YEARS = 20
RECENT_YEARS = 2

_ISSUE_BITS = {issue: 1 << place for place, issue in enumerate(ISSUES)}
_DAYS_IN_A_KEY = 1 << 23


def _key(practitioner: Integers, day: Days) -> Integers:
    """One number that sorts by practitioner and then by day."""
    return practitioner * _DAYS_IN_A_KEY + day.astype(np.int64)


class CountedComplaint(NamedTuple):
    pk: int
    received: date
    issues: list[str]  # the primary one first
    recent: bool  # inside the window of `RECENT_YEARS`


class ComplaintTimeline(Timeline):
    """`complaints` has the columns id, practitioner, received and issues, for counted ones only."""

    def __init__(
        self,
        register: Mapping[str, list[Any]],
        complaints: Mapping[str, list[Any]],
        on: Days | np.datetime64,
    ) -> None:
        super().__init__(register, on)
        named, received = (
            np.array(complaints["practitioner"], np.int64),
            days(complaints["received"]),
        )
        order = np.lexsort((received, named))
        self._named, self._received = named[order], received[order]
        self._complaint_ids = np.array(complaints["id"], np.int64)[order]
        self._issues = Column.of(complaints["issues"]).take(order)
        self._find_complaints()

    def _find_complaints(self) -> None:
        # A row's complaints up to its day are those from `_first` to just before `_end`.
        self._first = np.searchsorted(self._named, self.ids)
        self._end = self._passed(self._received)
        self._window_starts: dict[int, Integers] = {}

    def at(self, rows: Integers, on: Days) -> Self:
        """These rows, which may repeat, each on a day of its own. No text is parsed again."""
        seen = copy(self)
        seen.records, seen.ids, seen.on = {}, self.ids[rows], on
        seen._find_complaints()
        return seen

    def complaint_days(self) -> tuple[Integers, Days]:
        """The practitioner and the day of every complaint, whenever it came, in that order."""
        return self._named, self._received

    def complaint_ids(self, row: int) -> frozenset[int]:
        return frozenset(self._complaint_ids[self._first[row] : self._end[row]].tolist())

    def history(self, row: int) -> list[CountedComplaint]:
        """The complaints that count on the row's day, earliest first."""
        recent_from = int(self._window_start(RECENT_YEARS)[row])
        return [
            CountedComplaint(
                int(self._complaint_ids[place]),
                self._received[place].item(),
                self._issues.values[self._issues.codes[place]].split(";"),
                recent=place >= recent_from,
            )
            for place in range(self._first[row], self._end[row])
        ]

    def counted(self, rows: Mask) -> Iterator[tuple[int, int]]:
        """The practitioner and the id of each complaint that counts for one of these rows."""
        theirs = np.isin(self._named, self.ids[rows])
        return zip(self._named[theirs].tolist(), self._complaint_ids[theirs].tolist(), strict=True)

    def count(self, years: int | None = None) -> Column:
        return Column.of_array(self._end - (self._window_start(years) if years else self._first))

    def gap_months(self) -> Column:
        repeated = self._end - self._first >= 2
        latest = self._end[repeated] - 1
        months = np.zeros(len(self.ids), np.int64)
        months[repeated] = whole_months(self._received[latest - 1], self._received[latest])
        return Column.of_array(months, missing=~repeated)

    def issues(self, years: int, *, only_primary: bool) -> Column:
        listed = [
            issues.split(";")[: 1 if only_primary else None] for issues in self._issues.values
        ]
        bits = np.array([sum({_ISSUE_BITS[i] for i in each}) for each in listed], np.int64)
        start = self._window_start(years)
        rows = np.flatnonzero(start < self._end)
        found = np.zeros(len(self.ids), np.int64)
        # reduceat folds between consecutive edges, so every second result is a row's window.
        edges = np.column_stack([start[rows], self._end[rows]]).ravel()
        found[rows] = np.bitwise_or.reduceat(np.append(bits[self._issues.codes], 0), edges)[::2]
        return Column.of_array(found).map(
            lambda mask: tuple(issue for issue, bit in _ISSUE_BITS.items() if mask & bit)
        )

    def latest_primary_issue(self) -> Column:
        """For rows that have a complaint."""
        return self._issues.take(self._end - 1).map(lambda issues: issues.split(";")[0])

    def next_expiry(self, years: int) -> Days:
        start = self._window_start(years)
        expiries = np.append(add_months(self._received, 12 * years), NEVER)
        return np.where(start < self._end, expiries[start], NEVER)

    def _window_start(self, years: int) -> Integers:
        """A complaint is inside a window until the day that it was received, `years` later."""
        if years not in self._window_starts:
            self._window_starts[years] = self._passed(add_months(self._received, 12 * years))
        return self._window_starts[years]

    def _passed(self, complaint_days: Days) -> Integers:
        """For each row, the place after its last complaint whose given day has come."""
        keys = _key(self._named, complaint_days)
        return np.searchsorted(keys, _key(self.ids, self.on), side="right")


def _window_facts(years: int) -> dict[str, Fact]:
    period = "in the last year" if years == 1 else f"in the last {years} years"
    fact = partial(Fact, changes_on=lambda timeline: timeline.next_expiry(years))
    return {
        f"complaints_{years}y": fact(
            f"Complaints {period}", Shape.NUMBER, lambda t: t.count(years)
        ),
        f"issues_{years}y": fact(
            f"Issues {period}", Shape.CODES, lambda t: t.issues(years, only_primary=False), ISSUES
        ),
        f"primary_issues_{years}y": fact(
            f"Primary issues {period}",
            Shape.CODES,
            lambda t: t.issues(years, only_primary=True),
            ISSUES,
        ),
    }


COMPLAINT_FACTS = {
    "complaints": Fact("Complaints", Shape.NUMBER, ComplaintTimeline.count),
    "gap_months": Fact("Gap in whole months", Shape.NUMBER, ComplaintTimeline.gap_months),
    **{
        name: fact
        for years in range(1, LONGEST_WINDOW_YEARS + 1)
        for name, fact in _window_facts(years).items()
    },
}
