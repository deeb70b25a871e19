"""A row for each stretch of registration in which no level changes and no complaint comes."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date

import numpy as np

from scoring.engine.calendar import Days, Integers, add_months
from scoring.engine.columns import Column, Facts
from scoring.engine.conditions import NO, Between, ask
from studies.cohorts.cohort import Cohort, Scope
from studies.cohorts.records import Register

LONGEST_LIFE = 150


def period_rows(register: Register, scope: Scope, origin: date, first: date, last: date) -> Cohort:
    """Only what the scope asks can be asked of these rows: an age, for one, is just its band."""
    zero = np.datetime64(origin)
    joined, left = register.timeline.registration
    entry = np.fmax(joined, zero)
    if scope.lead_in_years:
        entry = add_months(entry, 12 * scope.lead_in_years)
    entry, leaving = np.maximum(entry, np.datetime64(first)), np.fmin(left, np.datetime64(last))
    width = (last - origin).days + 1

    def keys(who: Integers, day: Days) -> Integers:
        """One number that sorts by practitioner and then by day."""
        return who * width + (day - zero).astype(np.int64)

    def during(who: Integers, day: Days) -> Integers:
        inside = (day > entry[who]) & (day <= leaving[who])
        return keys(who[inside], day[inside])

    professions = {name: test for name, test in scope.applies_when.items() if name == "profession"}
    theirs = ask(professions, register.timeline.facts(["profession"]), {}) != NO
    leaving = np.where(theirs, leaving, entry)
    present, events = np.flatnonzero(entry < leaving), during(*register.complaint_days)
    cuts = [keys(present, entry[present]), keys(present, leaving[present]), events]
    cuts += [during(who, day) for who, day in _changes(register, scope, present)]
    edges = np.sort(np.concatenate(cuts))
    who, day = np.divmod(edges, width)
    opens = np.flatnonzero((who[:-1] == who[1:]) & (day[:-1] < day[1:]))
    subject, start = who[opens], day[opens]
    event = np.zeros(len(opens), bool)
    event[np.searchsorted(edges[opens + 1], events)] = True
    return Cohort(
        scope.rows,
        origin,
        first,
        last,
        subject,
        start,
        day[opens + 1],
        event,
        *_banded(register.timeline.at(subject, zero + start).facts(scope.facts), scope).patterns(),
        extras={"clinical_hours": register.clinical_hours[subject]},
    ).within(scope)


def _changes(register: Register, scope: Scope, who: Integers) -> Iterator[tuple[Integers, Days]]:
    """The days on which time alone can change the answer to something that will be asked."""
    named, received = register.complaint_days
    for years in {int(found[1]) for name in scope.facts if (found := re.search(r"_(\d+)y$", name))}:
        yield named, add_months(received, 12 * years)
    timeline = register.timeline
    for name, since in {"age": timeline.born, "years_registered": timeline.registration[0]}.items():
        limits = _limits(scope, name)
        # Many people share a date, and calendar arithmetic is slow.
        dates, date_of = np.unique(since[who], return_inverse=True) if limits else (since, who)
        for years in limits:
            yield who, add_months(dates, 12 * years)[date_of]


def _limits(scope: Scope, name: str) -> list[int]:
    """The whole years at which an answer about this fact changes."""
    tests = [test for when in scope.conditions if isinstance(test := when.get(name), Between)]
    ends = {math.ceil(end) for test in tests for end in (test.at_least, test.below) if end}
    return sorted(end for end in ends if end <= LONGEST_LIFE)


def _banded(facts: Facts, scope: Scope) -> Facts:
    """Years go down to the last limit passed, which is true all period and makes few patterns."""

    def banded(name: str) -> Column:
        limits = _limits(scope, name)
        return facts.columns[name].map(lambda years: [0, *limits][bisect_right(limits, years)])

    names = facts.columns.keys() & {"age", "years_registered"}
    return Facts({**facts.columns, **{name: banded(name) for name in names}})
