"""From training rows to the fair card's factors: shrink, choose, round, and join equal levels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from complaints.vocabulary import ISSUES, UNKNOWN_ISSUE
from scoring.engine.calendar import Integers
from scoring.engine.card import Factor
from scoring.engine.conditions import Includes
from scoring.engine.points import factor_points
from studies.cohorts.cohort import Cohort, Floats
from studies.recipes.fair_candidates import ISSUE_FACTS, Candidate, candidates, worst_issue
from studies.stats.shrinkage import Posterior, Prior, shrink

MOST_FACTORS = 8
MOST_POINTS = 15  # of one level
# In log odds. A smaller difference is not worth a point.
SMALLEST_UNIT = 0.1
_OFFSETS = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8]

Block = tuple[Floats, Prior]


@dataclass(frozen=True)
class Points:
    factors: list[Factor]
    unit: float  # the log odds of one point
    unused: list[str]  # the facts that were tried, and earned no place

    def scores(self, rows: Cohort) -> Integers:
        lows = (factor_points(factor, rows.patterns, {}).low for factor in self.factors)
        return sum(lows, np.zeros(len(rows.patterns), np.int64))[rows.pattern_of]


def fair_points(training: Cohort, professions: Sequence[str], *, years: bool) -> Points:
    tried = candidates(training, professions, years=years)
    tried += _issues(training, tried)
    levels = [each.levels(training) for each in tried]
    effects = _chosen(tried, _posterior(training, _blocks(training, tried)))
    unit = max([SMALLEST_UNIT, *(each.max() / MOST_POINTS for each in effects.values())])
    points = _rounded({n: each / unit for n, each in effects.items()}, levels)
    used = {n: each.tolist() for n, each in points.items() if np.ptp(each[levels[n]])}
    return Points(
        [tried[n].factor(each) for n, each in used.items()],
        unit,
        [each.fact for n, each in enumerate(tried) if n not in used],
    )


def _blocks(training: Cohort, tried: Sequence[Candidate]) -> list[Block]:
    return [(each.basis[each.levels(training)], each.prior) for each in tried]


def _posterior(training: Cohort, blocks: Sequence[Block]) -> Posterior:
    """The last two blocks are the intercept and the calendar year.

    Complaints come in waves, and recorded histories lengthen as the years pass. Without the year,
    the counts would take the credit for both.
    """
    year = np.unique(training.start // 365, return_inverse=True)[1]
    calendar = np.eye(year.max() + 1)[year]
    columns, priors = zip(
        *blocks,
        (np.ones((len(training), 1)), Prior(np.zeros(1), 0, 0, 3)),
        (calendar, Prior(np.zeros(calendar.shape[1]), 0, 0, 0.15)),
        strict=True,
    )
    return shrink(np.hstack(columns), training.event, training.subject, priors)


def _issues(training: Cohort, others: Sequence[Candidate]) -> list[Candidate]:
    """A first fit, in which issues add up, ranks those that raise the risk."""
    issues = [issue for issue in ISSUES if issue != UNKNOWN_ISSUE]
    prior, blocks = Prior(np.ones(len(issues)), 0, 0.03, 0.07), []
    for fact in ISSUE_FACTS:
        found = [training.may_meet({fact: Includes(includes=(issue,))}) for issue in issues]
        blocks.append((np.column_stack(found).astype(np.float64), prior))
    posterior = _posterior(training, [*blocks, *_blocks(training, others)])
    ranked = []
    for place, fact in enumerate(ISSUE_FACTS):
        effects = posterior.peak[posterior.block_of == place] * blocks[place][0].any(axis=0)
        if order := [issues[n] for n in np.argsort(-effects, kind="stable") if effects[n] > 0]:
            ranked.append(worst_issue(fact, order))
    return ranked


def _chosen(tried: Sequence[Candidate], posterior: Posterior) -> dict[int, Floats]:
    """Each level's effect over the lowest, after dropping the factors that are missed least."""
    kept, always = list(range(len(tried))), [len(tried), len(tried) + 1]

    def loss_without(place: int) -> float:
        return posterior.best([n for n in kept + always if n != place])[1]

    while True:
        coefficients = posterior.best(kept + always)[0]
        effects = {n: tried[n].basis @ coefficients[n] for n in kept}
        slight = [n for n in kept if np.ptp(effects[n]) < SMALLEST_UNIT]
        # The gap's levels ask for the count, so that is always among the card's facts.
        others = [n for n in kept if tried[n].fact != "complaints"]
        spare = others if len(others) >= MOST_FACTORS else []
        if not slight and not spare:
            return {n: each - each.min() for n, each in effects.items()}
        kept.remove(min(slight or spare, key=loss_without))


def _rounded(exact: dict[int, Floats], levels: Sequence[Integers]) -> dict[int, Integers]:
    """Each factor rounds up from the fraction that best offsets the others' errors.

    All of a factor's levels round alike, so their order holds.
    """
    points = {n: np.floor(each + 0.5) for n, each in exact.items()}
    errors = {n: (points[n] - exact[n])[levels[n]] for n in exact}
    for n in [*exact, *exact]:
        others = sum(error for m, error in errors.items() if m != n)
        options = [np.floor(exact[n] + offset) for offset in _OFFSETS]
        misses = [(option - exact[n])[levels[n]] for option in options]
        best = int(np.argmin([np.var(others + miss) for miss in misses]))
        points[n], errors[n] = options[best], misses[best]
    return {n: each.astype(np.int64) for n, each in points.items()}
