"""Blank templates, and the guide to their columns. Both come from the fields' own rules."""

import io
from typing import Any, NamedTuple

from django.db import models
from django.http import Http404, StreamingHttpResponse

from core import spreadsheets
from core.fields import SEPARATOR, CodeListField
from exchange.formats import FORMATS, Format

# Where a field's type and help text would mislead someone who fills in a spreadsheet.
HINTS = {
    "admission_drugs": f"ATC codes, with {SEPARATOR} between them, or “none”.",
    "birth_date": "A date, or a year.",
    "clinical_hours": "A number, for a week.",
    "creatinine_admission": "A number, in the unit that creatinine_unit names.",
    "creatinine_discharge": "A number, in the unit that creatinine_unit names.",
    "leucocytes_admission": "A number, in G/L.",
    "leucocytes_discharge": "A number, in G/L.",
    "notified": "The date on which the practitioner was told.",
}


class ColumnGuide(NamedTuple):
    name: str
    required: bool
    holds: str
    values: list[str]
    is_list: bool
    is_text: bool


def guide(kind: str) -> list[ColumnGuide]:
    return [_column(FORMATS[kind], name) for name in FORMATS[kind].fields]


def download(kind: str, file_type: str) -> StreamingHttpResponse:
    if kind not in FORMATS or file_type not in spreadsheets.CONTENT_TYPES:
        raise Http404
    header = list(FORMATS[kind].fields)
    content = [_workbook(kind)] if file_type == "xlsx" else spreadsheets.csv_bytes([header])
    return spreadsheets.attachment(f"{kind}-template", file_type, content)


def _column(layout: Format, name: str) -> ColumnGuide:
    field, values = layout.fields[name], list(layout.choices(name))
    is_list = isinstance(field, CodeListField)
    is_text = is_list or isinstance(field, models.CharField | models.TextField)
    holds = HINTS.get(name) or _holds(field, has_values=bool(values))
    return ColumnGuide(name, name in layout.required, holds, values, is_list, is_text)


def _holds(field: "models.Field[Any, Any]", *, has_values: bool) -> str:
    match field:
        case CodeListField():
            return f"{field.help_text} Put {SEPARATOR} between them."
        case _ if has_values:
            return "One of the allowed values."
        case models.DateField():
            return "A date."
        case models.IntegerField():
            return "A whole number."
        case models.FloatField():
            return "A number."
        case _:
            return f"Text, up to {field.max_length} characters." if field.max_length else "Text."


def _workbook(kind: str) -> bytes:
    """A sheet to fill in, with drop-down lists that read from a second sheet, the guide."""
    from xlsxwriter import Workbook  # slow to load, and most pages never need it
    from xlsxwriter.utility import xl_range_abs

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        needed = book.add_format({"bold": True, "bottom": 1, "bg_color": "#FFF3D9"})
        text = book.add_format({"num_format": 49})  # Text, or 004512 would become 4512
        sheet, notes = book.add_worksheet(kind.capitalize()), book.add_worksheet("Guide")
        notes.write_row(0, 0, ["Column", "Required", "Holds", "Allowed values"], heading)
        for first, last, width in [(0, 0, 24), (1, 1, 10), (2, 2, 52), (3, 25, 24)]:
            notes.set_column(first, last, width)
        for place, column in enumerate(guide(kind)):
            sheet.write_string(0, place, column.name, needed if column.required else heading)
            sheet.set_column(place, place, 23, text if column.is_text else None)
            line = [column.name, "yes" if column.required else "no", column.holds, *column.values]
            notes.write_row(place + 1, 0, line)
            if column.values:
                source = f"=Guide!{xl_range_abs(place + 1, 3, place + 1, len(line) - 1)}"
                rule = {"validate": "list", "source": source, "show_error": not column.is_list}
                sheet.data_validation(1, place, spreadsheets.SHEET_ROWS - 1, place, rule)
        sheet.freeze_panes(1, 0)
        notes.freeze_panes(1, 1)
    return file.getvalue()
