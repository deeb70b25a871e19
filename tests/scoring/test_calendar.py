"""Gaps, windows, ages and registrations go by the calendar, in the agency's time zone."""

from datetime import UTC, datetime

import pytest
import time_machine

from tests.helpers import complaint, practitioner
from tests.scoring.support import fresh, key, on, stored


@pytest.fixture
def score_on(forewarn):
    return lambda card, subject, day: fresh(forewarn, card, day).get(key(subject))


def pharmacist(**values):
    """She scores only for her age and her complaints."""
    return practitioner(profession="pharmacist", specialty="", sex="female", **values)


@pytest.mark.parametrize(
    ("first", "second", "points"),
    [
        ("2022-08-31", "2022-08-31", 2),
        ("2022-08-31", "2023-02-27", 2),
        ("2022-08-31", "2023-02-28", 1),
        ("2023-08-31", "2024-02-28", 2),
        ("2023-08-31", "2024-02-29", 1),
        ("2023-02-28", "2023-08-28", 1),
        ("2020-02-29", "2021-02-27", 1),
        ("2020-02-29", "2021-02-28", 0),
    ],
)
def test_the_gap_runs_forward_from_the_earlier_complaint(score_on, first, second, points):
    doctor = practitioner(sex="female", specialty="other")
    complaint(doctor, received=second)
    complaint(doctor, received=first)
    assert score_on("prone", doctor, "2024-06-01")[0] == 1 + points


@pytest.mark.parametrize(
    ("born", "eve", "birthday"),
    [
        ("1960-03-15", "2025-03-14", "2025-03-15"),
        ("1960-02-29", "2025-02-27", "2025-02-28"),
        ("1960", "2025-06-30", "2025-07-01"),
    ],
)
def test_a_pharmacist_turns_65_on_the_day(score_on, born, eve, birthday):
    subject = pharmacist(birth_date=born)
    assert [score_on("prone-pharm", subject, day)[0] for day in (eve, birthday)] == [4, 0]


def test_a_leap_day_birthday_waits_for_the_29th_in_a_leap_year(score_on):
    subject = pharmacist(birth_date="1964-02-29")
    ages = [score_on("prone-pharm", subject, day)[0] for day in ("2024-02-28", "2024-02-29")]
    assert ages == [6, 4]


@pytest.mark.parametrize(
    ("received", "last_day", "day_after"),
    [("2021-05-10", "2023-05-09", "2023-05-10"), ("2020-02-29", "2022-02-27", "2022-02-28")],
)
def test_issues_and_the_tier_end_with_the_two_year_window(score_on, received, last_day, day_after):
    subject, doctor = pharmacist(birth_date="1950"), practitioner()
    complaint(subject, doctor, received=received, issues=["mental_health"])

    assert score_on("prone-pharm", subject, last_day) == (25, 26, "letter")
    assert score_on("prone-pharm", subject, day_after) == (15, 16, "")
    assert score_on("prone", doctor, last_day) == (4, 4, "letter")
    assert score_on("prone", doctor, day_after) == (4, 4, "")


def test_prone_hp_counts_only_the_primary_issue_and_for_one_year(score_on):
    midwife = practitioner(profession="midwife", specialty="", sex="female", birth_date="2000")
    complaint(midwife, received="2022-05-10", issues=["honesty", "substance_use"])
    days = ["2022-05-09", "2022-05-10", "2023-05-09", "2023-05-10"]
    assert [score_on("prone-hp", midwife, day)[0] for day in days] == [0, 14, 14, 6]


def test_a_card_applies_on_the_first_and_last_days_of_registration(score_on):
    doctor = practitioner(registered_from="2020-01-10", registered_to="2020-12-31")
    complaint(doctor, received="2019-06-01")
    days = ["2020-01-09", "2020-01-10", "2020-12-31", "2021-01-01"]
    letter = (4, 4, "letter")
    assert [score_on("prone", doctor, day) for day in days] == [None, letter, letter, None]


def test_the_day_turns_at_the_agencys_midnight(forewarn):
    with on("2025-03-01"):
        subject = pharmacist(birth_date="1960-03-15")
    with time_machine.travel(datetime(2025, 3, 14, 12, 59, tzinfo=UTC)):
        assert fresh(forewarn, "prone-pharm")[key(subject)][0] == 4
    with time_machine.travel(datetime(2025, 3, 14, 13, 0, tzinfo=UTC)):
        assert fresh(forewarn, "prone-pharm")[key(subject)][0] == 0
        complaint(subject, received="2025-03-15", issues=["unknown"])
        score = stored(subject)["prone-pharm"]
    assert (score["score"], score["since"]) == (15, "2025-03-15")
