"""From a card's factors to a model's columns, and from its coefficients back to points."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from core.errors import Refused
from governance.impact.disclosure import SMALLEST_GROUP
from scoring.engine.card import Factor, Provenance
from scoring.engine.conditions import Cutoffs
from studies.cohorts.cohort import Cohort, Floats, Rows, count_people
from studies.levels import Grouping, is_for_blanks, level_of, with_a_level_for_blanks
from studies.stats.errors import Collinear, FitError
from studies.stats.roc import Estimate

FEWEST_EVENTS = 50
# No honest effect is this large: it multiplies the odds or the hazard by 3,000.
LARGEST_COEFFICIENT = 8
MOST_POINTS = 100

Fit = TypeVar("Fit")


@dataclass(frozen=True)
class Term:
    """One dummy: a level, or several that were pooled, against its factor's reference."""

    factor: str
    label: str
    group: int

    def __str__(self) -> str:
        return f"{self.factor}: {self.label}"


@dataclass(frozen=True)
class Design:
    cohort: Cohort
    cutoffs: Cutoffs
    groupings: Mapping[str, Grouping]  # by the factor's name
    terms: tuple[Term, ...]
    notes: tuple[str, ...]  # what was pooled or left out, for the report

    @property
    def names(self) -> list[str]:
        return [str(term) for term in self.terms]

    @property
    def columns(self) -> dict[str, list[int]]:
        """Each factor that has a term, with the places of its terms."""
        found: dict[str, list[int]] = {}
        for place, term in enumerate(self.terms):
            found.setdefault(term.factor, []).append(place)
        return found

    @cached_property
    def dummies(self) -> Floats:
        """By pattern, with no intercept. `cohort.pattern_of` gives each row's."""
        return self.coded(self.cohort)

    def coded(self, cohort: Cohort) -> Floats:
        """The dummies of other rows' patterns. A level that training lacks is the reference."""
        dummies = np.zeros((len(cohort.patterns), len(self.terms)))
        for name, places in self.columns.items():
            grouping = self.groupings[name]
            groups = grouping.group_of[level_of(grouping.factor, cohort.patterns, self.cutoffs)]
            dummies[:, places] = groups[:, None] == [self.terms[place].group for place in places]
        return dummies

    def by_row(self, cohort: Cohort | None = None) -> Floats:
        if cohort is None:
            return self.dummies[self.cohort.pattern_of]
        return self.coded(cohort)[cohort.pattern_of]

    def keeping(self, factors: Collection[str]) -> Self:
        return replace(self, terms=tuple(term for term in self.terms if term.factor in factors))

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Around a fit of these dummies, so that a failure names the factor and level."""
        try:
            yield
        except FitError as error:
            raise Refused(error.explain(self.names)) from error

    def fitted(self, fit: Callable[["Design"], Fit]) -> tuple["Design", Fit]:
        """Without the terms that only the fit finds collinear, as with calendar time in Cox's."""
        with self.explained():
            try:
                return self, fit(self)
            except Collinear as error:
                *alike, last = (self.terms[column] for column in error.columns)
        terms = tuple(term for term in self.terms if term != last)
        return replace(self, terms=terms, notes=(*self.notes, _collinear(last, alike))).fitted(fit)

    def effects(self, coefficients: Sequence[float] | Floats) -> dict[str, Floats]:
        """For each factor, each level's effect over the lowest, or over finding no code."""
        found = {}
        for name, places in self.columns.items():
            grouping = self.groupings[name]
            by_group = np.zeros(len(grouping.labels))
            for place in places:
                if not abs(coefficients[place]) <= LARGEST_COEFFICIENT:
                    raise Refused(
                        f"The effect of {self.terms[place]} is too large to believe: it all but"
                        " separates those with the outcome from the rest."
                    )
                by_group[self.terms[place].group] = coefficients[place]
            effects = by_group[grouping.group_of][: len(grouping.factor.outcomes)]
            # A blank is never the zero, or everyone would get points for having a record.
            measured = [
                effects[place]
                for place, level in enumerate(grouping.factor.levels)
                if place not in grouping.unmeasured and not is_for_blanks(level)
            ]
            floor = effects[-1] if grouping.factor.looks_for_codes else min(measured, default=0)
            found[name] = np.maximum(effects - floor, 0)[: len(grouping.factor.levels)]
        return found

    def results(self, estimates: Iterable[Estimate]) -> list[dict[str, Any]]:
        """Each term's coefficient, for programs."""
        return [
            {
                "factor": term.factor,
                "level": term.label,
                "coefficient": each.value,
                "error": each.error,
                "interval": [each.low, each.high],
            }
            for term, each in zip(self.terms, estimates, strict=True)
        ]

    def smallest_as_one(self, coefficients: Sequence[float] | Floats) -> float:
        """The scale that gives the smallest effect one point, short of a card of hundreds."""
        effects = self.effects(coefficients).values()
        positive = [effect for each in effects for effect in each if effect > 0]
        if not positive:
            return 1.0
        return float(min(1 / min(positive), MOST_POINTS / sum(each.max() for each in effects)))

    def pointed(self, coefficients: Sequence[float] | Floats, scale: float) -> list[Factor]:
        """With whole points from 0. A factor that would give everyone the same is left out."""
        factors = []
        for name, effects in self.effects(coefficients).items():
            factor, unmeasured = self.groupings[name].factor, self.groupings[name].unmeasured
            points = [math.floor(scale * effect + 0.5) for effect in effects]
            top = max((n for place, n in enumerate(points) if place not in unmeasured), default=0)
            levels = [
                level.but(
                    points=(0, top) if place in unmeasured else n, provenance=Provenance.LOCAL
                )
                for place, (level, n) in enumerate(zip(factor.levels, points, strict=True))
            ]
            if top:
                factors.append(factor.but(levels=levels))
        return factors


def design(
    factors: Iterable[Factor],
    cohort: Cohort,
    *,
    cutoffs: Cutoffs | None = None,
    references: Mapping[str, str] | None = None,
    same: Mapping[str, Mapping[str, str]] | None = None,
) -> Design:
    """A factor's reference is its first level, unless `references` gives another's label.

    `same` has, for a factor, the labels of levels that share another level's coefficient.
    """
    require_events(cohort, "training rows", FEWEST_EVENTS)
    cutoffs, groupings, terms, notes = cutoffs or {}, {}, [], []
    for factor in factors:
        grouping = groupings[factor.name] = _grouping(factor, cohort, cutoffs)
        grouping.settle((references or {}).get(factor.name), (same or {}).get(factor.name, {}))
        others = [group for group in grouping.groups if group != grouping.reference]
        terms += [Term(factor.name, grouping.label(group), group) for group in others]
        notes += grouping.notes
        if not others:
            notes.append(f"{factor.name} was left out: all or nearly all rows are at one level.")
    return _without_collinear(Design(cohort, cutoffs, groupings, tuple(terms), tuple(notes)))


def has_events(cohort: Cohort, fewest: int) -> bool:
    sides = [cohort.event] if cohort.rows is Rows.PERIODS else [cohort.event, ~cohort.event]
    return all(
        side.sum() >= fewest and count_people(cohort.subject[side]) >= SMALLEST_GROUP
        for side in sides
    )


def require_events(cohort: Cohort, what: str, fewest: int) -> None:
    """The refusal gives no count, which could be that of one person."""
    if not has_events(cohort, fewest):
        others = "" if cohort.rows is Rows.PERIODS else " As many must be without it."
        waits = " A complaint needs two years of follow-up inside the dates."
        raise Refused(
            f"There are too few events. Of the {what} from {cohort.first} to {cohort.last}, at"
            f" least {fewest} must have the outcome, among at least {SMALLEST_GROUP}"
            f" {cohort.rows.person}s.{others}{waits if cohort.rows is Rows.COMPLAINTS else ''}"
            " Widen the dates, or wait for more records."
        )


def _grouping(factor: Factor, cohort: Cohort, cutoffs: Cutoffs) -> Grouping:
    levels = level_of(factor, cohort.patterns, cutoffs)
    blank = (levels == len(factor.outcomes))[cohort.pattern_of]
    asking = with_a_level_for_blanks(factor) if cohort.rows is not Rows.EPISODES else None
    if asking and count_people(cohort.subject[blank]) >= SMALLEST_GROUP:
        return Grouping(asking, cohort, level_of(asking, cohort.patterns, cutoffs))
    return Grouping(factor, cohort, levels)


def _without_collinear(full: Design) -> Design:
    """Of terms that the rows cannot tell apart, the last goes, and its effect stays in the rest."""
    dummies = full.dummies[np.bincount(full.cohort.pattern_of, minlength=len(full.dummies)) > 0]
    centred = dummies - dummies.mean(axis=0)
    products, notes = centred.T @ centred, list(full.notes)
    kept: list[int] = []
    for place, term in enumerate(full.terms):
        weights = np.linalg.solve(products[np.ix_(kept, kept)], products[kept, place])
        if products[place, place] - weights @ products[kept, place] > 1e-8 * products[place, place]:
            kept.append(place)
        else:
            alike = [full.terms[kept[n]] for n in np.flatnonzero(abs(weights) > 1e-6)]
            notes.append(_collinear(term, alike))
    return replace(full, terms=tuple(full.terms[place] for place in kept), notes=tuple(notes))


def _collinear(term: Term, alike: Sequence[Term]) -> str:
    others = ", ".join(f"“{each}”" for each in alike) or "the date"
    return f"“{term}” is collinear with {others}, so it has no effect of its own."
