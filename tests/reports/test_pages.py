"""Pages, files and pictures: who may have them, and what they must not show."""

import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from audit import reads
from audit.models import Event, Verb
from practitioners.services import declare_conflict
from reports import census
from reports.dashboards import REPORTS
from tests.config.support import text_of
from tests.helpers import complaint, csv_rows, episode, practitioner, then_undone
from tests.reports.support import Read, complete, decide

TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="[^"]*"')


def worked(by, **case):
    doctor = practitioner(name="Zebedee Quill")
    complaint(doctor, complainant_name="Ann", **case)
    complete(decide(doctor, by), "sent")
    return doctor


@pytest.mark.parametrize("why", ["restricted", "conflict"])
def test_no_report_differs_for_a_hidden_case_or_what_rests_on_it(pages, user, why):
    viewer, sid = pages("supervisor"), user("supervisor")
    doctor = practitioner()
    worked(sid)
    if why == "conflict":
        declare_conflict(actor=viewer.user, practitioner_id=doctor.pk, reason="A friend.")
    census.take()
    addresses = [
        f"{path}{query}"
        for slug, kind in REPORTS.items()
        if viewer.user.can(kind.permission)
        for path, query in [
            (f"/reports/{slug}/", ""),
            (f"/api/v1/reports/{slug}/", "?profession=doctor"),
            (f"/reports/{slug}/{next(iter(kind.tables))}.csv", ""),
        ]
    ]

    def seen(client):
        return {
            address: TOKEN.sub("", client.get(address).getvalue().decode()) for address in addresses
        }

    auditor = pages("auditor")
    with then_undone():
        hidden = {"restricted": True, "named_staff": [sid]} if why == "restricted" else {}
        complaint(doctor, issues=["honesty"], **hidden)
        complete(decide(doctor, sid, "raised", "referral"), "caution")
        with_it, in_full = seen(viewer), seen(auditor)
    assert with_it == seen(viewer)
    assert all(in_full[each] != with_it[each] for each in addresses if "/api/" in each)


def test_the_board_report_names_the_agency_and_no_person(pages, user):
    doctor = worked(user("supervisor", name="sidney"))
    text = text_of(pages("auditor").get("/reports/board/"))
    assert "The agency received 1 complaint." in text
    assert "overrode the score in 0% of 1 decision" in text
    assert text.count("restricted from them") == 1
    assert not [name for name in ["sidney", "Quill", doctor.registration_number] if name in text]


def test_each_chart_is_drawn_and_each_file_holds_its_table(pages):
    reader = pages("supervisor", "coordinator")
    worked(reader.user), episode(ward="$x^$ <b>", judged_complex=True)
    for slug in REPORTS.keys() - {"board"}:
        page, report = reader.get(f"/reports/{slug}/").text, Read(reader, slug)
        assert "<b>" not in page
        pictures = re.findall(r'<img src="(/reports/[^"]*)"', page)
        assert b"<svg" in reader.get(html.unescape(pictures[-1])).content
        files = re.findall(r'href="([^"]*/([\w-]+)\.csv[^"]*)"', page)
        assert [name for _, name in files] == list(report.body["tables"])
        for address, name in files:
            text = reader.get(html.unescape(address)).getvalue().decode()
            rows = [list(row.values()) for row in csv_rows(text)]
            cells = [
                ["" if x is None else str(x).removesuffix(".0") for x in row]
                for row in report.rows(name)
            ]
            assert rows == cells


def test_a_file_is_safe_in_a_spreadsheet_and_is_audited(pages):
    episode(ward="=1+1")
    coordinator = pages("coordinator")
    response = coordinator.get("/reports/wards/by-ward.csv", {"ward": "=1+1"})
    assert csv_rows(response.getvalue().decode("utf-8-sig"))[0]["Ward"] == "'=1+1"
    reads.collect()
    event = Event.objects.get(verb=Verb.FILE_EXPORTED)
    assert (event.actor, event.about) == (coordinator.user.username, "episode")
    assert "by-ward" in event.detail.content


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("start=yesterday", "YYYY-MM"),
        ("end=2999-01", "Give a month from 1950-01 to"),
        ("start=2020-05&end=2020-04", "ends before it starts"),
        ("start=1960-01", "at most 20 years"),
        ("profession=wizard", "wizard is not one of"),
        ("ward=East", "no filter for ward"),
    ],
)
def test_a_bad_filter_gets_its_cause_and_no_figures(pages, query, cause):
    auditor = pages("auditor")
    page = text_of(auditor.get(f"/reports/volumes/?{query}"))
    assert cause in page
    assert "Complaints received" not in page
    for path in ["/api/v1/reports/volumes/", "/reports/volumes/by-month.csv"]:
        response = auditor.get(f"{path}?{query}")
        assert (response.status_code, cause in response.text) == (400, True)


def test_queries_do_not_grow_and_a_chart_asks_only_for_its_own(pages):
    reader = pages("supervisor", "coordinator")

    def count(address):
        with CaptureQueriesContext(connection) as queries:
            assert reader.get(address).status_code == 200
        return len(queries)

    def counts(more):
        for n in range(more):
            worked(reader.user), episode(ward=f"Ward {n}")
            complaint(practitioner(sex="female"))
        return {slug: count(f"/reports/{slug}/") for slug in REPORTS}

    assert counts(1) == counts(3)
    assert count("/reports/board/volumes-by-month.svg") == 3  # two find out who is asking


def test_a_default_start_is_one_that_the_filters_accept(clock, pages):
    browser = pages("supervisor")
    page = browser.get("/reports/volumes/?end=1950-03")
    assert "not understood" not in page.text
    assert browser.get(f"/reports/volumes/by-month.csv?{page.context['query']}").status_code == 200
