"""What a report is made of. The page, the files and the API show the same parts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar

from audit.models import About
from core.charts import Chart, Series, Shape
from core.permissions import Can, require
from reports.numbers import written
from reports.scope import Scope

PERCENT = "%"
Row = Sequence[Any]


@dataclass(frozen=True)
class Figure:
    label: str
    value: float | None
    unit: str = ""
    detail: str = ""
    decimals: int | None = None  # to show, where the last may be zeros

    def __str__(self) -> str:
        if self.decimals is not None and self.value is not None:
            return f"{self.value:,.{self.decimals}f}{self.unit}"
        return written(self.value, self.unit)


@dataclass(frozen=True)
class Column:
    name: str
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name


def share(name: str) -> Column:
    return Column(name, PERCENT)


class Table:
    """Each row starts with its label, which is text or a month. None is "no such figure"."""

    def __init__(
        self, title: str, columns: Iterable[Column | str], rows: Iterable[Row], note: str = ""
    ) -> None:
        self.title, self.rows, self.note = title, list(rows), note
        self.columns = [Column(each) if isinstance(each, str) else each for each in columns]
        self.chart: Chart | None = None

    def charted(self, shape: Shape, measure: str, names: Iterable[str]) -> "Table":
        """With a chart of the named columns."""
        series = tuple(Series(name, self.column(name)) for name in names)
        labels = tuple(x.strftime("%b\n%Y") if isinstance(x, date) else x for x, *_ in self.rows)
        return self.with_chart(Chart(self.title, shape, "", measure, labels, series))

    def with_chart(self, chart: Chart) -> "Table":
        self.chart = chart
        return self

    def column(self, name: str) -> tuple[Any, ...]:
        place = [column.name for column in self.columns].index(name)
        return tuple(row[place] for row in self.rows)

    @property
    def is_empty(self) -> bool:
        return not any(any(row[1:]) for row in self.rows)

    @property
    def plain_rows(self) -> list[list[Any]]:
        """For programs, with months as YYYY-MM."""
        return [[f"{x:%Y-%m}" if isinstance(x, date) else x for x in row] for row in self.rows]

    @property
    def written_rows(self) -> list[tuple[str, list[str]]]:
        """For people: each row's label, and its other cells."""
        units = [column.unit for column in self.columns[1:]]
        return [(_label(label), list(map(_written, cells, units))) for label, *cells in self.rows]


def _written(cell: Any, unit: str) -> str:
    return _label(cell) if isinstance(cell, str | date) else written(cell, unit)


def _label(cell: str | date) -> str:
    return f"{cell:%b %Y}" if isinstance(cell, date) else cell


class Report:
    """Works out nothing until a part is asked for, so one chart costs only its own query."""

    slug: ClassVar[str]
    title: ClassVar[str]
    purpose: ClassVar[str]
    about: ClassVar[About]
    permission: ClassVar[Can] = Can.VIEW_REPORTS
    filters: ClassVar[tuple[str, ...]] = ("profession",)
    tables: ClassVar[Mapping[str, Callable[[Any], Table]]]

    def __init__(self, scope: Scope) -> None:
        require(scope.actor, self.permission)
        self.scope, self.period = scope, scope.period

    def figures(self) -> list[Figure]:
        raise NotImplementedError

    def verdicts(self) -> list[str]:
        """What the figures come to, in sentences that name nobody."""
        raise NotImplementedError

    def table(self, name: str) -> Table:
        return self.tables[name](self)

    def every_table(self) -> dict[str, Table]:
        return {name: self.table(name) for name in self.tables}
