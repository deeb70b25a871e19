"""A logistic model of a design, and the tables that every logistic recipe reports."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from core.charts import Series
from core.progress import Progress
from governance.impact.disclosure import SMALLEST_GROUP, pooled
from reports.numbers import percent
from reports.report import Column, share
from scoring.engine.calendar import Integers
from scoring.engine.card import ABSENT
from studies.cohorts.cohort import Cohort, Floats, count_people
from studies.design import Design
from studies.evaluation.wording import p_text
from studies.findings import Cell, Plot, Section, Table
from studies.levels import Grouping
from studies.plan import Plan
from studies.stats.bootstrap import Corrected, Optimism, optimism
from studies.stats.calibration import hosmer_lemeshow, overlap
from studies.stats.logistic import LogisticFit, fit_logistic
from studies.stats.roc import Estimate, c_statistic, roc_curve

REFERENCE = "Reference"


@dataclass(frozen=True)
class Model:
    design: Design
    fit: LogisticFit

    @classmethod
    def of(cls, design: Design) -> Self:
        with design.explained():
            rows = design.cohort
            return cls(design, fit_logistic(design.by_row(), rows.event, rows.subject))

    @cached_property
    def log_odds(self) -> Floats:
        return self.fit.log_odds(self.design.dummies)[self.design.cohort.pattern_of]

    @property
    def coefficients(self) -> list[dict[str, Any]]:
        return self.design.results(self.fit.estimates)

    @property
    def levels(self) -> dict[tuple[str, str], Estimate | None]:
        """By factor and label, in the card's order. A reference has no estimate."""
        terms = ((term.factor, term.group) for term in self.design.terms)
        estimates = dict(zip(terms, self.fit.estimates, strict=True))
        return {
            (name, grouping.label(group)): estimates.get((name, group))
            for name, grouping in self.design.groupings.items()
            for group in _shown(grouping)
            if name in self.design.columns
            and (group == grouping.reference or (name, group) in estimates)
        }


def _shown(grouping: Grouping) -> list[int]:
    """Those in whom no code was found need no row."""
    return [group for group in grouping.groups if grouping.label(group) != ABSENT.label]


def bootstrapped(
    design: Design, plan: Plan, progress: Progress, *, selecting: bool = False
) -> Optimism:
    rows = design.cohort
    # Many patterns of facts are one pattern of dummies.
    dummies, pattern_of = np.unique(design.dummies, axis=0, return_inverse=True)
    return optimism(
        dummies,
        pattern_of[rows.pattern_of],
        rows.event,
        rows.subject,
        seed=plan.seed,
        replicates=plan.bootstraps,
        factors=list(design.columns.values()) if selecting else (),
        report=lambda done: progress("Correcting for optimism", done),
    )


def ranged(figure: Estimate | Corrected, digits: int = 3) -> str:
    return f"{figure.value:.{digits}f} ({figure.low:.{digits}f} to {figure.high:.{digits}f})"


def characteristics(design: Design, outcome: str) -> Table:
    rows: list[list[Cell]] = []
    whole = len(design.cohort)
    for name in design.columns:
        grouping = design.groupings[name]
        for group in _shown(grouping):
            size, events = int(grouping.exposure(group)), grouping.events(group)
            label, people = f"{name}: {grouping.label(group)}", grouping.people(group)
            rows.append([label, people, size, percent(size, whole), percent(events, size)])
    kind = design.cohort.rows
    columns: list[Column | str] = [
        "Level",
        f"{kind.person.title()}s",
        "Rows",
        share("Of all rows"),
        share(outcome),
    ]
    return Table.of("Who is in the training rows", columns, rows)


def odds_ratios(title: str, models: Mapping[str, Model]) -> Table:
    def written(estimate: Estimate | None) -> str:
        if estimate is None:
            return REFERENCE
        ratio, low, high = map(math.exp, (estimate.value, estimate.low, estimate.high))
        return f"{ratio:.2f} ({low:.2f} to {high:.2f})"

    columns = [{key: written(e) for key, e in model.levels.items()} for model in models.values()]
    levels = dict.fromkeys(key for column in columns for key in column)
    rows = [[": ".join(key), *(column.get(key) for column in columns)] for key in levels]
    note = (
        "A ratio of 2 means twice the odds of the factor's reference level, or of someone without"
        " the issue. The 95% intervals allow for several rows about one person."
    )
    return Table.of(title, ["Level", *models], rows, note)


def optimism_table(found: Mapping[str, Optimism], note: str = "") -> Table:
    columns = ["Model", "c on its own rows", "c, corrected", "Samples", "Of which separated"]
    rows: list[list[Cell]] = [
        [name, f"{each.c.apparent:.3f}", ranged(each.c), each.replicates, each.separated]
        for name, each in found.items()
    ]
    how = (
        "A model looks better on its own rows than on new ones. That optimism is measured by"
        " refitting it to random samples of the people. In a sample that separated, some level was"
        " empty or all on one side of the outcome. It still ranks people, so it counts."
    )
    return Table.of(
        "Discrimination, corrected for optimism", columns, rows, f"{how} {note}".strip()
    )


def points_section(model: Model, scores: Integers) -> Section:
    """Whether whole points lose anything, and whether their risks fit the training rows."""
    rows = model.design.cohort
    tables = [_roc(rows, {"Coefficients": model.log_odds, "Points": scores})]
    if overlap(scores, rows.event):
        tables.append(_expected(rows, scores))
    return Section(title="From coefficients to points", tables=tuple(tables))


def _roc(rows: Cohort, scores: Mapping[str, Floats | Integers]) -> Table:
    grid = np.arange(0, 101, 2)
    curves = (
        Series(name, tuple(np.interp(grid / 100, *roc_curve(each, rows.event)).round(3) * 100))
        for name, each in scores.items()
    )
    plot = Plot(
        shape="CURVE",
        x_label="False positives (%)",
        y_label="Sensitivity (%)",
        x=tuple(grid.tolist()),
        series=tuple(curves),
    )
    areas = [[n, ranged(c_statistic(each, rows.event, rows.subject))] for n, each in scores.items()]
    return Table.of("ROC curves on the training rows", ["Score", "c"], areas, plot=plot)


def _expected(rows: Cohort, scores: Integers) -> Table:
    column = scores[:, None].astype(np.float64)
    risk = fit_logistic(column, rows.event, rows.subject).risks(column)
    people = {n: count_people(rows.subject[scores == n]) for n in np.unique(scores).tolist()}
    rare = pooled(people)
    groups = {str(n): scores == n for n in people if n not in rare}
    if count_people(rows.subject[others := np.isin(scores, [*rare])]) >= SMALLEST_GROUP:
        groups["Rarer"] = others
    cells: Sequence[list[Cell]] = [
        [label, int(at.sum()), int(rows.event[at].sum()), round(float(risk[at].sum()), 1)]
        for label, at in groups.items()
    ]
    note = "Expected numbers come from a logistic model of the points alone."
    if test := hosmer_lemeshow(risk, rows.event):
        note += (
            f" Hosmer-Lemeshow χ² is {test.chi_squared:.1f} on {test.degrees} degrees of freedom,"
            f" and p is {p_text(test.p)}. A small p shows some misfit, which many rows will find"
            " even when it is slight."
        )
    columns = ["Score", "Rows", "Observed", "Expected"]
    table = Table.of("Outcomes observed and expected at each score", columns, cells, note)
    return table.charted("LINES", "Outcomes", columns[2:]) if cells else table
