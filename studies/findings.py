"""What a study found. It is stored as JSON for good, as are the plan, card and figures in it.

So a new field needs a default, and none may go. `tests/studies/stored/` has findings to prove it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from core import charts
from reports import report
from reports.numbers import written
from reports.report import Column, Figure
from scoring.engine.card import Card, RiskBand
from studies.plan import Plan

Cell = str | int | float | None
Shape = Literal["BARS", "STACKED", "LINES", "STEPS", "ROWS", "CURVE"]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Plot(Stored):
    shape: Shape
    x_label: str
    y_label: str
    x: tuple[str | int | float, ...]
    series: tuple[charts.Series, ...]
    levels: tuple[tuple[float, str], ...] = ()


class Table(Stored):
    """Each row starts with its label, which is text. None is "no such figure"."""

    title: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    note: str = ""
    plot: Plot | None = None

    @classmethod
    def of(
        cls,
        title: str,
        columns: Iterable[Column | str],
        rows: Iterable[Sequence[Cell]],
        note: str = "",
        plot: Plot | None = None,
    ) -> Self:
        named = tuple(Column(each) if isinstance(each, str) else each for each in columns)
        return cls(title=title, columns=named, rows=tuple(map(tuple, rows)), note=note, plot=plot)

    def column(self, name: str) -> tuple[Any, ...]:
        place = [column.name for column in self.columns].index(name)
        return tuple(row[place] for row in self.rows)

    def charted(self, shape: Shape, measure: str, names: Iterable[str]) -> Self:
        """With a chart of the named columns, over the rows' labels."""
        plot = Plot(
            shape=shape,
            x_label=self.columns[0].name,
            y_label=measure,
            x=self.column(self.columns[0].name),
            series=tuple(charts.Series(name, self.column(name)) for name in names),
        )
        return self.model_copy(update={"plot": plot})

    @property
    def chart(self) -> charts.Chart | None:
        if (plot := self.plot) is None:
            return None
        shape = charts.Shape[plot.shape]
        return charts.Chart(
            self.title, shape, plot.x_label, plot.y_label, plot.x, plot.series, plot.levels
        )

    @property
    def shown(self) -> report.Table:
        """As the dashboards' pages and files take it, with even decimals down each column."""
        columns = map(_evened, zip(*self.rows, strict=True), self.columns)
        table = report.Table(self.title, self.columns, zip(*columns, strict=True), self.note)
        return table.with_chart(chart) if (chart := self.chart) else table


def _evened(cells: Sequence[Cell], column: Column) -> list[Cell]:
    def decimals(cell: float) -> int:
        return len(written(cell).partition(".")[2])

    most = max((decimals(cell) for cell in cells if isinstance(cell, float)), default=0)
    # A share of under 1% has more digits, which the rest need not follow.
    least = min(most, 1) if column.unit == report.PERCENT else most
    return [
        f"{cell:z,.{max(least, decimals(cell))}f}{column.unit}" if isinstance(cell, float) else cell
        for cell in cells
    ]


class Section(Stored):
    title: str
    text: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()


class Seen(Stored):
    """Two studies with one digest read the same records."""

    counts: Mapping[str, int]
    digest: str


class Findings(Stored):
    """Only aggregates: nothing here describes a group of under ten people."""

    title: str
    plan: Plan
    verdict: tuple[str, ...]
    figures: tuple[Figure, ...] = ()
    sections: tuple[Section, ...] = ()
    left_out: tuple[str, ...] = ()
    data: Seen
    results: Mapping[str, Any]  # for programs
    local_risks: tuple[RiskBand, ...] = ()  # for the card's bands that have enough events
    card: Card | None = None  # the derived one

    @property
    def tables(self) -> list[Table]:
        return [table for section in self.sections for table in section.tables]
