"""The writers, read back by another library."""

import io
import re
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import count, islice
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from django.utils import timezone
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core import spreadsheets
from tests.exports.support import sheets

PIECES = [*"_x<>&\"' \t\r\n\x01\x1f\uffffé😀=", "000D", "_x000D_", "_x005F_", "_x0041", "]]>"]


def book(*rows, **options):
    return b"".join(spreadsheets.xlsx(rows, "List", **options))


def parts(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1).map("".join), min_size=1))
@example(["_x0041\x01", "_x005F_x0041_", "a\r\nb", "<r>x</r>", "004512", "1E5", "2024-03-05"])
def test_any_text_comes_back_as_it_was(texts):
    content = book(["text"], *([text] for text in texts))
    assert sheets(content)["List"][1:] == [[text] for text in texts]
    for part in parts(content).values():
        ElementTree.fromstring(part)


def test_dates_and_numbers_are_cells_of_their_kind_and_moments_are_local():
    cells = [
        (date(2016, 12, 21), date(2016, 12, 21)),
        (date(1900, 3, 1), date(1900, 3, 1)),
        (date(1900, 2, 28), "1900-02-28"),  # Excel would be a day out
        (datetime(2024, 1, 1, 20, 30, tzinfo=UTC), datetime.fromisoformat("2024-01-02T07:30")),
        *((number, number) for number in [0, 1, 0.1 + 0.2, 1e-7, -3]),
        *[(True, "yes"), (False, "no"), (None, ""), (float("inf"), "inf")],
    ]
    written, expected = zip(*cells, strict=True)
    with timezone.override("Australia/Melbourne"):
        assert sheets(book("abcdefghijklm", written))["List"][1] == list(expected)


def test_no_text_becomes_a_formula_or_a_link():
    texts = ["=1+1", "{=A1}", "+1", "@SUM(A1)", "https://example.org", "mailto:a@example.org"]
    content = book(texts, texts)
    assert sheets(content)["List"] == [texts, texts]
    assert not re.search(rb"<f[ >]|<hyperlink[ >]", b"".join(parts(content).values()), re.I)


@pytest.mark.parametrize("start", "=+-@\t\r＝＋－＠")
def test_csv_marks_what_would_run_as_a_formula_but_not_a_number(start):
    text = b"".join(spreadsheets.csv_bytes([[f"{start}1", -1]])).decode()
    assert text.replace('"', "") == f"'{start}1,-1\n"


@pytest.mark.parametrize(("rows", "sizes"), [(0, [0]), (2, [2]), (3, [2, 1]), (6, [2, 2, 2])])
def test_rows_past_a_sheets_end_go_on_in_the_next(monkeypatch, rows, sizes):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 3)
    found = sheets(book(["n"], *([n] for n in range(rows))))
    assert list(found) == (
        [f"List {n + 1} of {len(sizes)}" for n in range(len(sizes))] if rows > 2 else ["List"]
    )
    assert [(sheet[0], len(sheet) - 1) for sheet in found.values()] == [(["n"], n) for n in sizes]
    assert [n for sheet in found.values() for (n,) in sheet[1:]] == list(range(rows))


@pytest.mark.parametrize("text", ["x" * 32_768, "😀" * 20_000, "abc&" * 30_000], ids=len)
def test_text_too_long_for_a_cell_goes_on_past_the_last_column(text):
    _, (first, fits, *rest) = sheets(book(["long", "fits"], [text, "y" * 32_767]))["List"]
    assert first.endswith(" [continued in column C]")
    assert re.sub(r" \[continued in column \w\]", "", "".join([first, *rest])) == text
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in [first, *rest]) <= 32_767
    assert fits == "y" * 32_767


def test_csv_is_sent_long_before_the_last_row():
    numbers = count()
    rows = ([n] for n in islice(numbers, 1_000_000))
    assert all(islice(spreadsheets.spreadsheet(rows, "csv", "List"), 2))
    assert next(numbers) < 20_000


@pytest.fixture
def home(settings, tmp_path):
    settings.HOME = replace(settings.HOME, path=tmp_path)
    settings.HOME.create()
    return settings.HOME.scratch


def test_a_workbook_is_made_in_the_home_and_is_gone_from_it_before_it_is_sent(home):
    def rows():
        yield from [["name"], ["Ann"]]
        assert list(home.glob("*/*"))

    with closing(spreadsheets.xlsx(rows(), "List")) as content:
        assert next(content).startswith(b"PK")
        assert list(home.iterdir()) == []


def test_a_failure_leaves_nothing(home):
    with pytest.raises(ZeroDivisionError):
        list(spreadsheets.xlsx(([1 / n] for n in [2, 1, 0]), "List"))
    assert list(home.iterdir()) == []
