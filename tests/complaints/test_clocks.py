"""Deadlines, and the lists that follow them."""

import html
import re
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.calendar import WEEKDAYS, Calendar
from accounts.services import change_settings
from core.permissions import OPERATOR
from exchange.services import ingest
from tests.complaints.support import call, step
from tests.config.support import nothing_written, results, text_of
from tests.helpers import complaint, days_ago

DAY = timedelta(days=1)


@pytest.fixture
def on(time_machine, olive):
    """Goes to noon of a day in Melbourne, with Olive still signed in."""

    def go(day):
        time_machine.move_to(f"{day} 02:00+00:00")
        olive.force_login(olive.user)

    return go


def configure(**values):
    change_settings(actor=OPERATOR, values=values)


def lodged(received, **values):
    return complaint(None, received=received, complainant_name="Zoe", concerns=[], **values)


def dues(client, case):
    return [clock["due"] for clock in results(client, f"complaints/{case}/clocks/")]


def listed(client, name, query=""):
    text = client.get(f"/complaints/{name}/{query}").text
    return re.findall(r'<a class="whole" href="/complaints/\d+/">([^<]+)', text)


@pytest.mark.parametrize(
    ("received", "calendar", "expected"),
    [
        ("2024-03-04", {}, ["2024-03-07", "2024-05-03", "2024-09-04"]),
        ("2024-03-02", {}, ["2024-03-06", "2024-05-01", "2024-09-02"]),  # a Saturday
        ("2023-08-31", {}, ["2023-09-05", "2023-10-30", "2024-02-29"]),
        # Easter, and then Melbourne Cup day.
        ("2024-03-27", {"holiday_region": "AU-VIC"}, ["2024-04-03", "2024-05-27", "2024-09-30"]),
        ("2024-09-06", {"holiday_region": "AU-VIC"}, ["2024-09-11", "2024-11-06", "2025-03-06"]),
        ("2024-03-04", {"closed_on": ["2024-03-05"]}, ["2024-03-08", "2024-05-03", "2024-09-04"]),
        ("2024-03-04", {"working_week": ["sun"]}, ["2024-03-24", "2024-05-05", "2024-09-08"]),
    ],
)
def test_the_default_clocks_follow_the_agencys_calendar(olive, received, calendar, expected):
    configure(**calendar)
    assert dues(olive, lodged(received)) == expected


@given(
    st.dates(date(2024, 1, 1), date(2024, 3, 1)),
    st.integers(1, 40),
    st.sets(st.sampled_from(list(WEEKDAYS)), min_size=1),
    st.sets(st.dates(date(2024, 1, 1), date(2024, 4, 1)), max_size=20),
)
def test_the_calendar_agrees_with_counting_day_by_day(start, length, week, days_off):
    calendar = Calendar(sorted(week), "", sorted(map(str, days_off)))
    days = (start + n * DAY for n in range(1, 500))
    working = [day for day in days if list(WEEKDAYS)[day.weekday()] in week and day not in days_off]
    assert calendar.after(start, length) == working[length - 1]
    assert calendar.working_days_between(start + DAY, working[length]) == length
    assert calendar.after(start, length, "days") == min(
        day for day in working if day >= start + length * DAY
    )


def test_a_case_is_overdue_from_the_day_after_until_it_is_acknowledged(olive, on):
    case = lodged("2024-03-04", reference="C1")
    on("2024-03-07")
    assert listed(olive, "overdue") == []
    assert "Due today" in olive.get(case.get_absolute_url()).text
    on("2024-03-08")
    assert listed(olive, "overdue") == ["C1"]
    assert "Late" in step(olive, case, "acknowledge", on="2024-03-08", how="By phone").text
    assert (listed(olive, "overdue"), case.due) == ([], date(2024, 5, 3))
    for status in ["assessing", "investigating"]:
        step(olive, case, "move", status=status)
    assert case.due == date(2024, 9, 4)


def test_a_pause_gives_back_its_working_days(olive, on):
    case = lodged("2024-03-04")
    on("2024-03-06")
    step(olive, case, "pause", reason="Awaiting the coroner.")
    on("2024-03-13")
    assert (listed(olive, "overdue"), case.deadline) == ([], None)
    assert call(olive, case, "clocks", action="pause", reason="Again.").status_code == 409
    assert call(olive, case, "clocks", action="resume").json()["due"] == "2024-03-14"
    assert dues(olive, case) == ["2024-03-14", "2024-05-10", "2024-09-11"]
    assert "not paused" in step(olive, case, "resume").text


def test_a_pause_hides_no_overdue_clock_and_can_be_forbidden(olive, on):
    case, other = lodged("2024-03-04", reference="C1"), lodged("2024-03-11")
    on("2024-03-11")
    step(olive, case, "pause", reason="Too late.")
    assert listed(olive, "overdue") == ["C1"]
    configure(pauses_allowed=False)
    assert "does not pause" in step(olive, other, "pause", reason="Please.").text


def test_extensions_add_up_to_the_agencys_limit_for_each_clock(olive):
    configure(longest_extension=5)
    case, why = lodged("2024-03-04"), {"reason": "Records are late."}
    step(olive, case, "extend", clock="assess", working_days=3, **why)
    with nothing_written():
        again = step(olive, case, "extend", clock="assess", working_days=3, reason="Still late.")
        assert "1 to 2" in again.text
    for clock, days in [("assess", 2), ("acknowledge", 5)]:
        call(olive, case, "clocks", action="extend", clock=clock, working_days=days, **why)
    assert dues(olive, case) == ["2024-03-14", "2024-05-10", "2024-09-04"]
    assert "no further" in step(olive, case, "extend", clock="assess", working_days=1, **why).text


def test_settings_and_imports_move_the_lists(olive, on, tmp_path):
    def load(*rows):
        (tmp_path / "in.csv").write_text("\n".join(["reference,received,closed", *rows]))
        assert not ingest(actor=OPERATOR, kind="complaints", path=tmp_path / "in.csv").problems

    on("2024-06-03")
    load("OLD,2024-03-04,", "NEW,2024-05-06,", "DONE,2024-01-01,2024-02-01")
    assert (listed(olive, "overdue"), listed(olive, "open")) == (["OLD"], ["OLD", "NEW"])
    configure(assess_within=10)
    assert listed(olive, "overdue") == ["OLD", "NEW"]
    load("OLD,2024-03-04,2024-06-01", "NEW,2024-06-03,")
    assert (listed(olive, "overdue"), listed(olive, "open")) == ([], ["NEW"])


def test_lists_put_the_urgent_first_count_filter_and_page(olive, ann, monkeypatch):
    mine = {"assignee": olive.user, "summary": "Prescribed wrongly."}
    complaint(None, reference="LATE", received=days_ago(100), **mine)
    complaint(None, reference="GRAVE", concerns=["crime"], **mine)
    complaint(ann, reference="SOON", received=days_ago(30), issues=["honesty"], **mine)
    complaint(None, reference="FREE")
    complaint(None, reference="DONE", received=days_ago(200), closed=days_ago(1))
    counts = "My cases 3 Urgent 1 Overdue 1 Unassigned 1 All open 4"
    assert counts in text_of(olive.get("/complaints/"))
    for name, query, expected in [
        ("mine", "", "GRAVE LATE SOON"),
        ("mine", "?words=prescribing", "GRAVE LATE SOON"),
        ("open", "?issue=honesty", "SOON"),
        ("open", "?practitioner=d1&assignee=Olive", "SOON"),
        ("all", "?status=closed", "DONE"),
        ("all", f"?received_from={days_ago(100)}&received_to={days_ago(30)}", "SOON LATE"),
    ]:
        assert listed(olive, name, query) == expected.split(), query
    in_api = results(olive, "complaints/", list="open")
    assert [row["reference"] for row in in_api] == ["GRAVE", "LATE", "SOON", "FREE"]
    monkeypatch.setattr("core.paging.PAGE_SIZE", 1)
    for name, expected in [("open", "GRAVE LATE SOON"), ("all", "SOON GRAVE LATE")]:
        seen, queries = [], ["?words=wrongly"]
        while queries:
            query = html.unescape(queries[0])
            seen += listed(olive, name, query)
            text = olive.get(f"/complaints/{name}/{query}").text
            queries = re.findall(r'href="([^"]+)">Next page', text)
        assert seen == expected.split()
