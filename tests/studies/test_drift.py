"""The monthly check: when it runs, what counts as drift, and who is told."""

from datetime import date, timedelta

import pytest
import time_machine
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Refused
from core.progress import unwatched
from correspondence.models import Notice
from studies import tasks
from studies.drift.checking import check_on
from studies.drift.measures import changes
from studies.models import Study
from studies.plan import Plan
from tests.config.support import text_of
from tests.helpers import complaint, episode, practitioner
from tests.studies.canned import finding, findings, raising
from tests.studies.support import END, own_card, poisson, register

TURN = "2021-01-01"  # the recent three years of the decade start here


def measured(c=0.7, risks=(10, 40), rows=(1000, 1000), error=0.001):
    reach = 196 * error
    bands = [
        {"scores": [n, n], "rows": count, "percent": p, "interval": [p - reach, p + reach]}
        for n, (p, count) in enumerate(zip(risks, rows, strict=True))
    ]
    return {"c_statistic": c, "c_error": error, "risk_interval": None, "risk_by_band": bands}


def drifts(before, now):
    return [change.is_drift for change in changes(before, now)]


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (measured(c=0.66), [True, False]),
        (measured(c=0.68), [False, False]),  # clear, but small
        (measured(c=0.64, error=0.025), [False, False]),  # a 95% interval would have rung
        (measured(c=0.8), [False, False]),
        (measured(risks=(14, 52)), [False, True]),
        (measured(risks=(7, 30)), [False, True]),
        (measured(risks=(11, 44)), [False, False]),
        (measured(risks=(14, 52), error=0.05), [False, False]),
    ],
)
def test_drift_is_a_change_that_is_both_clear_and_large(now, expected):
    assert drifts(measured(), now) == expected


def test_a_risk_that_was_high_already_can_drift_upwards():
    assert drifts(measured(risks=(80, 85)), measured(risks=(92, 97))) == [False, True]


@given(st.tuples(st.integers(10, 10**6), st.integers(10, 10**6)))
def test_a_new_mix_of_scores_is_no_drift(rows):
    assert drifts(measured(), measured(rows=rows)) == [False, False]


def agency_of(seed, size=500, men_lately=0.3):
    """Men draw 0.3 complaints a year, until the turn, and women 0.1."""
    pairs = zip(
        poisson(size, 0.3, seed, sex="male"), poisson(size, men_lately, seed + 999), strict=True
    )
    men = [
        man
        | {
            "complaints": [case for case in man["complaints"] if case[0] < TURN]
            + [case for case in later["complaints"] if case[0] >= TURN]
        }
        for man, later in pairs
    ]
    return register([*men, *poisson(size, 0.1, seed)])


def checked(records, end=END):
    return check_on(records, own_card(), Plan(end=end), unwatched)


@pytest.mark.slow
def test_steady_agencies_raise_no_alarm_and_changed_ones_do():
    assert not any(checked(agency_of(seed)).results["drifted"] for seed in range(30))
    changed = [checked(agency_of(seed, men_lately=0.1)) for seed in range(5)]
    assert all(found.results["drifted"] for found in changed)
    assert "ranks less well" in changed[0].verdict[0]


@pytest.mark.slow
def test_months_that_have_not_been_imported_are_not_months_without_complaints():
    found = checked(agency_of(1), end=date(2024, 5, 31))
    assert (str(found.plan.start), found.plan.end, found.results["drifted"]) == (TURN, END, False)


@pytest.mark.slow
def test_a_short_history_is_validated_and_says_that_drift_is_unknown():
    found = checked(agency_of(1), end=date(2016, 12, 31))
    assert found.results["c_statistic"] > 0.55
    assert "drifted" not in found.results
    assert found.verdict[-1].startswith("Drift could not be checked.")


def month_later(months, drifted=None, found=None):
    first = timezone.localtime().replace(day=5)
    with (
        time_machine.travel(first + timedelta(days=30.44 * months)),
        finding(found or findings(results={"c_statistic": 0.6, "drifted": drifted})),
    ):
        tasks.start_monthly_checks()


def test_each_leading_card_with_outcomes_is_checked_once_a_month(agency):
    month_later(0, False)
    assert not Study.objects.exists()
    complaint(practitioner()), practitioner(profession="pharmacist"), episode(judged_complex=True)
    for months in [0, 0, 1]:
        month_later(months, False)
    studies = Study.objects.order_by("pk")
    assert [study.version.card.slug for study in studies] == ["prone", "pca"] * 2
    assert all(Plan(**each.settings).end + timedelta(1) == each.month for each in studies)


def test_administrators_are_told_of_drift_once_and_reminded_after_half_a_year(pages):
    ada, _ = pages("administrator", name="ada"), pages("supervisor", "auditor")
    complaint(practitioner())
    told = []
    for months, drifted in [(-9, False), (-8, True), (-7, False), (-6, True), (-1, True)]:
        month_later(months, drifted)
        told.append(Notice.objects.filter(text__contains="drifted").count())
    assert told == [0, 1, 1, 1, 2]
    assert set(Notice.objects.values_list("user__username", flat=True)) == {"ada"}
    assert "PRONE version 1 has drifted" in text_of(ada.get("/notices/"))
    assert "Drift" in text_of(ada.get("/scorecards/prone/"))


def test_administrators_are_told_of_a_check_that_fails_but_not_every_month(pages):
    ada, _ = pages("administrator", name="ada"), pages("auditor")
    complaint(practitioner())
    for months in [-1, 0]:
        month_later(months, found=raising(Refused("Too few.")))
    assert [study.problem for study in Study.objects.all()] == ["Too few."] * 2
    notice = Notice.objects.get(text__contains="monthly")
    assert notice.text == "The monthly check of PRONE version 1 ended without a result."
    assert (notice.user, "Too few." in text_of(ada.get(notice.url))) == (ada.user, True)
