"""The report in its order: the verdict, the evidence, what was left out, and how to repeat it."""

import re
from collections.abc import Iterator

from correspondence import report as parts
from correspondence.sheet import long_date
from studies.findings import Findings, Table
from studies.models import Study
from studies.report import provenance

FIGURES_IN_A_ROW = 3
LONGEST_STAND_IN = len("under 0.001")  # words that take the place of a figure
# A column's share of the page follows its longest cell, within these many characters.
NARROWEST, WIDEST, PADDING = 4, 40, 2
PAGE, LEAST_FOR_LABELS = 104, 14
WHAT_C_IS = (
    "The c-statistic, or c, says how well a card ranks risk: 0.5 is no better than a coin, and 1"
    " is perfect. A 95% interval is the range in which the true figure very likely lies."
)


def report_of(study: Study, findings: Findings) -> parts.Report:
    return parts.Report(
        title=study.title,
        subtitle=f"{study}. {period(findings)}",
        blocks=list(_blocks(study, findings)),
        footer=f"{study}: {study.title}",
    )


def period(findings: Findings) -> str:
    start, end, turn = findings.plan.start, findings.plan.end, findings.plan.test_from
    tested = f", tested from {long_date(turn)}" if turn else ""
    return f"Records from {long_date(start)} to {long_date(end)}{tested}." if start and end else ""


def _blocks(study: Study, findings: Findings) -> Iterator[parts.Block]:
    yield parts.Heading("Verdict")
    yield from (parts.Text(text, strong=not place) for place, text in enumerate(findings.verdict))
    if findings.card:
        yield parts.Text(
            f"The card was saved as draft {study.draft_id}. A draft changes no score until it is"
            " approved and started."
        )
    figures = [(each.label, str(each), each.detail) for each in findings.figures]
    for first in range(0, len(figures), FIGURES_IN_A_ROW):
        yield parts.Figures(figures[first : first + FIGURES_IN_A_ROW])
    yield parts.Text(WHAT_C_IS, small=True)
    yield parts.NewPage()  # so that the first can be handed round alone
    for section in findings.sections:
        yield parts.Heading(section.title)
        yield from map(parts.Text, section.text)
        for table in section.tables:
            yield from _table(table)
    yield parts.Heading("What was left out")
    yield parts.Bullets(findings.left_out) if findings.left_out else parts.Text("Nothing.")
    yield parts.Heading("Data and settings")
    yield parts.Facts(provenance.rows(study))


def _table(table: Table) -> Iterator[parts.Block]:
    yield table.chart or parts.Heading(table.title, minor=True)  # a chart has the title
    yield from _across_the_page(grid(table))
    if table.note:
        yield parts.Text(table.note, small=True)


def _across_the_page(table: parts.Table) -> Iterator[parts.Table]:
    """Columns that would not fit go into another table, under the same labels."""
    label = table.columns[0]
    room = PAGE - min(label.share, LEAST_FOR_LABELS)
    groups: list[dict[int, parts.Column]] = [{}]
    for place, column in enumerate(table.columns[1:], 1):
        if sum(each.share for each in [*groups[-1].values(), column]) > room:
            groups.append({})
        groups[-1][place] = column
    for group in groups:
        left = PAGE - sum(each.share for each in group.values())
        columns = [label._replace(share=min(label.share, left)), *group.values()]
        yield parts.Table(
            columns, [[row[n] for n in (0, *group)] for row in table.rows], dense=True
        )


def grid(table: Table) -> parts.Table:
    """Figures go to the right, and words to the left."""
    rows = [[label, *cells] for label, cells in table.shown.written_rows]
    columns = [
        parts.Column(column.name, _share(column.name, cells), place > 0 and _are_figures(cells))
        for place, (column, *cells) in enumerate(zip(table.columns, *rows, strict=True))
    ]
    return parts.Table(columns, rows)


def _are_figures(cells: list[str]) -> bool:
    return not any(len(cell) > LONGEST_STAND_IN and cell[0].isalpha() for cell in cells)


def _share(heading: str, cells: list[str]) -> int:
    """An interval may go on the line below its figure."""
    pieces = [piece for cell in cells for piece in re.split(r" (?=\()", cell)]
    in_bold = [len(word) + 1 for word in heading.split()]
    return min(max([NARROWEST, *in_bold, *map(len, pieces)]), WIDEST) + PADDING
