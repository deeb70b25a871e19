"""Each kind of file gives the same records, or is named for what it is."""

import csv
import gzip
import re
from datetime import date, datetime
from pathlib import Path

import pytest

from core.errors import Refused
from exchange.reading import Unanswered, limits
from tests.exchange.reading.saving import edited, ods, ods_text, text, xlsx, zipped

HEADER = ["registration_number", "name", "profession", "registered_from", "clinical_hours"]
ROWS = [
    HEADER,
    ["004512", "Zoë Núñez", "doctor", date(2016, 12, 21), 37.5],
    [12345, "Seán O’Neil", "midwife", date(2024, 3, 5), ""],
]
RIGHT = {
    "registration_number": ["004512", "12345"],
    "name": ["Zoë Núñez", "Seán O’Neil"],
    "profession": ["doctor", "midwife"],
    "registered_from": ["2016-12-21", "2024-03-05"],
    "clinical_hours": [37.5, None],
}
UNTIDY = [["Register, as at 1 May; draft"], [], *(["", *row, ""] for row in ROWS), [""] * 7]
XLS = Path(__file__).with_name("register.xls").read_bytes()
PLAIN = "registration_number,name,profession\n"


def declaring(size):
    return edited(xlsx(ROWS), lambda xml: xml.replace(b'ref="A1:E3"', b'ref="%s"' % size))


def moved(book, cell):
    return edited(book, lambda xml: xml.replace(b'r="A4"', b'r="%s"' % cell))


SAVINGS = {
    "utf-8": text(ROWS, lineterminator="\n"),
    "byte-order mark": text(ROWS, encoding="utf-8-sig", quoting=csv.QUOTE_ALL),
    "utf-16 tabs": text(ROWS, "\t", "utf-16"),
    "utf-16 big-endian": b"\xfe\xff" + text(ROWS, "\t", "utf-16-be"),
    "windows-1252": text(ROWS, encoding="cp1252"),
    "old mac line ends": text(ROWS, lineterminator="\r"),
    "gzip": gzip.compress(text(ROWS, encoding="cp1252")),
    "decimal commas": text(ROWS, ";").replace(b"37.5", b"37,5"),
    "bars": text(ROWS, "|"),
    "separator named": b"sep=;\r\n" + text(ROWS, ";"),
    "spaces": text(ROWS, quoting=csv.QUOTE_ALL).replace(b",", b", "),
    "untidy": text(UNTIDY),
    "untidy semicolons": text(UNTIDY, ";"),
    "short last cell": text(ROWS).replace(b",\r", b"\r"),
    "separator after each row": text([HEADER, *([*row, ""] for row in ROWS[1:])]),
    "header on each page": text([*ROWS[:2], HEADER, ROWS[2]]),
    "number with a point": text(ROWS).replace(b"12345", b"12345.0"),
    "zeros kept by a formula": text(ROWS).replace(b"004512", b'="004512"'),
    "xlsx": xlsx(ROWS),
    "untidy xlsx": xlsx(UNTIDY),
    "xlsx declared too small": declaring(b"A1"),
    "xlsx declared too large": declaring(b"A1:XFD1048576"),
    "xlsx with other sheets": xlsx(Notes=[["Read me"]], Empty=[], Register=ROWS),
    "xls": XLS,
    "ods": ods(UNTIDY),
    "ods padded to a million rows": ods(
        ROWS,
        '<table:table-row table:number-rows-repeated="1048573">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>',
    ),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_every_saving_gives_the_same_records(columns, saving):
    assert columns(SAVINGS[saving]) == RIGHT


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["é", "Ødegård", "ÉÈ€–½ µ", "Šimon Žák", "coding: latin-1 ß"])
@pytest.mark.parametrize("before", [0, 500])
def test_one_accent_is_right_however_short_the_file_or_late_the_row(
    columns, encoding, name, before
):
    rows = "".join(f"N{n},Ann Lee,doctor\n" for n in range(before))
    assert columns(f"{PLAIN}{rows}X,{name},doctor".encode(encoding))["name"][-1] == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1250") for name in ["Łukasz", "Lech Wałęsa", "Michał", "Dąbrowski", "Źrebiec"]),
        ("Иванов", "cp1251"),
        ("Παπαδόπουλος", "cp1253"),
    ],
)
def test_another_code_page_is_asked_for(read, survey, columns, name, encoding):
    content = f"{PLAIN}1,José,doctor\n".encode("cp1252") + f"2,{name},doctor".encode(encoding)
    with pytest.raises(Unanswered, match="Which encoding"):
        read(content)
    found = survey(content)
    assert (found.sheets, encoding in found.questions[0].choices) == ([], True)
    assert columns(content, encoding=encoding)["name"][1] == name


def test_western_text_is_not_asked_about(columns):
    name = "Þórður Conceição Määttä, créée ¿Qué? £20 mm³ Nº1"
    assert columns(f'{PLAIN}1,"{name}",doctor'.encode("cp1252"))["name"] == [name]


def test_a_code_page_that_was_assumed_is_pointed_out_and_can_be_named(read, columns):
    content = f"{PLAIN}1,Dvořák,doctor".encode("cp1250")
    assert "in Windows-1252 it reads 'Dvoøák'" in read(content).notes[0]
    assert columns(content, encoding="windows-1250")["name"] == ["Dvořák"]
    for encoding, says in [("utf-8", "nor text in utf-8"), ("zip", "not an encoding")]:
        with pytest.raises(Refused, match=says):
            read(content, encoding=encoding)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n,,\r\n", "empty"),
        (xlsx([]), "empty"),
        (xlsx(A=[], B=[]), "empty"),
        (b"%PDF-1.7\n\xe2\xe3", "a PDF"),
        (b"\x89PNG\r\n", "a picture"),
        (
            b'<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">',
            "Excel 2003 XML",
        ),
        ("<html><table><tr><td>1".encode("utf-16"), "a web page"),
        (b'[{"registration_number": 1, "profession": 2}]', "JSON"),
        (zipped({"word/document.xml": ""}), "a Word document"),
        (zipped({"register.csv": PLAIN}), "a zip archive"),
        (xlsx(ROWS)[:-200], "damaged or cut off"),
        (edited(xlsx(ROWS), lambda xml: xml.replace(b"</row>", b"</v")), "damaged"),
        (XLS[:1500], "damaged"),
        (XLS[:600] + "EncryptedPackage".encode("utf-16-le"), "has a password. Save"),
        (text(ROWS, encoding="utf-16-le"), "byte-order mark"),
        (b"registration_number profession\n1 doctor", "no commas, semicolons or tabs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_holds_no_table_is_named(read, content, says):
    with pytest.raises(Refused, match=says):
        read(content)


def test_where_two_sheets_fit_one_must_be_chosen(read, survey, columns):
    book = xlsx(Old=ROWS[:2], New=ROWS)
    with pytest.raises(Unanswered, match=r"More than one sheet .* 'Old', 'New'"):
        read(book)
    assert [list(question.choices) for question in survey(book).questions] == [["Old", "New"]]
    assert columns(book, sheet="new") == RIGHT
    with pytest.raises(Refused, match="'Newer' is not one of: Old, New"):
        read(book, sheet="Newer")


def test_a_hidden_sheet_is_read_only_when_named(read):
    book = xlsx(New=ROWS, Old=ROWS[:2], then=lambda sheet: sheet.hide())
    assert read(book).notes == ["Only sheet 'New' was read. Sheets left out: 'Old'."]
    assert read(book, sheet="Old").numbers == [2]


@pytest.mark.parametrize("save", [xlsx, ods, text])
def test_rows_have_the_numbers_that_the_spreadsheet_shows(read, save):
    sheet = read(save([[""], [""], *UNTIDY, ["", "N3", "", "wizard", "", "", ""]]))
    assert [(problem.row, problem.column) for problem in sheet.problems] == [(9, "profession")]


def test_a_workbooks_cells_are_read_by_their_kind(columns):
    moment = datetime.fromisoformat("2024-03-05 23:30")
    rows = [[1, "'=A1", "doctor", 42725, 1.234], [2, 7, "doctor", moment, "1,5"]]
    assert columns(xlsx([HEADER, *rows])) == {
        "registration_number": ["1", "2"],
        "name": ["'=A1", "7"],
        "profession": ["doctor", "doctor"],
        "registered_from": ["2016-12-21", "2024-03-05"],
        "clinical_hours": [1.234, 1.5],
    }


def test_a_spreadsheets_error_or_rounded_number_is_refused(read):
    rows = [HEADER, [12345678901234567, "", "doctor"], ["N2", "", "doctor"]]
    book = xlsx(rows, then=lambda sheet: sheet.write_formula("B3", "=X", None, "#REF!"))
    rounded, error = read(book).problems
    assert "a spreadsheet has rounded" in rounded.message
    assert str(error) == "Row 3, name: The cell holds the spreadsheet error #REF!."


def test_a_cell_merged_down_belongs_to_each_of_its_rows(columns):
    rows = [["", *row] for row in [HEADER, ["N1", "", "doctor"], ["N2", "", "doctor"], ROWS[1]]]
    book = xlsx(rows, then=lambda sheet: sheet.merge_range("F2:F3", 20))
    assert columns(book)["clinical_hours"] == [20, 20, 37.5]


def test_so_it_does_in_ods(columns):
    merged = ods_text("20").replace(
        "<table:table-cell", '<table:table-cell table:number-rows-spanned="2"'
    )
    rows = "".join(
        f"<table:table-row>{ods_text(number)}{ods_text('doctor')}{last}</table:table-row>"
        for number, last in [("N1", merged), ("N2", "<table:covered-table-cell/>"), ("N3", "")]
    )
    book = ods([[""], ["registration_number", "profession", "clinical_hours"]], rows)
    assert columns(book)["clinical_hours"] == [20, 20, None]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (b'<c r="E2"><f>1+1</f><v></v></c>', None),  # as openpyxl writes it
        (b'<c r="E2"><f>1+1</f></c>', None),
        (b'<c r="E2"><f>1+1</f><v>0</v></c>', None),  # and XlsxWriter
        (b'<c r="E2"><f>1+1</f><v>2</v></c>', 2),
        (b'<c r="E2" t="str"><f>""</f><v></v></c>', ""),
    ],
)
def test_a_formula_gives_its_saved_result_or_is_refused(read, cell, value):
    book = xlsx(Notes=[["x"]], Register=ROWS, then=lambda sheet: sheet.write_formula("G2", "=1"))
    sheet = read(edited(book, lambda xml: re.sub(rb'<c r="E2".*?</c>', cell, xml)))
    assert sheet.columns["clinical_hours"] == [value or None, None]
    said = [(each.row, "formula with no saved result" in each.message) for each in sheet.problems]
    assert said == ([(2, True)] if value is None else [])


def test_so_is_one_in_ods(read):
    cells = f'{ods_text("N1")}<table:table-cell table:formula="of:=A1"/>{ods_text("doctor")}'
    (problem,) = read(ods([HEADER], f"<table:table-row>{cells}</table:table-row>")).problems
    assert str(problem).startswith("Row 2, name: The cell holds a formula with no saved result.")


def test_an_identifier_that_a_spreadsheet_took_for_a_fraction_or_a_date_is_refused(read):
    rows = [[key, "", "doctor"] for key in [2024.10, date(2024, 3, 1), "2024.10"]]
    sheet = read(xlsx([HEADER, *rows]))
    fraction, day = (problem.message for problem in sheet.problems)
    assert ("is a number cell" in fraction, "is a date cell" in day) == (True, True)
    assert sheet.columns["registration_number"] == ["2024.10"]


def test_a_workbook_in_which_half_the_dates_were_swapped_is_refused(read, columns):
    def book(*days):
        return xlsx([HEADER, *([n, "", "doctor", day] for n, day in enumerate(days))])

    swapped = [date(2020, month, 3) for month in range(4, 9)]
    with pytest.raises(Refused, match="swaps days and months"):
        read(book(*swapped, "25/03/2020"))
    assert columns(book(*swapped, "25/03/2020", date(2020, 3, 26)))


@pytest.mark.parametrize(
    ("limit", "value", "content", "says"),
    [
        ("MAX_BYTES", 100, text(ROWS), "is larger than"),
        ("MAX_BYTES", 2**10, gzip.compress(text(ROWS * 99)), "unpacks to more than"),
        ("MAX_ROWS", 100, text(ROWS * 99), "more than 100 rows"),
        ("MAX_ROWS", 100, text(ROWS) + b"\n" * 999, "more than 100 rows"),
        ("MAX_ROWS", 100, xlsx(ROWS * 99), "reaches to E297"),
        ("MAX_CELLS", 100, text(ROWS * 99), "more than 100 cells"),
        ("MAX_COLUMNS", 4, text(ROWS), "more than 4 columns"),
        ("MAX_ROW_LENGTH", 99, text([*ROWS, ["a\n" * 50]]), "Row 4 has more than"),
        ("MAX_WORKBOOK_BYTES", 9_000, xlsx(ROWS * 99), "unpacks to more than"),
        ("MAX_WORKBOOK_BYTES", 9_000, ods(ROWS * 99), "unpacks to more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit, value, content, says):
    assert read(content).numbers
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Refused, match=re.escape(says)):
        read(content)


def test_the_lines_within_a_cell_are_not_rows(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    assert read(text([HEADER, ["N1", "a\n" * 99, "doctor", "", ""]])).numbers == [2]


@pytest.mark.parametrize(
    "content",
    [
        moved(xlsx([*ROWS, ["x"]]), b"XFD1048576"),
        moved(xlsx([*ROWS, ["x"]]), b"CL1048576"),  # calamine would take 3 GB
        ods(
            ROWS,
            '<table:table-row table:number-rows-repeated="1000000">'
            f"{ods_text('x', 16_000)}</table:table-row>",
        ),
    ],
    ids=["last cell", "within calamine's own limit", "repeated cells"],
)
def test_a_tiny_workbook_that_spans_a_huge_sheet_is_refused(read, content):
    with pytest.raises(Refused, match=r"past the limit of 30,000,000 cells.* far from the table"):
        read(content)


def test_a_stray_cell_within_the_limits_is_reported_by_its_row(read):
    sheet = read(xlsx(ROWS, then=lambda sheet: sheet.write("Z9000", "x")))
    assert (sheet.refused(), sheet.notes) == ({9000}, ["Columns left out: 'Column Z'."])


def test_a_huge_sheet_does_not_keep_another_from_being_read(read, columns):
    book = moved(xlsx(Register=ROWS, Notes=[["x"]] * 4), b"XFD1048576")
    with pytest.raises(Unanswered, match="Not every sheet can be read"):
        read(book)
    assert columns(book, sheet="Register") == RIGHT
