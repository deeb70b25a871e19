"""Closes a published card's bounded cells on local records, with its known cells held fixed.

The paper's bounds are facts, so a cell's points never leave them.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np
from scipy.optimize import lsq_linear

from core.errors import Refused
from governance.impact.disclosure import SMALLEST_GROUP
from governance.vetting import span_of
from scoring import cards
from scoring.engine.card import Card, Factor, Level, Provenance
from scoring.engine.points import factor_points
from scoring.engine.receipt import span
from studies.cohorts.cohort import Cohort, Floats
from studies.design import FEWEST_EVENTS, Design, Term, require_events
from studies.findings import Cell, Table
from studies.levels import Grouping, level_of
from studies.recipes.hazard_model import HazardModel
from studies.recipes.hazard_tables import estimates
from studies.stats.errors import Collinear
from studies.stats.hazards import HazardFit

# Of dummies and an offset, both by pattern.
Fitter = Callable[[Floats, Floats], HazardFit]

FEWEST_IN_A_CELL = 10
NOTE = (
    "The paper's known cells are kept. Cells that it only bounds were fitted on this agency's"
    " records, inside those bounds."
)


def close(paper: Card, rows: Cohort, fitter: Fitter) -> HazardModel:
    require_events(rows, "training rows", FEWEST_EVENTS)
    scale = cards.SCALES[paper.slug].multiplier
    groupings = {
        factor.name: Grouping(factor, rows, level_of(factor, rows.patterns, {}))
        for factor in paper.factors
    }
    terms = tuple(term for grouping in groupings.values() for term in _free(grouping))
    model = Design(rows, {}, groupings, terms, ())
    # A term of a factor with no known cell to stand on is fitted, but closes nothing.
    adrift = {term for term in terms if not _is_anchored(groupings[term.factor])}
    while True:
        with model.explained():
            try:
                fit = fitter(model.dummies, _held(model) / scale)
                break
            except Collinear as error:
                alike = [model.terms[column] for column in error.columns]
        adrift.update(alike)
        model = replace(model, terms=tuple(term for term in model.terms if term != alike[-1]))

    cells = {
        term: cell for term in model.terms if term not in adrift and (cell := _cell(model, term))
    }
    if not cells:
        raise Refused(
            f"There are too few events to fit any bounded cell of {paper.name}. Each needs"
            f" {FEWEST_IN_A_CELL} complaints, and as many at the known cells of its factor."
        )
    inside = _inside(fit, scale, [cells.get(term) for term in model.terms])
    points = {term: inside[place] for place, term in enumerate(model.terms) if term in cells}
    factors = [_closed(factor, points) for factor in paper.factors]
    table = _table(model, fit, scale, points)
    return HazardModel(model, fit, scale, factors, [table], list(_still_open(factors)))


def noted(card: Card) -> Card:
    return card.but(notes=[NOTE, *card.notes])


def _is_bounded(level: Level) -> bool:
    return level.low < level.high and not cards.spans_the_others(level)


def _cell(model: Design, term: Term) -> Level | None:
    """None for a blank or another sex, which have terms only so as not to bend the rest."""
    levels = model.groupings[term.factor].factor.levels
    return (
        levels[term.group] if term.group < len(levels) and _is_bounded(levels[term.group]) else None
    )


def _known(grouping: Grouping) -> list[int]:
    return [n for n, level in enumerate(grouping.factor.outcomes) if level.low == level.high]


def _is_anchored(grouping: Grouping) -> bool:
    return sum(map(grouping.events, _known(grouping))) >= FEWEST_IN_A_CELL


def _free(grouping: Grouping) -> Iterator[Term]:
    free = [
        group
        for group in grouping.groups
        if group not in _known(grouping)
        and grouping.events(group) >= FEWEST_IN_A_CELL
        and grouping.people(group) >= SMALLEST_GROUP
    ]
    if free and not _is_anchored(grouping):
        free.remove(max(free, key=grouping.events))
    return (Term(grouping.factor.name, grouping.label(group), group) for group in free)


def _held(model: Design) -> Floats:
    """Each pattern's points from cells with no term: the middle of the range, where it is one."""
    total = np.zeros(len(model.cohort.patterns))
    for name, grouping in model.groupings.items():
        points = factor_points(grouping.factor, model.cohort.patterns, {})
        free = np.isin(grouping.level_of, [t.group for t in model.terms if t.factor == name])
        total += np.where(free, 0, (points.low + points.high) / 2)
    return total


def _inside(fit: HazardFit, scale: float, cells: list[Level | None]) -> list[int]:
    """The nearest points within the bounds, as the likelihood's curvature measures distance.

    To clip each cell alone would ignore that a factor's cells rise and fall together.
    """
    # Half a point beyond a bound still rounds to it.
    ends = [(cell.low - 0.49, cell.high + 0.49) if cell else (-np.inf, np.inf) for cell in cells]
    root = np.linalg.cholesky(np.linalg.inv(fit.model_covariance)).T
    low, high = np.transpose(ends)
    nearest = lsq_linear(root, root @ (scale * fit.coefficients), (low, high), method="bvls")
    return [round(points) for points in nearest.x.tolist()]


def _closed(factor: Factor, points: Mapping[Term, int]) -> Factor:
    found = {term.group: n for term, n in points.items() if term.factor == factor.name}
    levels = [
        level.but(points=found[place], provenance=Provenance.LOCAL) if place in found else level
        for place, level in enumerate(factor.levels)
    ]
    span_all = [c.but(points=span_of(levels)) if cards.spans_the_others(c) else c for c in levels]
    return factor.but(levels=span_all)


def _still_open(factors: list[Factor]) -> Iterator[str]:
    if names := [f"“{f.name}: {c.label}”" for f in factors for c in f.levels if _is_bounded(c)]:
        yield (
            f"A cell needs {FEWEST_IN_A_CELL} complaints among {SMALLEST_GROUP} practitioners, and"
            " known cells with as many complaints to compare it with. These keep their bounds:"
            f" {', '.join(names)}."
        )


def _table(model: Design, fit: HazardFit, scale: float, points: Mapping[Term, int]) -> Table:
    found = estimates(model, fit)
    rows: list[list[Cell]] = []
    for term, given in points.items():
        grouping, each = model.groupings[term.factor], found[term]
        level, low, high = grouping.factor.levels[term.group], scale * each.low, scale * each.high
        agrees = "Yes" if low < level.high + 0.5 and high > level.low - 0.5 else "No"
        local: list[Cell] = [f"{scale * each.value:.1f}", f"{low:.1f} to {high:.1f}", agrees]
        rows.append(
            [str(term), span(level.low, level.high), grouping.events(term.group), *local, given]
        )
    return Table.of(
        "Bounded cells",
        ["Cell", "Bounds", "Complaints", "Estimate here", "95% interval", "Agrees", "Points"],
        rows,
        "The paper's known cells were held fixed. The points are the nearest to the estimates,"
        " taken together, that stay inside its bounds. Where many estimates disagree with their"
        " bounds, derive the whole card instead.",
    )
