"""What comes back: problems in groups, the refused rows, and blank templates."""

import io
import re
from datetime import date
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.validators import quoted
from episodes.models import Episode
from exchange.formats import FORMATS
from exchange.sheet import Problem
from exchange.uploads.report import grouped
from practitioners.models import Practitioner
from tests.config.support import text_of
from tests.helpers import csv_rows, then_undone
from tests.uploads.support import (
    HEADER,
    address,
    answer,
    cells_of,
    confirm,
    register,
    send_file,
    upload,
    workbook,
)


def refused(client, page, file_type):
    return client.get(f"{address(page)}refused.{file_type}").getvalue()


def test_many_problems_of_one_kind_are_one_line(script):
    lines = [f"D{n},doctor,{1500 + n}-01-02," for n in range(300)]
    lines += [f"X{n},doctor,,box {n}'s" for n in range(200)]
    job = send_file(script, [f"{HEADER},registered_from,email", *lines]).json()
    groups = job["upload"]["dry_run"]["problems"]
    assert [(g["column"], g["rows"]) for g in groups] == [("registered_from", 300), ("email", 200)]
    assert groups[0]["first_rows"] == list(range(2, 12))
    assert [each["row"] for each in groups[0]["examples"]] == [2, 3, 4]


@settings(max_examples=40)
@given(st.lists(st.text(max_size=80), min_size=1, max_size=8))
def test_a_value_never_splits_a_kind_of_problem_or_joins_two(values):
    kinds = ["{} is not a date.", "The practitioner's number {} isn't known."]
    problems = [Problem(2, "a", kind.format(quoted(value))) for value in values for kind in kinds]
    groups, others = grouped(problems)
    assert ([group.rows for group in groups], others) == ([len(values)] * 2, 0)


@pytest.mark.parametrize("file_type", ["xlsx", "csv"])
def test_refused_rows_load_as_they_are_once_corrected(ada, file_type):
    """Alone, the refused row would show neither the order of its dates nor its decimal mark."""
    lines = [
        "Stay;Patient;admitted;age;nursing_hours;ward",
        "001;01;25/03/2024;50;2,5;A",
        "002;02;03/04/2024;fifty;1,250;=1+1",
    ]
    page = upload(ada, lines, "episodes")
    page = answer(ada, page, {"Stay": "episode_id", "Patient": "patient_id"})
    content = refused(ada, confirm(ada, page, skip_invalid="on"), file_type)
    if file_type == "csv":
        assert b",'=1+1" in content
        corrected = content.replace(b",fifty,", b",51,")
    else:
        assert b"<f>" not in ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
        header, row = cells_of(content)
        assert header[:3] == ["Refused because", "Row in the original file", "Stay"]
        assert (row[0][:12], row[1]) == ("age: 'fifty'", "3")
        corrected = workbook(Refused=[header, [51 if c == "fifty" else c for c in row]])
    confirm(ada, upload(ada, corrected, "episodes"))
    stay = Episode.objects.values_list("patient_id", "admitted", "age", "nursing_hours", "ward")
    assert stay.get(episode_id="002") == ("02", date(2024, 4, 3), 51, 1.25, "=1+1")


def test_rows_that_are_refused_again_have_only_their_new_reason(ada):
    first = refused(ada, upload(ada, [f"{HEADER},email", "D0,doctor,", "D1,,nobody"]), "csv")
    again = upload(ada, first.replace(b"D1,,", b"D1,doctor,"))
    (row,) = csv_rows(refused(ada, again, "csv").decode("utf-8-sig"))
    assert list(row) == ["Refused because", "Row in the original file", *HEADER.split(","), "email"]
    assert re.findall(r"(\w+): ", row["Refused because"]) == ["email"]


@pytest.mark.slow
@settings(max_examples=8)
@given(st.text(st.sampled_from("=+-@'\",; é0_x\t"), min_size=1, max_size=6).filter(str.strip))
def test_any_name_comes_through_the_refused_rows_unchanged(script, name):
    sent = workbook(S=[["registration_number", "profession", "name"], ["D1", "Healer", name]])
    known = {"values": {"profession": {"Healer": "other"}}}
    for file_type in ["csv", "xlsx"]:
        with then_undone():
            job = send_file(script, sent).json()
            content = script.get(f"/api/v1/imports/{job['id']}/refused.{file_type}").getvalue()
            send_file(script, content, options=known, confirm=True)
            assert Practitioner.objects.get().name == name.strip()


@pytest.mark.parametrize("kind", FORMATS)
def test_a_template_has_every_column_and_its_allowed_values(ada, kind):
    layout = FORMATS[kind]
    plain, book = (ada.get(f"/imports/templates/{kind}.{t}").getvalue() for t in ["csv", "xlsx"])
    assert plain.decode().strip().split(",") == cells_of(book)[0] == list(layout.fields)
    listed = {row[0]: list(filter(None, row[3:])) for row in cells_of(book, 1)[1:]}
    assert listed == {name: list(layout.choices(name)) for name in layout.fields}
    page = text_of(ada.get("/imports/templates/"))
    assert all(", ".join(values) in page for values in listed.values())


def test_a_template_keeps_identifiers_as_text_and_loads_once_filled_in(ada):
    blank = ZipFile(io.BytesIO(ada.get("/imports/templates/practitioners.xlsx").getvalue()))
    sheet, styles = (blank.read(f"xl/{n}.xml").decode() for n in ["worksheets/sheet1", "styles"])
    formats = re.findall(r'<xf numFmtId="(\d+)"', styles.partition("<cellXfs")[2])
    first = formats[int(re.search(r'<col min="1" [^>]*style="(\d+)"', sheet)[1])]
    assert first == "49"  # the built-in format, Text
    assert "<formula1>Guide!$D$4:" in sheet

    cell = '<c r="{}2" t="inlineStr"><is><t>{}</t></is></c>'.format
    row = f'<row r="2">{cell("A", "004512")}{cell("C", "doctor")}</row></sheetData>'
    with ZipFile(filled := io.BytesIO(), "w") as archive:
        for name in blank.namelist():
            typed = name.endswith("sheet1.xml")
            archive.writestr(
                name, sheet.replace("</sheetData>", row) if typed else blank.read(name)
            )
    confirm(ada, upload(ada, filled.getvalue()))
    assert register() == {"004512": "doctor"}


def test_there_are_no_other_templates(ada):
    paths = ["/imports/templates/flags.csv", "/imports/templates/episodes.pdf"]
    assert [ada.get(path).status_code for path in paths] == [404, 404]
