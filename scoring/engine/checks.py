"""What a document must satisfy, beyond its shape, before it becomes a version."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

import numpy as np

from practitioners.vocabulary import DOCTOR, PROFESSIONS
from scoring.engine import limits, tiers
from scoring.engine.card import Card, Factor
from scoring.engine.conditions import (
    YES,
    AboveCutoff,
    Between,
    Includes,
    Test,
    ask,
    expand,
    implies,
)
from scoring.engine.probing import Probe, highest_scores
from scoring.engine.timeline import Fact, Shape

# Words that stand, or may come to stand, where a slug does in an address.
RESERVED_SLUGS = {
    *("new", "import", "export", "schema", "drafts", "statement", "compare"),
    *("calibrate", "calibration", "leads", "facts", "all"),
}
MOST_PROBLEMS = 10

_SHAPE_TESTED_BY = {
    tuple: Shape.CATEGORY,
    Between: Shape.NUMBER,
    AboveCutoff: Shape.NUMBER,
    Includes: Shape.CODES,
}


def problems(card: Card) -> list[str]:
    """Each one names its place in the card. A stage relies on those before it having passed."""
    for stage in (
        limits.size_problems,
        _naming,
        _tests,
        _scope,
        _factors,
        _references,
        _thresholds,
    ):
        if found := list(islice(stage(card), MOST_PROBLEMS)):
            return found
    return []


def slug_problem(slug: str) -> str:
    if len(slug) > limits.SLUG_LENGTH or not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", slug):
        return (
            f"use up to {limits.SLUG_LENGTH} small letters, digits and single hyphens,"
            " and start with a letter."
        )
    return f"“{slug}” is kept for another page's address." if slug in RESERVED_SLUGS else ""


def _naming(card: Card) -> Iterator[str]:
    if problem := slug_problem(card.slug):
        yield f"slug: {problem}"
    names = Counter(factor.name.strip().casefold() for factor in card.factors)
    for name in dict.fromkeys(factor.name for factor in card.factors):
        if names[name.strip().casefold()] > 1:
            yield f"{name}: two factors have this name."


def _tests(card: Card) -> Iterator[str]:
    for place, when in card.conditions.items():
        for name, test in when.items():
            for problem in _test_problems(_short(name), card.timeline.FACTS.get(name), test):
                yield f"{place}: {problem}"
    for place in ["applies_when", "population"]:
        for name, test in card.conditions[place].items():
            if isinstance(test, AboveCutoff):
                yield f"{place}: only a level can compare {_short(name)} with a cut-off."
            elif _is_empty(test):
                yield f"{place}: no value of {_short(name)} is in this range."


def _scope(card: Card) -> Iterator[str]:
    """A card applies where a fact is missing, and some facts are missing for whole groups."""
    scope = card.applies_when
    for name in card.timeline.SCORED_WHEN.keys() & scope.keys():
        yield f"applies_when: it cannot test {name}, because nobody else is ever scored."
    if "specialty" in scope and not implies(scope, {"profession": (DOCTOR,)}):
        yield "applies_when: only a doctor has a specialty, so limit the profession to doctor too."
    if "gap_months" in scope and not implies(scope, {"complaints": Between(at_least=2)}):
        yield "applies_when: a gap needs two complaints, so limit complaints to 2 or more too."


def _test_problems(name: str, fact: Fact | None, test: Test) -> Iterator[str]:
    if fact is None:
        yield f"{name} is not a registered fact."
    elif _SHAPE_TESTED_BY[type(test)] is not fact.shape:
        yield f"this kind of test does not suit {name}."
    elif isinstance(test, Between):
        edges = [edge for edge in (test.at_least, test.below) if edge is not None]
        if not edges or not all(0 <= edge <= limits.NUMBER for edge in edges):
            yield f"the range of {name} needs an end, and its ends are 0 to {limits.NUMBER:,}."
    elif not isinstance(test, AboveCutoff):
        codes = test.includes if isinstance(test, Includes) else test
        if not codes:
            yield f"no value of {name} is chosen."
        for code in codes:
            if not (code in fact.choices if fact.choices else _is_clinical(code)):
                yield f"{_short(code)} is not a value of {name}."
        if fact.choices:
            yield from _repeats(codes)


def _repeats(values: Iterable[str]) -> Iterator[str]:
    return (f"{_short(value)} is given twice." for value, n in Counter(values).items() if n > 1)


def _is_clinical(code: str) -> bool:
    """Spelt as a record's codes are, or it would silently match none."""
    return bool(re.fullmatch(r"[A-Z]([0-9][A-Z0-9.-]*)?", code) and expand(code))


def _is_empty(test: Test) -> bool:
    return isinstance(test, Between) and not test.holds(test.at_least or 0)


def _short(typed: str) -> str:
    return typed[: limits.SLUG_LENGTH]


def _factors(card: Card) -> Iterator[str]:
    # A blank takes the range of a factor's levels, so they must cover all that it could be.
    certain = {n: test for n, test in card.applies_when.items() if n not in card.uncertain_scope}
    card = card.but(applies_when=certain)
    for factor in card.factors:
        found = list(_level_problems(factor)) or [
            *(_hidden_levels(factor) if factor.looks_for_codes else _coverage(card, factor)),
            *(
                f"no value of {name} is in the range of “{level.label}”."
                for level in factor.levels
                for name, test in level.when.items()
                if _is_empty(test)
            ),
        ]
        yield from (f"{factor.name}: {problem}" for problem in found)


def _level_problems(factor: Factor) -> Iterator[str]:
    for level in factor.levels:
        if level.low > level.high:
            yield f"the bounds of “{level.label}” are the wrong way round."
        elif level.low < 0 or level.high > limits.POINTS:
            yield f"the points of “{level.label}” must be from 0 to {limits.POINTS:,}."
        if not level.when:
            yield f"“{level.label}” tests no fact."


def _hidden_levels(factor: Factor) -> Iterator[str]:
    """The first level that is found counts, so it can hide a later one."""
    taken: dict[str, tuple[str, ...]] = {}
    for place, level in enumerate(factor.levels):
        searches = {n: t.prefixes for n, t in level.when.items() if isinstance(t, Includes)}
        if any(
            all(prefix.startswith(taken.get(name, ())) for prefix in prefixes)
            for name, prefixes in searches.items()
        ):
            yield f"levels overlap, as earlier ones take every code of “{level.label}”."
        elif any(implies(level.when, earlier.when) for earlier in factor.levels[:place]):
            yield f"levels overlap, as an earlier one takes everyone in “{level.label}”."
        if len(level.when) == 1:
            taken |= {name: (*taken.get(name, ()), *more) for name, more in searches.items()}


def _coverage(card: Card, factor: Factor) -> Iterator[str]:
    probe = Probe(card, [factor])
    if probe.mixes_cutoffs_and_numbers:
        yield "compare a fact with its cut-off or with numbers, and not with both."
    elif probe.size > limits.CASES:
        yield f"its levels tell {probe.size:,} cases apart, and the limit is {limits.CASES:,}."
    else:
        facts, applies = probe.cases()
        answers = [ask(level.when, facts, probe.cutoffs) == YES for level in factor.levels]
        matches = np.sum(answers, axis=0)
        for row in np.flatnonzero((matches != 1) & applies)[:1].tolist():
            fault = "no level covers" if matches[row] == 0 else "levels overlap at"
            yield f"{fault} {probe.describe(facts, row)}."


def _references(card: Card) -> Iterator[str]:
    compared = card.cutoff_facts
    for name, cutoff in card.cutoffs.items():
        if name not in compared:
            yield f"Cut-offs: no level is compared with one for {_short(name)}."
        elif not 0 <= (cutoff or 0) <= limits.NUMBER:
            yield f"Cut-offs: that for {name} must be from 0 to {limits.NUMBER:,}."
    for name in card.predictive_values.keys() - PROFESSIONS.keys():
        yield f"Predictive values: {_short(name)} is not a profession."
    yield from (f"leads: {problem}" for problem in _repeats(card.leads))
    for name in card.leads:
        if name not in card.professions:
            yield f"leads: the card does not apply to {_short(name)}, so it cannot lead there."
    yield from (f"Risk bands: {problem}" for problem in _band_problems(card))


def _band_problems(card: Card) -> Iterator[str]:
    ends = [band.scores for band in card.risk_bands]
    if any(a > b for a, b in ends) or any(a[1] >= b[0] for a, b in pairwise(ends)):
        yield "their scores must rise, with no overlap."
    if ends and not card.outcome:
        yield "name the outcome whose risk they give."
    for n, band in enumerate(card.risk_bands, 1):
        lowest, highest = band.interval or (band.low, band.high)
        if not all(0 <= score <= limits.POINTS * limits.FACTORS for score in band.scores):
            yield f"no card has the scores of band {n}."
        if not lowest <= band.low <= band.high <= highest:
            yield f"the risk of band {n} must run from low to high, inside its interval."


def _thresholds(card: Card) -> Iterator[str]:
    found = list(_tier_problems(card)) or dict.fromkeys([*_unreachable(card), *unordered(card)])
    return (f"Thresholds: {problem}" for problem in found)


def _tier_problems(card: Card) -> Iterator[str]:
    for threshold in card.thresholds:
        if threshold.tier not in card.subject.tiers:
            yield f"{_short(threshold.tier)} is not a tier for a {card.subject}."
        elif threshold.at_least < 0:
            yield f"{threshold.tier} cannot start below 0."
        for name in threshold.professions or ():
            if name not in card.professions:
                yield f"the card does not apply to {name}."


def _unreachable(card: Card) -> Iterator[str]:
    """Tiers follow the low end, so a threshold that only a high end reaches flags nobody."""
    highest = highest_scores(card) if card.thresholds else {}
    for each in card.thresholds:
        tops = {f" for {name}": highest[name] for name in each.professions or ()}
        for whom, top in (tops or {"": max(highest.values())}).items():
            if each.at_least > top:
                yield (
                    f"no score reaches {each.at_least}{whom}, where {each.tier} starts."
                    f" The highest is {top}."
                )


def unordered(card: Card) -> Iterator[str]:
    for profession in card.professions or [None]:
        theirs = sorted(card.thresholds_for(profession), key=lambda t: tiers.rank(t.tier))
        for lower, higher in pairwise(theirs):
            whom = f" for {profession}" if lower.professions or higher.professions else ""
            if lower.tier == higher.tier:
                yield f"{lower.tier} has two thresholds{whom}."
            elif lower.at_least >= higher.at_least:
                yield f"{higher.tier} must start above {lower.tier}{whom}."
