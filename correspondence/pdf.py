"""A sheet as a PDF. ReportLab and the fonts are slow to load, so they wait until they are used."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from correspondence.sheet import Sheet

CONTENT_TYPE = "application/pdf"


def check(sheet: Sheet) -> None:
    """Refuses a character that would be printed as a box."""
    from correspondence import typesetting

    typesetting.check(sheet)


def render(sheet: Sheet, mark: str = "") -> bytes:
    """`mark` goes at the foot of each page."""
    from correspondence import typesetting

    return typesetting.typeset(sheet, mark)


def download(content: bytes, name: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name) or ""
    return HttpResponse(content, CONTENT_TYPE, headers={"Content-Disposition": disposition})


def preview(sheet: Sheet) -> HttpResponse:
    return download(render(sheet, "PREVIEW. This letter has not been issued."), "preview.pdf")
