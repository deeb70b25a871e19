"""The report in its order: the verdict, the evidence, what was left out, and how to repeat it."""

from collections.abc import Iterator

from correspondence import report as parts
from correspondence.sheet import long_date
from studies.findings import Findings, Table
from studies.models import Study
from studies.report import provenance

FIGURES_IN_A_ROW = 4
# A column's share of the page follows its longest cell, within these many characters.
NARROWEST, WIDEST, PADDING = 4, 34, 3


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
    yield from map(parts.Text, findings.verdict)
    if study.draft_id:
        yield parts.Text(
            f"The card was saved as draft {study.draft_id}. A draft changes no score until it is"
            " approved and started."
        )
    figures = [(each.label, str(each), each.detail) for each in findings.figures]
    for first in range(0, len(figures), FIGURES_IN_A_ROW):
        yield parts.Figures(figures[first : first + FIGURES_IN_A_ROW])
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
    yield parts.Heading(table.title, minor=True)
    if table.chart:
        yield table.chart
    rows = [[label, *cells] for label, cells in table.shown.written_rows]
    columns = [
        parts.Column(column.name, _share(column.name, cells), numeric=place > 0)
        for place, (column, *cells) in enumerate(zip(table.columns, *rows, strict=True))
    ]
    yield parts.Table(columns, rows)
    if table.note:
        yield parts.Text(table.note, small=True)


def _share(heading: str, cells: list[str]) -> int:
    return min(max(NARROWEST, *map(len, [*heading.split(), *cells])), WIDEST) + PADDING
