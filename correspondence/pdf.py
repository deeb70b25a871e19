"""A sheet or a report as a PDF. ReportLab and the fonts are slow to load, so they wait for use."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from accounts.models import Agency
from correspondence.report import Report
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


def render_report(report: Report) -> bytes:
    """Never refuses a character: one that the font lacks is spelt out by its code."""
    from correspondence import report_layout

    agency = Agency.objects.get()
    return report_layout.typeset(report, str(agency), agency.address)


def download(content: bytes, name: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name) or ""
    return HttpResponse(content, CONTENT_TYPE, headers={"Content-Disposition": disposition})


def preview(sheet: Sheet) -> HttpResponse:
    return download(render(sheet, "PREVIEW. This letter has not been issued."), "preview.pdf")
