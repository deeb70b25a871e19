"""What a document must satisfy, beyond its shape, before it becomes a version."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any

import numpy as np

from practitioners.vocabulary import PROFESSIONS
from scoring.engine import tiers
from scoring.engine.card import Card, Factor
from scoring.engine.columns import Column, Facts
from scoring.engine.conditions import NO, YES, AboveCutoff, Between, Includes, Test, ask, expand
from scoring.engine.timeline import Fact, Shape

_SHAPE_TESTED_BY = {
    tuple: Shape.CATEGORY,
    Between: Shape.NUMBER,
    AboveCutoff: Shape.NUMBER,
    Includes: Shape.CODES,
}
_PROBE_CUTOFF = 1.0


def problems(card: Card) -> list[str]:
    """Each one names its place in the card."""
    misnamed = [
        f"{place}: {problem}"
        for place, when in card.conditions.items()
        for name, test in when.items()
        for problem in _test_problems(name, card.timeline.FACTS.get(name), test)
    ]
    return misnamed or [
        *(f"{factor.name}: {p}" for factor in card.factors for p in _factor_problems(card, factor)),
        *_threshold_problems(card),
        *_reference_problems(card),
    ]


def _test_problems(name: str, fact: Fact | None, test: Test) -> Iterator[str]:
    if fact is None:
        yield f"{name} is not a registered fact."
    elif _SHAPE_TESTED_BY[type(test)] is not fact.shape:
        yield f"this kind of test does not suit {name}."
    elif not isinstance(test, Between | AboveCutoff):
        for code in test.includes if isinstance(test, Includes) else test:
            if not expand(code) or (fact.choices and code not in fact.choices):
                yield f"{code} is not a value of {name}."


def _factor_problems(card: Card, factor: Factor) -> Iterator[str]:
    for level in factor.levels:
        if level.low > level.high:
            yield f"the bounds of “{level.label}” are the wrong way round."
    if factor.looks_for_codes:
        return
    cases = list(product(*(_probes(card, factor, name) for name in factor.facts)))
    facts = Facts({name: Column.of([c[n] for c in cases]) for n, name in enumerate(factor.facts)})
    cutoffs = dict.fromkeys(factor.facts, _PROBE_CUTOFF)
    scope = {name: test for name, test in card.applies_when.items() if name in factor.facts}
    matches = np.sum([ask(level.when, facts, cutoffs) == YES for level in factor.levels], axis=0)
    for row in np.flatnonzero((matches != 1) & (ask(scope, facts, cutoffs) != NO))[:1]:
        case = ", ".join(f"{n} {value}" for n, value in zip(factor.facts, cases[row], strict=True))
        yield f"{'no level covers' if matches[row] == 0 else 'levels overlap at'} {case}."


def _probes(card: Card, factor: Factor, name: str) -> list[Any]:
    """Values that between them fall on every side of every test of the fact."""
    if choices := card.timeline.FACTS[name].choices:
        return list(choices)
    tests = [card.applies_when.get(name), *(level.when.get(name) for level in factor.levels)]
    edges = {e for t in tests if isinstance(t, Between) for e in (t.at_least, t.below) if e}
    return sorted({0, _PROBE_CUTOFF + 1, *edges})


def _reference_problems(card: Card) -> Iterator[str]:
    tests = [test for when in card.conditions.values() for test in when.items()]
    for name in card.cutoffs.keys() - {n for n, test in tests if isinstance(test, AboveCutoff)}:
        yield f"Cut-offs: no level is compared with one for {name}."
    for name in card.predictive_values.keys() - PROFESSIONS.keys():
        yield f"Predictive values: {name} is not a profession."
    ends = [band.scores for band in card.risk_bands]
    if any(a > b for a, b in ends) or any(a[1] >= b[0] for a, b in pairwise(ends)):
        yield "Risk bands: their scores must rise, with no overlap."


def _threshold_problems(card: Card) -> Iterator[str]:
    for threshold in card.thresholds:
        if threshold.tier not in card.subject.tiers:
            yield f"Thresholds: {threshold.tier} is not a tier for a {card.subject}."
            return
        if threshold.at_least > card.maximum:
            yield f"Thresholds: no score reaches {threshold.at_least}."
    for lower, higher in pairwise(sorted(card.thresholds, key=lambda t: tiers.rank(t.tier))):
        if lower.professions == higher.professions and lower.at_least >= higher.at_least:
            yield f"Thresholds: {higher.tier} must start above {lower.tier}."
