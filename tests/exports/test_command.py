import sys

import pytest

from exchange.exports import EXPORTS
from tests.exports.support import downloaded, sheets
from tests.helpers import complaint, csv_rows, days_ago, episode, practitioner


@pytest.mark.parametrize("kind", EXPORTS)
def test_every_list_has_one_header_in_both_types_of_file(forewarn, tmp_path, kind):
    assert forewarn("export", kind, "--output", tmp_path / "list.xlsx") == (True, "", "")
    ((header, *_),) = sheets((tmp_path / "list.xlsx").read_bytes()).values()
    assert forewarn("export", kind).out.partition("\n")[0] == ",".join(header)


def test_with_a_filter_it_gives_what_the_api_does_and_without_the_order_of_recording(forewarn, api):
    for reference, days in [("B", 2), ("C", 1), ("A", 3)]:
        complaint(None, reference=reference, received=days_ago(days))
    rows = csv_rows(forewarn("export", "complaints", "--filter", f"received_to={days_ago(0)}").out)
    assert [row["reference"] for row in rows] == ["C", "B", "A"]
    assert rows == downloaded(api("auditor"), "/api/v1/exports/complaints.csv")
    assert [row["reference"] for row in csv_rows(forewarn("export", "complaints").out)] == [*"BCA"]


def test_a_reports_table_is_the_same_by_page_api_and_command(forewarn, api, pages, tmp_path):
    episode(ward="007"), episode(ward="Other")
    file = tmp_path / "wards.xlsx"
    assert forewarn("export", "wards/by-ward", "--filter", "ward=007", "--output", file).ok
    ((header, row),) = sheets(file.read_bytes()).values()
    assert row[:2] == ["007", 1]
    address, expected = "/reports/wards/by-ward.xlsx?ward=007", dict(zip(header, row, strict=True))
    assert downloaded(pages("coordinator"), address) == [expected]
    assert downloaded(api("coordinator"), f"/api/v1{address}") == [expected]


def test_a_file_is_its_owners_alone_and_a_failure_leaves_the_old_one(
    forewarn, tmp_path, monkeypatch
):
    practitioner(name="Zoë")
    (folder := tmp_path / "out").mkdir()
    file = folder / "register.CSV"
    assert forewarn("export", "practitioners", "--output", file).ok
    before = file.read_bytes()
    assert before.decode() == "\ufeff" + forewarn("export", "practitioners").out
    assert file.stat().st_mode & 0o777 == 0o600

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(EXPORTS["practitioners"], "rows", interrupt)
    assert not forewarn("export", "practitioners", "--output", file).ok
    assert (list(folder.iterdir()), file.read_bytes()) == ([file], before)


def test_a_terminal_gets_a_progress_bar(forewarn, monkeypatch):
    practitioner(), practitioner()
    monkeypatch.setenv("TERM", "xterm")
    with monkeypatch.context() as terminal:
        terminal.setattr(sys.stderr, "isatty", lambda: True)
        ran = forewarn("export", "practitioners")
    assert "Exporting 2 records" in ran.err
    assert ran.out == forewarn("export", "practitioners").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("wizards", "practitioners"),
        ("volumes/wizards", "by-month"),
        ("wizards/by-month", "volumes"),
        ("volumes/by-month --filter ward=A", "no filter for ward"),
        ("cases --filter status", "NAME=VALUE"),
        ("cases --filter stauts=closed", "no filter for stauts"),
        ("cases --filter status=closed --filter status=received", "each filter once"),
        ("cases --filter list=mine", "a user's own list"),
        ("flags --filter show=mine", "a user's own list"),
        ("cases --output cases.pdf", ".csv or .xlsx"),
        ("cases --output nowhere/cases.csv", "no folder nowhere"),
    ],
)
def test_a_bad_argument_names_its_cause_and_prints_nothing(forewarn, arguments, cause):
    ran = forewarn("export", *arguments.split())
    assert (ran.ok, ran.out) == (False, "")
    assert cause in ran.err
