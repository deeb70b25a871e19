"""Queue flow, overrides, flag rates and wards."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from reports.numbers import interval, percent
from tests.helpers import complaint, episode, practitioner
from tests.reports.support import NOW, Read, complete, decide


def flagged(**values):
    doctor = practitioner(**values)
    complaint(doctor)
    return doctor


def test_flow_carries_what_waits_from_month_to_month(clock, api, user):
    sue = user("supervisor")
    clock.move_to(datetime(2026, 3, 10, 12, tzinfo=UTC))
    quick, slow, deferred = flagged(), flagged(), flagged()
    clock.shift(timedelta(days=2, hours=1))
    letter = decide(quick, sue)
    decide(deferred, sue, "deferred")
    clock.shift(timedelta(days=58))
    complete(letter, "sent")
    decide(slow, sue, "raised", "cme")
    clock.move_to(NOW + timedelta(hours=1))
    reader = api("auditor")

    report = Read(reader, "queue-flow", start="2026-03")
    flows = [row[1:4] for row in report.rows("by-month")]
    assert flows == [[3, 1, 2], [0, 0, 2], [0, 1, 1], [0, 0, 1]]
    assert report["by-queue"]["Letter"] == [3, 2, 1, 31]
    assert report["ages"]["Letter"] == [0, 0, 0, 1, 97, 97]
    assert report["interventions"]["Letter"] == [1, 1, 0, 0]
    assert report["interventions"]["CME"] == [1, 0, 0, 1]
    assert report["interventions-by-month"]["2026-05"] == [1, 1]
    assert report.rows("results") == [["Letter", "Letter sent", 1]]

    april = Read(reader, "queue-flow", start="2026-04", end="2026-04")
    assert april.rows("by-month-and-queue") == [["2026-04", "Letter", 0, 0, 2]]
    assert april["interventions"]["Letter"] == [0, 0, 0, 1]


def test_a_month_is_the_agencys_own(supervisor, clock):
    clock.move_to(datetime(2026, 5, 31, 20, tzinfo=UTC))
    flagged()
    clock.move_to(NOW)
    for zone, month in [("UTC", "2026-05"), ("Australia/Melbourne", "2026-06")]:
        with timezone.override(zone):
            assert Read(supervisor, "queue-flow")["by-month"][month][0] == 1


def test_a_deferral_is_counted_but_is_no_part_of_the_override_rate(supervisor, user):
    sue, sid, put_off = supervisor.user, user("supervisor", name="sid"), flagged()
    decide(put_off, sue, "deferred")
    decide(put_off, sue)
    for outcome, tier in [("raised", "cme"), ("lowered", "review"), ("dismissed", "")]:
        decide(flagged(), sid, outcome, tier)
    report = Read(supervisor, "overrides")
    assert report["by-queue"]["Letter"] == report["by-month"]["2026-06"] == [1, 1, 1, 1, 1, 75]
    assert report["by-queue"]["CME"] == [0, 0, 0, 0, 0, None]
    assert report["by-supervisor"] == {"sid": [0, 1, 1, 0, 1, 100], "sue": [1, 0, 0, 1, 0, 0]}
    assert Read(supervisor, "overrides", profession="dentist").said == "No flag was decided."


def test_flag_rates_have_both_denominators(supervisor):
    flagged(birth_date="1990"), flagged(birth_date="1991-12-31"), flagged(sex="female")
    practitioner(birth_date="", training="international")
    report = Read(supervisor, "flag-rates")
    named, registered = report["with-a-complaint"], report["registered"]
    assert named["Sex: male"] == [2, 2, 100, 34.2, 100]
    assert named["Sex: female"] == [1, 0, 0, 0, 79.3]
    assert registered["Sex: male"][:3] == [3, 2, 66.7]
    ages = {group: cells[:2] for group, cells in registered.items() if group.startswith("Age")}
    assert ages == {
        "Age: 35 or under": [1, 1],
        "Age: 36 to 45": [1, 1],
        "Age: 46 to 55": [1, 0],
        "Age: not recorded": [1, 0],
    }
    assert "100% of male and 0% of female practitioners were flagged" in report.said
    assert "intervals overlap" in report.said


@pytest.mark.parametrize(("part", "whole"), [(81, 263), (15, 148), (1, 29), (3, 715_000)])
def test_an_interval_ends_where_the_score_test_just_rejects(part, whole):
    for end in interval(part, whole):
        share = end / 100
        z = abs(part / whole - share) / (share * (1 - share) / whole) ** 0.5
        assert z == pytest.approx(1.96, abs=0.06)


def test_rounding_never_gives_none_or_all():
    assert (percent(1, 715_000), percent(714_999, 715_000)) == (0.00014, 99.9)


def test_a_range_that_may_cross_is_neither_complex_nor_not(clock, api):
    stay = {"ward": "East", "admitted": date(2026, 5, 1), "discharged": date(2026, 5, 9)}
    plain = stay | {"age": 85, "diagnoses": ["Z00"], "leucocytes_discharge": 8}
    episode(**stay, judged_complex=True)
    episode(**stay, destination="death", age=50, admission_type="elective", judged_complex=False)
    episode(**plain)
    episode(**plain | {"age": 50})
    episode(**stay | {"ward": "", "age": 3})
    episode(**stay | {"discharged": None})
    coordinator = api("coordinator")
    report = Read(coordinator, "wards")
    assert report["by-ward"] == {
        "East": [4, 2, 1, 1, 0, 50, 75, 2, 1, 50],
        "No ward recorded": [1, 0, 0, 0, 1, None, None, 0, 0, None],
    }
    assert (
        Read(coordinator, "wards", ward="East")["by-month"]["2026-05"] == report["by-ward"]["East"]
    )
