"""Lays a sheet out with ReportLab, on the stationery that reports share.

Reach it through `pdf.py`, which loads it on first use.
"""

import io
import threading
import unicodedata
from collections.abc import Callable
from dataclasses import astuple
from html import escape
from importlib.metadata import distribution
from typing import Any

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, HRFlowable, Paragraph, SimpleDocTemplate, Spacer

from core.errors import Refused
from correspondence.sheet import Sheet

MARGIN = 24 * mm
FRAME_PADDING = 6
INSET = MARGIN + FRAME_PADDING
GREY = HexColor("#525e70")


def _font(name: str) -> TTFont:
    """From matplotlib's files. Importing it would take seconds."""
    file = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}.ttf")
    font = TTFont(name, str(file))
    registerFont(font)
    return font


REGULAR, BOLD = _font("DejaVuSans"), _font("DejaVuSans-Bold")
GLYPHS = set(REGULAR.face.charToGlyph) & set(BOLD.face.charToGlyph)
TEXT = ParagraphStyle("text", fontName=REGULAR.fontName, fontSize=10, leading=14.5, allowWidows=0)
SUBJECT = ParagraphStyle("subject", TEXT, fontName=BOLD.fontName)
AGENCY = ParagraphStyle("agency", SUBJECT, fontSize=15, leading=21)
SMALL = ParagraphStyle("small", TEXT, fontSize=8.5, leading=12, textColor=GREY)

# A font keeps its place in its file while it is embedded, so threads take turns.
_fonts_in_use = threading.Lock()


def check(sheet: Sheet) -> None:
    characters = dict.fromkeys("".join(astuple(sheet)).replace("\n", ""))
    if missing := [each for each in characters if not printable(each)]:
        named = ", ".join(
            f"{each if each.isprintable() else ''} (U+{ord(each):04X})".strip()
            for each in missing[:10]
        )
        raise Refused(f"The letter cannot print {named}. Use Latin, Greek or Cyrillic letters.")


def printable(character: str) -> bool:
    # The font has Arabic and Hebrew, which would come out backwards.
    backwards = unicodedata.bidirectional(character) in {"R", "AL"}
    return ord(character) in GLYPHS and character >= " " and not backwards


def typeset(sheet: Sheet, mark: str) -> bytes:
    check(sheet)
    story = [
        *letterhead(sheet.agency, sheet.agency_address),
        *paragraphs(f"{sheet.day}\n\n{sheet.recipient}\n{sheet.address}", TEXT),
        Spacer(0, 20),
        *paragraphs(f"{sheet.subject}\n\n", SUBJECT),
        *paragraphs(sheet.body, TEXT),
    ]
    return build(
        story,
        lambda canvas: footer(canvas, mark, f"Page {canvas.getPageNumber()}"),
        title=sheet.subject,
        author=sheet.agency,
    )


def letterhead(agency: str, address: str) -> list[Flowable]:
    return [
        *paragraphs(agency, AGENCY),
        *paragraphs(address, SMALL),
        HRFlowable(width="100%", thickness=0.5, color=GREY, spaceBefore=8, spaceAfter=20),
    ]


def footer(canvas: Canvas, left: str, right: str) -> None:
    canvas.setFont(SMALL.fontName, SMALL.fontSize)
    canvas.setFillColor(GREY)
    canvas.drawString(INSET, MARGIN / 2, left)
    canvas.drawRightString(A4[0] - INSET, MARGIN / 2, right)


def build(story: list[Flowable], decorate: Callable[[Canvas], None], **properties: Any) -> bytes:
    """`decorate` draws in each page's margins. `properties` are the file's, such as its title."""

    def on_page(canvas: Canvas, _: object) -> None:
        decorate(canvas)

    file = io.BytesIO()
    document = SimpleDocTemplate(
        file,
        pagesize=A4,
        leftMargin=MARGIN,
        rightMargin=MARGIN,
        topMargin=MARGIN,
        bottomMargin=MARGIN,
        lang="en",
        **properties,
    )
    with _fonts_in_use:
        document.build(story, onFirstPage=on_page, onLaterPages=on_page)
    return file.getvalue()


def paragraphs(text: str, style: ParagraphStyle) -> list[Flowable]:
    return [
        Paragraph(escape(line, quote=False), style) if line.strip() else Spacer(0, 9)
        for line in text.splitlines()
    ]
