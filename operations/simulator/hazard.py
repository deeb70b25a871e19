"""When complaints arrive, and against whom: a recurrent-event process for each practitioner."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from operations.simulator.columns import (
    DAYS_IN_YEAR,
    Column,
    banded,
    chance,
    days,
    look_up,
    years_between,
)
from operations.simulator.issues import ISSUE_PROFILES, draw_issues
from operations.simulator.register import Register
from operations.simulator.workforce import PHARMACIST

# Complaints a year for a full-time practitioner in every reference group, with no history.
BASE_RATE = 0.00153
FULL_TIME_HOURS = 40
SEX_RATIOS = {"female": 1.0, "male": 1.5, "other": 1.2}
LOCATION_RATIOS = {"major_city": 1.0, "regional": 1.1, "remote": 1.3}
RATIO_FROM_AGE = {0: 1.0, 36: 1.5, 46: 1.8, 56: 2.0, 66: 2.1}
INTERNATIONAL_PHARMACIST_RATIO = 1.62

# The spread, on the log scale, of lasting differences that no column records.
FRAILTY_SPREAD = 0.35
# By the number of earlier complaints. PRONE-HP gives those for 1, 3 and 7 or more.
HISTORY_RATIOS = (1.0, 2.6, 3.8, 5.1, 6.5, 8.0, 10.0, 12.0)
# Without a ceiling, the ratios multiply into a complaint every few weeks for a handful of people.
HIGHEST_RATE = 2.0
SAME_ISSUE_AGAIN = 0.25


class Lodgements(NamedTuple):
    practitioner: Column  # a row of the register
    received: Column
    issue: Column


def usual_rates(register: Register) -> Column:
    """Complaints a year, from what the register records."""
    midpoint = register.observed_from + (register.observed_to - register.observed_from) // 2
    trained_abroad = (register.profession == PHARMACIST) & (register.training == "international")
    return np.asarray(
        BASE_RATE
        * register.group_hazard_ratio
        * (register.clinical_hours / FULL_TIME_HOURS)
        * look_up(SEX_RATIOS, register.sex)
        * look_up(LOCATION_RATIOS, register.location)
        * banded(RATIO_FROM_AGE, years_between(register.born, midpoint))
        * np.where(trained_abroad, INTERNATIONAL_PHARMACIST_RATIO, 1.0)
    )


def draw_lodgements(rng: Generator, register: Register, usual_rate: Column) -> Lodgements:
    """In date order. Each round draws one more complaint for everyone who has time left."""
    size = len(usual_rate)
    own_rate = usual_rate * rng.lognormal(-(FRAILTY_SPREAD**2) / 2, FRAILTY_SPREAD, size)
    exposure = years_between(register.observed_from, register.observed_to + days(1))
    issue_ratios = {name: issue.hazard_ratio for name, issue in ISSUE_PROFILES.items()}

    at_risk = np.arange(size)
    elapsed = np.zeros(size)
    issue_ratio = np.ones(size)
    rounds: list[Lodgements] = []
    while len(at_risk):
        rate = own_rate[at_risk] * np.take(HISTORY_RATIOS, len(rounds), mode="clip")
        elapsed = elapsed + _draw_waits(rng, rate * issue_ratio, rate)
        in_time = elapsed < exposure[at_risk]
        at_risk, elapsed = at_risk[in_time], elapsed[in_time]

        issue = draw_issues(rng, register.profession[at_risk])
        if rounds:
            again = chance(rng, SAME_ISSUE_AGAIN, len(issue))
            issue = np.where(again, rounds[-1].issue[in_time], issue)
        issue_ratio = look_up(issue_ratios, issue)
        received = register.observed_from[at_risk] + days(elapsed * DAYS_IN_YEAR)
        rounds.append(Lodgements(at_risk, received, issue))

    drawn = Lodgements(*(np.concatenate(parts) for parts in zip(*rounds, strict=True)))
    by_date = np.argsort(drawn.received, kind="stable")
    return Lodgements(*(column[by_date] for column in drawn))


def _draw_waits(rng: Generator, first_year_rate: Column, later_rate: Column) -> Column:
    """Years to the next complaint, by inverting the cumulative hazard."""
    first_year = np.minimum(first_year_rate, HIGHEST_RATE)
    later = np.minimum(later_rate, HIGHEST_RATE)
    hazard = rng.exponential(size=len(later))
    return np.where(hazard < first_year, hazard / first_year, 1 + (hazard - first_year) / later)
