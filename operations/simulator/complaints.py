"""The complaints file: who else each complaint names, and how the agency handled it."""

import numpy as np
from numpy.random import Generator

from complaints.vocabulary import EXCLUSIONS, ISSUE_GROUPS
from operations.simulator.columns import (
    Column,
    Table,
    blank,
    chance,
    days,
    evenly,
    numbered,
    pick,
    yes_or_no,
)
from operations.simulator.hazard import Lodgements, draw_lodgements, usual_rates
from operations.simulator.issues import draw_issue_lists, draw_summaries
from operations.simulator.register import Register

# Two independent chances that a complaint about performance names someone else as well.
CO_RESPONDENT_SHARES = (0.04, 0.01)
UNIDENTIFIED_SHARE = 0.007
EXCLUDED_SHARE = 0.015
RESTRICTED_SHARE = 0.005
MEDIAN_DAYS_TO_NOTIFY = 10
MEDIAN_DAYS_TO_CLOSE = 100
OUTCOME_SHARES = {
    "not_substantiated": 48,
    "resolved": 22,
    "substantiated": 17,
    "withdrawn": 7,
    "transferred": 6,
}


def complaint_table(rng: Generator, register: Register, until: np.datetime64) -> Table:
    usual_rate = usual_rates(register)
    lodged = draw_lodgements(rng, register, usual_rate)
    count = len(lodged.received)
    reference = _references(lodged.received)
    summary = draw_summaries(rng, lodged.issue)
    restricted = yes_or_no(chance(rng, RESTRICTED_SHARE, count))
    days_open = rng.lognormal(np.log(MEDIAN_DAYS_TO_CLOSE), 0.8, count)

    # From here there is a row for each respondent, and `complaint` points into the above.
    complaint, practitioner = _draw_respondents(rng, register, usual_rate, lodged)
    rows = len(complaint)
    received = lodged.received[complaint]
    closed = received + days(days_open[complaint])
    days_to_notify = rng.lognormal(np.log(MEDIAN_DAYS_TO_NOTIFY), 0.6, rows)
    notified = np.minimum(received + days(days_to_notify), closed)

    # Only the first respondent can be unidentified, since reference and number are the key.
    first_named = practitioner == lodged.practitioner[complaint]
    unidentified = first_named & chance(rng, UNIDENTIFIED_SHARE, rows)
    excluded = ~unidentified & chance(rng, EXCLUDED_SHARE, rows)
    not_pursued = unidentified | excluded
    still_open = closed > until
    return {
        "reference": reference[complaint],
        "registration_number": blank(register.number[practitioner], unidentified),
        "received": received,
        "issues": draw_issue_lists(rng, lodged.issue[complaint], register.profession[practitioner]),
        "excluded": blank(pick(rng, evenly(EXCLUSIONS), rows), ~excluded),
        "outcome": blank(pick(rng, OUTCOME_SHARES, rows), still_open | not_pursued),
        "notified": blank(notified, (notified > until) | not_pursued),
        "closed": blank(closed, still_open),
        "summary": summary[complaint],
        "restricted": restricted[complaint],
    }


def _references(received: Column) -> Column:
    """Numbered afresh each year; the dates are in order."""
    year = received.astype("datetime64[Y]")
    place_in_year = np.arange(len(year)) - np.searchsorted(year, year) + 1
    return numbered("N" + np.datetime_as_string(year).astype(object) + "-", place_in_year, digits=5)


def _draw_respondents(
    rng: Generator, register: Register, usual_rate: Column, lodged: Lodgements
) -> tuple[Column, Column]:
    """Distinct pairs of a complaint and a practitioner who was registered when it came."""
    count = len(lodged.received)
    about_performance = np.isin(lodged.issue, list(ISSUE_GROUPS["Performance"]))
    pairs = [np.column_stack([np.arange(count), lodged.practitioner])]
    for share in CO_RESPONDENT_SHARES:
        other = rng.choice(len(usual_rate), count, p=usual_rate / usual_rate.sum())
        registered = (register.observed_from[other] <= lodged.received) & (
            lodged.received <= register.observed_to[other]
        )
        shared = np.flatnonzero(about_performance & registered & chance(rng, share, count))
        pairs.append(np.column_stack([shared, other[shared]]))
    complaint, practitioner = np.unique(np.concatenate(pairs), axis=0).T
    return complaint, practitioner
