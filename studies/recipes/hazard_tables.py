"""The first two tables of PRONE-HP and PRONE-Pharm: who was studied, and the fitted model."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from complaints.vocabulary import ISSUES
from core.charts import Series
from governance.impact.disclosure import pooled
from reports.numbers import percent
from reports.report import share
from scoring.engine.card import Card, Factor
from scoring.engine.receipt import span
from studies.cohorts.cohort import Cohort, count_people
from studies.cohorts.records import Register
from studies.cohorts.splitting import Split
from studies.design import Design, Term
from studies.evaluation.wording import p_text
from studies.findings import Cell, Plot, Section, Table
from studies.levels import Grouping
from studies.stats.hazards import HazardFit
from studies.stats.roc import Estimate
from studies.stats.weibull import DAYS_IN_A_YEAR

_RATE_COLUMNS = ["Practitioners", "Person-years", "Complaints", "Per 1,000 person-years"]


def sample_section(register: Register, split: Split, groupings: Sequence[Grouping]) -> Section:
    sides = {"Training": split.training, "Test": split.test}
    totals = [
        [name, *_rate(rows.people, (rows.stop - rows.start).sum(), rows.events)]
        for name, rows in sides.items()
    ]
    by_level = [
        [
            _label(each, group),
            *_rate(each.people(group), each.exposure(group), each.events(group)),
        ]
        for each in groupings
        if len(each.groups) > 1
        for group in _shown(each)
    ]
    moving = (
        "In the training rows, and not adjusted for one another. Someone whose age or history"
        " changed is counted at each level that they were at."
    )
    return Section(
        title="Practitioners and complaints",
        text=("Several complaints about one practitioner on one day count as one here.",),
        tables=(
            Table.of("The two samples", ["Sample", *_RATE_COLUMNS], totals),
            _issues(register, split.training),
            *(
                [Table.of("Complaint rates", ["Level", *_RATE_COLUMNS], by_level, moving)]
                if by_level
                else []
            ),
        ),
    )


def _shown(grouping: Grouping) -> list[int]:
    """Being without an issue is its reference, and needs no row."""
    unsaid = grouping.reference if grouping.factor.looks_for_codes else None
    return [group for group in grouping.groups if group != unsaid]


def _label(grouping: Grouping, group: int) -> str:
    """Short enough for a chart."""
    factor, level = grouping.factor, grouping.label(group)
    if factor.looks_for_codes:
        return f"Issue: {factor.name}"
    if "profession" in factor.facts:
        return level
    return f"{'Earlier complaints' if factor.facts == ['complaints'] else factor.name}: {level}"


def _rate(people: int, days: float, events: int) -> list[Cell]:
    years = float(days) / DAYS_IN_A_YEAR
    return [people, round(years), events, f"{1000 * events / years:,.1f}"]


def _issues(register: Register, rows: Cohort) -> Table:
    subject, day = rows.subject[rows.event], np.datetime64(rows.origin) + rows.stop[rows.event]
    issues = np.array(register.timeline.at(subject, day).latest_primary_issue().cells())
    rare = pooled({issue: count_people(subject[issues == issue]) for issue in {*issues.tolist()}})
    counts = Counter("Rarer issues" if each in rare else ISSUES[each] for each in issues.tolist())
    return Table.of(
        "Complaints by primary issue",
        ["Issue", "Complaints", share("Share")],
        [[issue, count, percent(count, rows.events)] for issue, count in counts.most_common()],
        "In the training rows.",
    ).charted("ROWS", "Complaints", ["Complaints"])


def estimates(model: Design, fit: HazardFit) -> dict[Term, Estimate]:
    found = map(Estimate, fit.coefficients.tolist(), fit.errors.tolist())
    return dict(zip(model.terms, found, strict=True))


def hazard_ratios(model: Design, fit: HazardFit, factors: Sequence[Factor], paper: Card) -> Table:
    """`factors` have the points that came of the fit."""
    found = estimates(model, fit)
    ratios = {(term.factor, term.group): _ratios(each) for term, each in found.items()}
    tests = {(term.factor, term.group): p_text(each.p) for term, each in found.items()}
    rows: list[list[Cell]] = []
    for name in model.columns:
        grouping = model.groupings[name]
        for group in _shown(grouping):
            cells: list[Cell] = ["1.00", "Reference" if group == grouping.reference else None, None]
            if ratio := ratios.get((name, group)):
                cells = [f"{ratio[0]:.2f}", f"{ratio[1]:.2f} to {ratio[2]:.2f}", tests[name, group]]
            labels = {grouping.labels[n] for n in {*grouping.members(group)} - grouping.unmeasured}
            points = [_points(each, name, labels) for each in (factors, paper.factors)]
            rows.append([_label(grouping, group), *cells, *points])
    values = ratios.values()
    series = Series("Hazard ratio", tuple(r[0] for r in values), tuple(r[1:] for r in values))
    return Table.of(
        "Hazard ratios and points",
        ["Level", "Hazard ratio", "95% interval", "p", "Points", "The paper's points"],
        rows,
        "A hazard ratio of 2 means twice the rate of complaints of the factor's reference level,"
        " or of someone without that recent issue, all else being equal. Intervals allow for"
        " repeated complaints about one practitioner.",
        Plot(
            shape="ROWS",
            x_label="Level",
            y_label="Hazard ratio",
            x=tuple(_label(model.groupings[term.factor], term.group) for term in model.terms),
            series=(series,),
        ),
    )


def _ratios(estimate: Estimate) -> tuple[float, float, float]:
    ratio, low, high = np.exp([estimate.value, estimate.low, estimate.high]).round(2).tolist()
    return ratio, low, high


def _points(factors: Sequence[Factor], name: str, labels: set[str]) -> str | None:
    levels = [
        level
        for factor in factors
        if factor.name == name
        for level in factor.outcomes
        if level.label in labels
    ]
    if not levels:
        return None
    return span(min(level.low for level in levels), max(level.high for level in levels))


def without_points(model: Design, fit: HazardFit, factors: Sequence[Factor]) -> Iterator[str]:
    """Why each factor that is in the model is not on the card."""
    for name, places in model.columns.items():
        if name not in {factor.name for factor in factors}:
            lowers = (
                model.groupings[name].factor.looks_for_codes and fit.coefficients[places[0]] < 0
            )
            why = "a card takes no points off for an issue" if lowers else "it rounds to no points"
            yield f"{name} is in the model and not on the card, as {why}."
