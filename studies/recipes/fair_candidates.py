"""What the fair card may use, finely divided, and what is expected of each before any record.

Expectations are in log odds. They come from PRONE and PRONE-HP, so that an agency with few records
gets a card near the published ones.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from complaints.vocabulary import ISSUES
from governance.impact.disclosure import SMALLEST_GROUP
from practitioners.vocabulary import DOCTOR, PROFESSIONS, SPECIALTIES
from scoring import cards
from scoring.engine.calendar import Integers, Mask
from scoring.engine.card import Factor
from scoring.engine.conditions import Between, Includes
from scoring.engine.practitioners import PractitionerTimeline
from studies.cohorts.cohort import Cohort, Floats, count_people
from studies.levels import level_of, with_a_level_for_blanks
from studies.recipes.factors import categories, ladder, level
from studies.recipes.prone import SCALE as PRONE_SCALE
from studies.stats.shrinkage import Prior

YEARS = "years_registered"
GAP = "Months between the latest two complaints"
ISSUE_FACTS = ["primary_issues_1y", "issues_5y"]
# With the log odds expected for each unit of the log of the count.
COUNTS = {"complaints": 0.4, "complaints_5y": 0.2, "complaints_2y": 0.15, "complaints_1y": 0.15}
FACTS = [*COUNTS, *ISSUE_FACTS, "gap_months", YEARS, "specialty", "profession"]

_COUNT_EDGES = [2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30, 40, 50, 70]
_ALWAYS_COUNTED_TO = 5
_GAP_EDGES = [3, 6, 12, 24, 48]
_YEAR_EDGES = [1, 2, 3, 5, 7, 10, 13, 16, 20, 25, 30, 40]


@dataclass(frozen=True)
class Candidate:
    fact: str
    build: Callable[[Sequence[int]], Factor]  # from each level's points, joining equal neighbours
    basis: Floats  # by level and column; where a blank is a level, it is the last
    prior: Prior
    scores_blanks: bool = False

    def levels(self, cohort: Cohort) -> Integers:
        known = len(self.basis) - self.can_be_blank
        finest = self.build(range(known, 0, -1))
        return level_of(finest, cohort.patterns, {})[cohort.pattern_of]

    @property
    def can_be_blank(self) -> bool:
        return self.fact in {YEARS, "specialty", *ISSUE_FACTS}

    def factor(self, points: Sequence[int]) -> Factor:
        factor = self.build(points[: len(points) - self.can_be_blank])
        if self.scores_blanks and (asking := with_a_level_for_blanks(factor)):
            *known, blank = asking.levels
            return asking.but(levels=[*known, blank.but(points=points[-1])])
        return factor


def candidates(training: Cohort, professions: Sequence[str], *, years: bool) -> list[Candidate]:
    """All but the issues, whose order is not yet known."""
    found = [*(_count(fact, training) for fact in COUNTS), _gap()]
    if years and (career := _years(training)):
        found.append(career)
    if len({*training.fact("specialty").cells()} - {None}) > 1:
        found.append(_specialty(training, only_doctors=[*professions] == [DOCTOR]))
    if len(professions) > 1:
        found.append(_profession(professions))
    return [each for each in found if each.basis.size]


def worst_issue(fact: str, ranked: Sequence[str]) -> Candidate:
    """The first of these issues that is found gives the points."""

    def build(points: Sequence[int]) -> Factor:
        levels = [
            level(ISSUES[issue], {fact: Includes(includes=(issue,))}, n)
            for issue, n in zip(ranked, points, strict=True)
            if n
        ]
        return Factor(name=f"{_label(fact)}: the highest that applies", levels=tuple(levels))

    size = len(ranked)
    prior = Prior(np.full(size, 1 / size), 0, 0.1, 0.04, never_negative=True)
    return Candidate(fact, build, np.triu(np.ones((size + 1, size))), prior)


def _count(fact: str, training: Cohort) -> Candidate:
    counts, always = _numbers(training, fact), _ALWAYS_COUNTED_TO * (fact == "complaints")
    edges = [e for e in _COUNT_EDGES if e <= always or _enough(training, counts >= e)]
    prior = Prior(np.diff(np.log([1, *edges])), COUNTS[fact], 0.2, 0.05, never_negative=True)
    return Candidate(fact, partial(ladder, _label(fact), fact, edges), _steps(len(edges)), prior)


def _gap() -> Candidate:
    """A first complaint counts as the longest gap, as in PRONE."""

    def build(points: Sequence[int]) -> Factor:
        gaps = ladder(GAP, "gap_months", _GAP_EDGES, points[:-1])
        again = {"complaints": Between(at_least=2)}
        first = level("First complaint", {"complaints": Between(below=2)}, points[-1])
        return gaps.but(levels=[*(e.but(when={**again, **e.when}) for e in gaps.levels), first])

    size = len(_GAP_EDGES)
    prior = Prior(np.full(size, 1 / size), 0.25, 0.25, 0.05, never_negative=True)
    return Candidate("gap_months", build, np.triu(np.ones((size + 2, size))), prior)


def _years(training: Cohort) -> Candidate | None:
    years = _numbers(training, YEARS)
    edges = [
        e for e in _YEAR_EDGES if _enough(training, years >= e) and _enough(training, years < e)
    ]
    if not edges:
        return None
    build = partial(ladder, _label(YEARS), YEARS, edges)
    prior = Prior(np.ones(len(edges)), 0, 0.03, 0.06)
    return _with_blanks(Candidate(YEARS, build, _steps(len(edges)), prior), training)


def _specialty(training: Cohort, *, only_doctors: bool) -> Candidate:
    odds = _published("prone", "specialty", SPECIALTIES) / PRONE_SCALE
    build = partial(categories, "Specialty", "specialty", SPECIALTIES)
    prior = Prior(odds, 0.8, 0.4, 0.15)
    found = _with_blanks(Candidate("specialty", build, np.eye(len(odds)), prior), training)
    return found if only_doctors else replace(found, scores_blanks=True)


def _profession(professions: Sequence[str]) -> Candidate:
    names = {name: PROFESSIONS[name] for name in professions}
    rates = _published("prone-hp", "profession", names) / cards.SCALES["prone-hp"].multiplier
    # Professions differ less among those who already have a complaint.
    prior = Prior(rates, 0.6, 0.4, 0.2)
    build = partial(categories, "Profession", "profession", names)
    return Candidate("profession", build, np.eye(len(names)), prior)


def _with_blanks(known: Candidate, training: Cohort) -> Candidate:
    """A blank starts from the average of the rest, and has a column of its own."""
    blank = training.fact(known.fact).missing
    size, levels = (
        len(known.basis),
        level_of(known.build(range(len(known.basis))), training.patterns, {}),
    )
    average = np.bincount(levels[training.pattern_of][~blank], minlength=size) / (~blank).sum()
    # Its column is longer than the others, because a blank may mean almost anything.
    own = np.append(np.zeros(size), 0.3 / known.prior.departure_width)
    return replace(
        known,
        basis=np.column_stack([np.vstack([known.basis, average @ known.basis]), own]),
        prior=replace(known.prior, shape=np.append(known.prior.shape, 0)),
        scores_blanks=_enough(training, blank),
    )


def _published(slug: str, fact: str, names: Mapping[str, str]) -> Floats:
    """A published card's points for each name, less their mean. A range counts as its middle."""
    levels = [each for f in cards.published(slug).factors for each in f.levels]
    cells = {
        name: [(e.low + e.high) / 2 for e in levels if name in e.when.get(fact, ())]
        for name in names
    }
    known = {name: np.mean(points) for name, points in cells.items() if points}
    middle = np.mean([*known.values()])
    return np.array([known.get(name, middle) - middle for name in names])


def _steps(edges: int) -> Floats:
    """A column is the step up at one edge, so limiting its sign makes the points monotone."""
    return np.tril(np.ones((edges + 1, edges)), -1)


def _numbers(cohort: Cohort, fact: str) -> Floats:
    return np.array(cohort.fact(fact).cells(), np.float64)


def _enough(cohort: Cohort, rows: Mask) -> bool:
    return count_people(cohort.subject[rows]) >= SMALLEST_GROUP


def _label(fact: str) -> str:
    return PractitionerTimeline.FACTS[fact].label
