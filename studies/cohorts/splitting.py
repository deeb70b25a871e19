"""A study's rows, whole or split into those to train on and those to test on."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from correspondence.sheet import long_date
from studies.cohorts.cohort import Cohort, Rows, Scope
from studies.cohorts.complaints import complaint_rows
from studies.cohorts.episodes import episode_rows
from studies.cohorts.periods import period_rows
from studies.cohorts.records import Records, Register, Stays
from studies.plan import Plan

TRAINING_SHARE = 0.7


@dataclass(frozen=True)
class Split:
    training: Cohort
    test: Cohort
    how: str


def whole(records: Records, scope: Scope, plan: Plan) -> Cohort:
    start, end = records.dates(plan)
    return _rows(records, scope, start, start, end)


def tested(records: Records, scope: Scope, plan: Plan) -> Cohort:
    """The rows for a card that needs no training: all, or those from `test_from`."""
    start, end = records.dates(plan)
    return _rows(records, scope, start, plan.test_from or start, end)


def split(records: Records, scope: Scope, plan: Plan) -> Split:
    start, end = records.dates(plan)
    if day := plan.test_from:
        # Training is a study that ended the day before, so nothing later can reach it.
        return Split(
            _rows(records, scope, start, start, day - timedelta(days=1)),
            _rows(records, scope, start, day, end),
            f"It was fitted on what was known before {long_date(day)}, and tested on the rest.",
        )
    cohort = _rows(records, scope, start, start, end)
    people, person_of = np.unique(cohort.subject, return_inverse=True)
    places = np.random.default_rng(plan.seed).permutation(len(people))
    trains = (places < TRAINING_SHARE * len(people))[person_of]
    return Split(
        cohort.take(trains),
        cohort.take(~trains),
        f"It was fitted on a random {TRAINING_SHARE:.0%} of the {scope.rows.person}s, and tested"
        " on the others.",
    )


def _rows(records: Records, scope: Scope, origin: date, first: date, last: date) -> Cohort:
    match records, scope.rows:
        case Stays() as stays, Rows.EPISODES:
            return episode_rows(stays, scope, origin, first, last)
        case Register() as register, Rows.COMPLAINTS:
            return complaint_rows(register, scope, origin, first, last)
        case Register() as register, Rows.PERIODS:
            return period_rows(register, scope, origin, first, last)
    raise TypeError(f"{type(records).__name__} give no rows of {scope.rows}.")
