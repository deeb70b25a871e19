"""Lays a report out with ReportLab. Reach it through `pdf.py`, which loads it on first use."""

import io
import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import Any, assert_never

from reportlab import platypus
from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import CondPageBreak, Flowable, PageBreak, Paragraph

from core import charts
from correspondence import report as parts
from correspondence import typesetting
from correspondence.sheet import one_line
from correspondence.typesetting import BOLD, GREY, INSET, MARGIN, SMALL, TEXT, printable

WIDTH = A4[0] - 2 * INSET
NAVY, RULE, TINT = HexColor("#12283f"), HexColor("#c9d0da"), HexColor("#eef2f7")
AMBER, AMBER_TINT, RED = HexColor("#7a4a00"), HexColor("#fff3d9"), HexColor("#a11d1d")
QUOTE_INDENT = 12
INTERVAL = re.compile(r"\(\S+ to \S+\)")
TALLEST_CHART = 620  # what a page holds, under a heading
# A heading starts a new page unless this much is left, so that it never ends one.
ROOM_FOR_A_SECTION = 110
SPELT_OUT = (
    "A character that this document's font lacks is given as its Unicode number, in square"
    " brackets. The agency's record holds the original."
)

BODY = ParagraphStyle("body", TEXT, fontSize=9.5, leading=14, spaceAfter=6)
NOTE = ParagraphStyle("note", SMALL, fontSize=8, leading=11.5, spaceBefore=6)
STRONG = ParagraphStyle("strong", BODY, fontName=BOLD.fontName, textColor=NAVY)
TITLE = ParagraphStyle("title", STRONG, fontSize=19, leading=24, spaceAfter=3)
SUBTITLE = ParagraphStyle("subtitle", BODY, fontSize=10.5, textColor=GREY, spaceAfter=14)
HEADING = ParagraphStyle("heading", STRONG, fontSize=12.5, leading=17, spaceBefore=14)
MINOR = ParagraphStyle("minor", STRONG, fontSize=10, spaceBefore=8, spaceAfter=4)
BULLET = ParagraphStyle(
    "bullet", BODY, leftIndent=12, spaceAfter=3, bulletFontName=BODY.fontName, bulletFontSize=9.5
)
SOURCE = ParagraphStyle("source", SMALL, spaceBefore=4, spaceAfter=3)
QUOTED = ParagraphStyle("quoted", BODY, leftIndent=QUOTE_INDENT, fontSize=9, leading=13)
CELL = ParagraphStyle("cell", TEXT, fontSize=8.5, leading=11.5)
LABEL = ParagraphStyle("label", CELL, textColor=GREY)
HEAD = ParagraphStyle("head", CELL, fontName=BOLD.fontName, textColor=NAVY)
DENSE_CELL = ParagraphStyle("dense cell", CELL, fontSize=7.5, leading=10)
DENSE_HEAD = ParagraphStyle("dense head", HEAD, fontSize=7.5, leading=10)
FIGURE = ParagraphStyle("figure", STRONG, fontSize=17, leading=22)

ALL = (0, 0), (-1, -1)
RULED = ("LINEBELOW", *ALL, 0.4, RULE)


class Quoted(Paragraph):
    def draw(self) -> None:
        self.canv.setStrokeColor(RULE)
        self.canv.setLineWidth(2)
        self.canv.line(1, -QUOTED.spaceAfter + 1, 1, self.height + 1)
        super().draw()


def typeset(report: parts.Report, agency: str, address: str) -> bytes:
    # The first pass finds out how many pages there are, for the second's footers.
    counted = Layout(report, agency, address, pages=0)
    counted.build()
    return Layout(report, agency, address, pages=counted.last_page).build()


class Layout:
    def __init__(self, report: parts.Report, agency: str, address: str, pages: int) -> None:
        self.report, self.agency, self.address, self.pages = report, agency, address, pages
        self.last_page = 0
        self.spelt_out = False

    def build(self) -> bytes:
        report = self.report
        address = "\n".join(map(self.legible, self.address.splitlines()))
        story = [
            *typesetting.letterhead(self.legible(self.agency), address),
            self.paragraph(report.title, TITLE),
            self.paragraph(report.subtitle, SUBTITLE),
        ]
        for block, following in pairwise([*report.blocks, parts.NewPage()]):
            if isinstance(block, parts.Heading) and isinstance(following, charts.Chart):
                story.append(CondPageBreak(ROOM_FOR_A_SECTION * 2.5))
            story += self.flow(block)
        if self.spelt_out:
            story.append(self.paragraph(SPELT_OUT, SOURCE))
        return typesetting.build(
            story, self.decorate, title=report.title, author=self.agency, keywords=report.keywords
        )

    def decorate(self, canvas: Canvas) -> None:
        self.last_page = canvas.getPageNumber()
        number = f"Page {self.last_page} of {self.pages}"
        typesetting.footer(canvas, self.legible(self.report.footer), number)
        canvas.setFont(BOLD.fontName, 10)
        canvas.setFillColor(RED)
        canvas.drawString(INSET, A4[1] - MARGIN * 0.7, self.legible(self.report.stamp))

    def flow(self, block: parts.Block) -> Iterator[Flowable]:  # noqa: C901 - a case for each
        match block:
            case parts.Heading(text, minor):
                yield CondPageBreak(ROOM_FOR_A_SECTION)
                yield self.paragraph(text, MINOR if minor else HEADING)
            case parts.Text(text, small, strong):
                style = NOTE if small else STRONG if strong else BODY
                yield from (self.paragraph(line, style) for line in _lines(text))
            case parts.Bullets(items):
                yield from (Paragraph(self.markup(item), BULLET, "•") for item in items)
            case parts.Quote(source, text):
                yield CondPageBreak(ROOM_FOR_A_SECTION / 2)
                yield self.paragraph(source, SOURCE)
                yield from (Quoted(self.markup(line), QUOTED) for line in _lines(text))
            case parts.Caution(text):
                shading = [("BACKGROUND", *ALL, AMBER_TINT), ("LINEBEFORE", *ALL, 2.5, AMBER)]
                yield _grid([[self.paragraph(text, BODY)]], [1], shading, padding=7)
            case parts.Figures(items):
                cells = [list(map(self.paragraph, item, [LABEL, FIGURE, LABEL])) for item in items]
                yield _grid([cells], [1] * len(items), [("BACKGROUND", *ALL, TINT)], padding=10)
            case parts.Facts(rows):
                cells = [[self.paragraph(n, LABEL), self.paragraph(v, CELL)] for n, v in rows]
                yield _grid(cells, [3, 7], [RULED])
            case parts.Table():
                yield self.table(block)
            case charts.Chart():
                picture = io.BytesIO(charts.picture(block, "png"))
                image = platypus.Image(picture, WIDTH, TALLEST_CHART, kind="bound")
                yield platypus.KeepTogether([self.paragraph(block.title, MINOR), image])
            case parts.NewPage():
                yield PageBreak()
            case _:
                assert_never(block)

    def table(self, table: parts.Table) -> Flowable:
        rows = [[column.name for column in table.columns], *table.rows]
        strong = [0, len(rows) - 1] if table.ends_in_total else [0]
        head, body, padding = (DENSE_HEAD, DENSE_CELL, 2) if table.dense else (HEAD, CELL, 4)
        cells = [
            [
                self.cell(text, head if place in strong else body, column)
                for text, column in zip(row, table.columns, strict=True)
            ]
            for place, row in enumerate(rows)
        ]
        shading = [("BACKGROUND", (0, place), (-1, place), TINT) for place in strong]
        shares = [column.share for column in table.columns]
        return _grid(cells, shares, [RULED, *shading], padding=padding, heads=1)

    def cell(self, text: str, style: ParagraphStyle, column: parts.Column) -> Paragraph:
        if not column.numeric:
            return self.paragraph(text, style)
        # A figure's interval goes to the next line whole, or not at all.
        markup = INTERVAL.sub(lambda found: found[0].replace(" ", "&nbsp;"), self.markup(text))
        return Paragraph(markup, ParagraphStyle("number", style, alignment=TA_RIGHT))

    def paragraph(self, text: str, style: ParagraphStyle) -> Paragraph:
        return Paragraph(self.markup(text), style)

    def markup(self, text: str) -> str:
        return escape(self.legible(text), quote=False)

    def legible(self, text: str) -> str:
        text = one_line(text)
        shown = "".join(each if printable(each) else f"[U+{ord(each):04X}]" for each in text)
        self.spelt_out |= shown != text
        return shown


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def _grid(
    cells: Sequence[list[Any]],
    shares: Sequence[int],
    commands: Sequence[Any],
    *,
    padding: int = 4,
    heads: int = 0,
) -> Flowable:
    paddings = [(f"{side}PADDING", *ALL, padding) for side in ["TOP", "BOTTOM", "LEFT", "RIGHT"]]
    return platypus.Table(
        cells,
        colWidths=[WIDTH * share / sum(shares) for share in shares],
        style=[("VALIGN", *ALL, "TOP"), *paddings, *commands],
        repeatRows=heads,
        splitInRow=True,  # only a row that no page could hold
        spaceBefore=2,
        spaceAfter=9,
    )
