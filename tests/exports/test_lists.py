"""A list's button gives that list: all of it, in its order, and nothing that it hides."""

import html
import json
import re
from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from audit import reads
from audit.models import Event, Verb
from complaints.services.records import change_complaint
from core.permissions import OPERATOR
from exchange.exports import services
from exchange.exports.listing import Listing, ListingOfObjects
from governance.drafts import clone
from governance.selectors import active_version
from interventions.challenges.disputes import record_dispute
from interventions.models import Flag
from interventions.services.courses import take_step
from interventions.services.decisions import decide_flag
from practitioners.services import declare_conflict
from tests.exports.support import buttons, downloaded
from tests.helpers import EXAMPLES, complaint, days_ago, episode, practitioner

# Each page, and the column of its export that holds what heads each of its rows.
PAGES = {
    "/practitioners/": "name",
    "/practitioners/?search=smith": "name",
    "/practitioners/?search=smiht": "name",
    "/conflicts/": "name",
    "/complaints/": "reference",
    "/complaints/all/": "reference",
    "/complaints/open/": "reference",
    "/complaints/all/?words=late": "reference",
    "/complaints/unassigned/?words=late&issue=treatment&status=": "reference",
    "/queues/letter/": "name",
    "/queues/letter/?show=accepted": "name",
    "/queues/follow_up/": "subject",
    "/queues/may-cross/": "name",
    "/interventions/": "name",
    "/interventions/ended/?tier=letter": "name",
    "/disputes/": "name",
    "/episodes/": "episode_id",
    "/episodes/?search=P1": "episode_id",
    "/wards/": "episode_id",
    "/wards/?ward=W1&show=discharged": "episode_id",
}


def row_heads(client, address):
    page = client.get(address).text
    heads = re.findall(r'<th scope="row">(?:<a[^>]*>)?(?:Episode )?([^<]*)', page)
    following = re.search(r'href="([^"]*)">Next page', page)
    more = following and row_heads(client, address.partition("?")[0] + html.unescape(following[1]))
    return [*map(html.unescape, heads), *(more or [])]


def fill(user):
    for n in [3, 1, 4, 0, 5, 2, 7, 6]:
        doctor = practitioner(
            registration_number=f"00{n}",
            name=f"Zoë{9 - n} {'Smith' if n % 2 else 'Li'}",
            sex="" if n > 5 else "male",
        )
        complaint(
            doctor,
            received=days_ago(n),
            summary="Late." if n < 5 else "Rude.",
            assignee=user if n % 2 else None,
            concerns=["crime"] if n == 2 else [],
        )
        stay = {"admitted": days_ago(n + 1), "discharged": days_ago(0) if n else None}
        episode(patient_id=f"P{n % 2}", ward=f"W{n % 3}", **stay)
    for n, flag in enumerate(Flag.objects.filter(tier="letter").order_by("pk")[:4]):
        why = {"revision": flag.revision, "outcome": "accepted", "reason": "Seen."}
        started = decide_flag(actor=user, flag_id=flag.pk, **why).interventions.get()
        if n % 2:
            take_step(actor=user, intervention_id=started.pk, action="cancel", text="Slip.")
        about = {"practitioner_id": flag.practitioner_id, "received": days_ago(0)}
        record_dispute(actor=user, text="Untrue.", **about)
    for name in ["Friend One", "Friend Two"]:
        declare_conflict(actor=user, practitioner_id=practitioner(name=name).pk, reason="Friend.")


def test_each_button_gives_every_page_of_its_list_in_order(pages, monkeypatch):
    reader = pages("supervisor", "coordinator")
    fill(reader.user)
    colleague = pages("officer").user
    declare_conflict(actor=colleague, practitioner_id=practitioner().pk, reason="Not the reader's.")
    monkeypatch.setattr("core.paging.PAGE_SIZE", 3)
    for listing in [Listing, ListingOfObjects]:
        monkeypatch.setattr(listing, "read_at_once", 3)
    for address, column in PAGES.items():
        shown, offered = row_heads(reader, address), buttons(reader, address)
        assert len(shown) > 1, address
        assert len(offered) == (4 if "complaints" in address else 2), address
        for button in offered:
            assert [row[column] for row in downloaded(reader, button)] == shown, (address, button)


def test_the_trail_and_a_search_export_as_they_are_filtered(pages):
    auditor = pages("auditor")
    for number, name in enumerate(["Ann Li", "Bo Li", "Cy Ng"]):
        practitioner(registration_number=f"D{number}", name=name)
    trail, _ = buttons(auditor, "/audit/?verb=practitioner.added")
    assert [row["subject"] for row in downloaded(auditor, trail)] == ["D2", "D1", "D0"]
    found, _ = buttons(auditor, "/search/?search=li")
    assert [row["name"] for row in downloaded(auditor, found)] == ["Ann Li", "Bo Li"]


def test_a_workbook_has_dates_numbers_and_identifiers_as_text(pages):
    practitioner(registration_number="004512", clinical_hours=37.5, name="=Zoë")
    practitioner(registration_number="1E5", birth_date="1970")
    rows = downloaded(pages("supervisor"), "/exports/practitioners.xlsx")
    names = ["registration_number", "name", "birth_date", "clinical_hours"]
    assert [[row[name] for name in names] for row in rows] == [
        ["004512", "=Zoë", date(1980, 3, 15), 37.5],
        ["1E5", "Example Doctor", "1970", ""],
    ]


def test_a_pages_csv_tells_excel_that_it_is_utf8_and_a_programs_does_not(pages, api):
    practitioner(name="Nguyễn")
    page = pages("supervisor").get("/exports/practitioners.csv")
    program = api("supervisor").get("/api/v1/exports/practitioners.csv", HTTP_ACCEPT="text/csv")
    assert page.getvalue() == b"\xef\xbb\xbf" + (plain := program.getvalue())
    assert "Nguyễn" in plain.decode()
    assert page["Content-Disposition"] == f'attachment; filename="practitioners-{days_ago(0)}.csv"'


def test_the_lists_of_work_hold_what_their_pages_show(pages):
    reader = pages("supervisor", "coordinator")
    doctor = practitioner(registration_number="007", name="Ann Li")
    complaint(doctor, None, issues=["honesty", "treatment"], assignee=reader.user, concerns=[])
    episode(discharged=days_ago(0), judged_complex=False)
    expected = {
        "cases.xlsx": {
            "practitioners": "Ann Li; unidentified",
            "registration_numbers": "007; unidentified",
            "primary_issues": "honesty; honesty",
            "assignee": reader.user.username,
            "received": days_ago(0),
            "overdue": "no",
        },
        "flags.xlsx?tier=letter": {"subject": "007", "score": 4, "rests_on": "Tier rests on sex"},
        "ward-list.xlsx": {"pca": 25, "pca_max": 47, "charlson": 1, "disagrees": "yes"},
    }
    for address, cells in expected.items():
        (row,) = downloaded(reader, f"/exports/{address}")
        assert {name: row[name] for name in cells} == cells


def test_an_export_is_audited_with_its_filter_and_writes_nothing_to_the_database(pages):
    complaint(practitioner(), summary="Late."), complaint(practitioner())
    reader = pages("supervisor", "auditor")
    with CaptureQueriesContext(connection) as queries:
        downloaded(reader, "/exports/complaints.xlsx?words=late&status=")
    assert {query["sql"].split()[0] for query in queries} <= {"SELECT", "DECLARE"}
    downloaded(reader, "/exports/audit.csv?actor=nobody")
    reads.collect()
    events = Event.objects.filter(verb=Verb.FILE_EXPORTED, actor=reader.user.username)
    assert [json.loads(event.detail.content) for event in events.order_by("pk")] == [
        {"list": "complaints", "format": "xlsx", "records": 1, "filters": {"words": "late"}},
        {"list": "audit", "format": "csv", "records": 0, "filters": {"actor": "nobody"}},
    ]


def test_a_change_during_a_download_repeats_and_skips_nothing_and_a_restriction_holds(
    user, monkeypatch
):
    monkeypatch.setattr(Listing, "read_at_once", 1)
    cases = [complaint(None, reference=f"C{n}", received=days_ago(n)) for n in range(1, 5)]
    rows = services.export(actor=user("supervisor"), kind="cases")
    assert [next(rows)[0], next(rows)[0]] == ["reference", "C1"]
    for case, change in [
        (cases[0], {"received": days_ago(9)}),
        (cases[1], {"restricted": True, "named_staff": [user("supervisor")]}),
        (cases[3], {"received": days_ago(0)}),
    ]:
        change_complaint(actor=OPERATOR, complaint_id=case.pk, **change)
    assert [row[0] for row in rows] == ["C3", "C4"]


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("cases.csv?stauts=closed", 400, "There is no filter for stauts. This list has: words,"),
        ("cases.xlsx?status=wizard", 400, "status: Select a valid choice"),
        ("practitioners.csv?search=%00", 400, "search: Null"),
        ("ward-list.csv?day=2023-02-29", 400, "day: Enter a valid date"),
        ("may-cross.csv?kind=wizard", 400, "kind: Select"),
        ("disputes.csv?search=a", 400, "This list has: none"),
        ("wizards.csv", 404, ""),
        ("cases.pdf", 404, ""),
    ],
)
def test_a_bad_request_names_its_cause_and_is_no_export(api, address, status, cause):
    client = api("auditor")
    client.force_login(client.user)
    answer = client.get(f"/api/v1/exports/{address}")
    assert (answer.status_code, client.get(f"/exports/{address}").status_code) == (status, status)
    assert cause in answer.json()["detail"]
    reads.collect()
    assert not Event.objects.filter(verb=Verb.FILE_EXPORTED).exists()


def test_those_who_move_under_a_draft_export_with_the_thresholds_that_were_tried(pages):
    complaint(practitioner(registration_number="007")), complaint(practitioner(sex="female"))
    draft = clone(actor=OPERATOR, version=active_version("prone"))
    address, auditor = f"/drafts/{draft.pk}/impact/movers/?threshold_2=4", pages("auditor")
    for button in [*buttons(auditor, address), address.replace("/?", ".csv?")]:
        assert downloaded(auditor, button) == [
            {"subject": "007", "before": "letter", "after": "cme"}
        ]
    assert len(buttons(auditor, address)) == 2
    officer = pages("administrator", "officer")
    assert buttons(officer, address) == []
    assert officer.get(address.replace("/?", ".csv?")).status_code == 403


def test_the_list_of_imports_is_for_those_who_import(pages, forewarn):
    assert forewarn("ingest", "episodes", EXAMPLES / "episodes.csv").ok
    administrator = pages("administrator")
    (row,) = downloaded(administrator, buttons(administrator, "/imports/")[0])
    assert (row["file_name"], row["state"], row["refused"]) == ("episodes.csv", "loaded", 0)


@pytest.mark.slow
def test_lists_of_more_than_a_thousand_are_whole(forewarn, pages, tmp_path):
    numbers = range(1_100)
    files = {
        "practitioners": ["registration_number,profession,specialty,sex"]
        + [f"{sex}D{n},doctor,general_practice,{sex}" for n in numbers for sex in ["male", ""]],
        "complaints": ["reference,registration_number,received"]
        + [f"{sex}C{n},{sex}D{n},{days_ago(1)}" for n in numbers for sex in ["male", ""]],
    }
    for kind, lines in files.items():
        (file := tmp_path / "file.csv").write_text("\n".join(lines))
        assert forewarn("ingest", kind, file).ok
    supervisor = pages("supervisor")
    for kind, size in {"cases": 2_200, "flags": 1_100, "may-cross": 1_100}.items():
        assert len(downloaded(supervisor, f"/exports/{kind}.xlsx")) == size, kind
