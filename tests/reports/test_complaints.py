"""Volumes, timeliness and concentration."""

import random
from collections import Counter
from datetime import date, timedelta

from accounts.models import Agency
from complaints.clocks import ClockName, clocks
from complaints.models import ClockChange, Complaint
from complaints.services.records import change_complaint
from core.permissions import OPERATOR
from practitioners.services import merge
from tests.helpers import EXAMPLES, complaint, days_ago, practitioner
from tests.reports.support import Read


def exclude(case, doctor):
    excluded = {"practitioner": doctor, "excluded": "vexatious", "reason": "Malice."}
    change_complaint(actor=OPERATOR, complaint_id=case.pk, respondents=[excluded])


def test_volumes_count_a_complaint_once_and_leave_out_the_excluded(supervisor):
    one, other = practitioner(), practitioner()
    nurse = practitioner(profession="midwife", specialty="")
    complaint(one, other, nurse, issues=["honesty", "treatment"], received=date(2026, 5, 31))
    complaint(None, received=date(2025, 7, 1))
    complaint(one, received=date(2025, 6, 30))
    exclude(complaint(other), other)

    report = Read(supervisor, "volumes")
    assert report.body["filters"] == {"start": "2025-07", "end": "2026-06"}
    assert list(report.figures.values()) == [2, 0, 3, 1]
    assert [month for month, count in report.rows("by-month") if count] == ["2025-07", "2026-05"]
    assert report["by-issue"] == {"Treatment or communication": [2, 100], "Honesty": [1, 50]}
    assert report["by-profession"] == {
        "Doctor": [1, 50],
        "Midwife": [1, 50],
        "Not yet identified": [1, 50],
    }
    assert report["by-outcome"] == {"No outcome recorded": [2, 100]}
    assert Read(supervisor, "volumes", profession="midwife").figures["Complaints received"] == 1


def test_merged_records_are_one_person_of_the_kept_profession(supervisor):
    kept, duplicate = practitioner(), practitioner(profession="other", specialty="")
    complaint(kept, duplicate), complaint(duplicate)
    merge(actor=OPERATOR, duplicate_id=duplicate.pk, kept_id=kept.pk, reason="One person.")
    assert Read(supervisor, "volumes", profession="doctor")["by-profession"] == {"Doctor": [2, 100]}
    assert Read(supervisor, "concentration")["curve"] == {"2 or more": [1, 100, 2, 100]}
    assert Read(supervisor, "flag-rates")["registered"]["Sex: male"][:2] == [1, 1]


def test_concentration_is_among_those_registered_in_the_period(supervisor):
    people = [practitioner() for _ in range(10)]
    gone = practitioner(registered_to=date(2025, 6, 30))
    for person in [*[people[0]] * 3, *people[1:5], gone, None]:
        complaint(person)
    report = Read(supervisor, "concentration")
    assert report["curve"] == {"3 or more": [1, 10, 3, 42.9], "1 or more": [5, 50, 7, 100]}
    assert (
        report.said == "20% of practitioners (2 of 10) drew half the complaints, and 50% drew none."
    )


def test_imported_history_is_never_late_for_dates_that_it_lacks(api, forewarn):
    for kind in ["practitioners", "complaints"]:
        assert forewarn("ingest", kind, EXAMPLES / f"{kind}.csv").ok
    auditor, start = api("auditor"), f"{days_ago(15 * 365):%Y-%m}"
    acknowledge, assess, close = Read(auditor, "timeliness", start=start).rows("by-clock")
    cases = sum(close[1:6])
    assert cases > 100
    assert acknowledge[1:] == assess[1:] == [0, 0, 0, 0, 0, cases, None, None]
    flow = Read(auditor, "queue-flow")
    assert flow.figures["Flags opened"] == 0
    assert flow["by-queue"]["Letter, backlog"][2] > 0


def test_timeliness_agrees_with_each_cases_own_clocks(supervisor):
    chance = random.Random(4)

    def some_day(after, within, odds=0.7):
        day = after + timedelta(chance.randrange(within))
        return day if day <= days_ago(0) and chance.random() < odds else None

    for _ in range(40):
        case = complaint(None, received=days_ago(chance.randrange(300)), complainant_name="Ann")
        start = case.received
        closed, reopened = some_day(start, 250), some_day(start, 60, odds=0.2)
        Complaint.objects.filter(pk=case.pk).update(
            acknowledged=some_day(start, 9),
            assessed=some_day(start, 120) or closed,
            closed=closed,
            reopened=reopened if reopened and reopened <= (closed or reopened) else None,
        )
        if paused := some_day(start, 5, odds=0.4):
            ClockChange.objects.create(complaint=case, start=paused, end=some_day(paused, 60))
        if extended := some_day(start, 50, odds=0.4):
            clock = chance.choice(ClockName.values)
            ClockChange.objects.create(complaint=case, start=extended, clock=clock, working_days=30)

    expected, agency = Counter(), Agency.objects.get()
    for case in Complaint.objects.all():
        for clock in clocks(case, agency):
            if clock.late:
                state = "late" if clock.stopped else "overdue"
            elif clock.met:
                state = "in time" if clock.due < days_ago(0) else "early"
            else:
                state = "not timed" if clock.lapsed else "running"
            expected[clock.name, state] += 1
    states = ["in time", "late", "overdue", "early", "running", "not timed"]
    assert {state for _, state in expected} >= set(states[:5])
    found = [row[1:7] for row in Read(supervisor, "timeliness").rows("by-clock")]
    assert found == [[expected[name, state] for state in states] for name in ClockName]
