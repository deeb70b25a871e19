"""Which of a stay's missing inputs can change its tier, found by trying values on the engine."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from scoring.engine.card import Card
from scoring.engine.columns import Column, Facts
from scoring.engine.conditions import AboveCutoff, Between, Includes, Test
from scoring.engine.points import score

# Any other fact that can be missing has the name of the field that it is read from.
FIELD_OF_FACT = {"diagnosis_count": "diagnoses", "drug_count": "admission_drugs"}
# Past this many combinations, as with a finely graded local card, only extremes are tried.
MOST_TRIALS = 50_000


@dataclass(frozen=True)
class Missing:
    field: str
    label: str
    alone: bool  # it can raise the tier while the others stay missing
    adds_up_to: int  # the most that it can add to the low end


def decisive_inputs(card: Card, values: Mapping[str, Any]) -> list[Missing]:
    """An input counts if, for some values of the other missing ones, the tier turns on it.

    Those that can raise the tier alone come first, and then those that can add the most.
    """
    trials = _trials(card, values)
    if not trials:
        return []
    if math.prod(map(len, trials.values())) > MOST_TRIALS:
        trials = {field: _extremes(card, values, each) for field, each in trials.items()}
    sizes = [len(each) for each in trials.values()]
    # Choice 0 leaves an input missing. The rows are every combination, then each input alone.
    together = np.indices(sizes).reshape(len(sizes), -1) + 1
    one_each = np.repeat(np.eye(len(sizes), dtype=np.int64), sizes, axis=1)
    choices = np.hstack([together, one_each * one_each.cumsum(axis=1)])
    columns = {
        name: Column(np.zeros(choices.shape[1], np.int64), [values.get(name)])
        for name in card.facts
    }
    for chosen, each in zip(choices, trials.values(), strict=True):
        columns |= {name: Column(chosen, [None, *(t[name] for t in each)]) for name in each[0]}
    scores, count = score(card, Facts(columns)), together.shape[1]
    tiers, lows = (results[:count].reshape(sizes) for results in (scores.tier, scores.low))
    found = [
        Missing(
            field,
            card.timeline.FACTS[field].label,
            alone=bool(scores.tier[count:][one_each[axis] > 0].max() > tiers.min()),
            adds_up_to=int(np.ptp(lows, axis).max()),
        )
        for axis, field in enumerate(trials)
        if np.ptp(tiers, axis).any()
    ]
    return sorted(found, key=lambda missing: (not missing.alone, -missing.adds_up_to))


def unset_cutoffs(card: Card) -> list[str]:
    """The labels of the facts that no value can settle until the version has their cut-offs."""
    return [
        card.timeline.FACTS[name].label
        for name, tests in _tests(card).items()
        if card.cutoffs.get(name) is None and any(isinstance(t, AboveCutoff) for t in tests)
    ]


def _trials(card: Card, values: Mapping[str, Any]) -> dict[str, list[dict[str, Any]]]:
    """For each missing field, the facts that it might turn out to give."""
    fields: dict[str, dict[str, list[Any]]] = {}
    for name, tests in _tests(card).items():
        if values.get(name) is None and (samples := _samples(card, name, tests)):
            fields.setdefault(FIELD_OF_FACT.get(name, name), {})[name] = samples
    return {
        field: [dict(zip(facts, each, strict=True)) for each in product(*facts.values())]
        for field, facts in fields.items()
    }


def _extremes(
    card: Card, values: Mapping[str, Any], trials: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """Of one input's values, those that give the fewest points and the most."""
    rows = [{**values, **trial} for trial in trials]
    places = np.arange(len(rows))
    scores = score(card, Facts({n: Column(places, [r.get(n) for r in rows]) for n in card.facts}))
    middles = scores.low + scores.high
    return [trials[middles.argmin()], trials[middles.argmax()]]


def _tests(card: Card) -> dict[str, list[Test]]:
    tests: dict[str, list[Test]] = {}
    for factor in card.factors:
        for level in factor.levels:
            for name, test in level.when.items():
                tests.setdefault(name, []).append(test)
    return tests


def _samples(card: Card, name: str, tests: list[Test]) -> list[Any]:
    """A value on each side of every line that the card draws through a fact."""
    if choices := card.timeline.FACTS[name].choices:
        return list(choices)
    if codes := list(dict.fromkeys(t.prefixes[0] for t in tests if isinstance(t, Includes))):
        return list(dict.fromkeys([(), *((code,) for code in codes), tuple(codes)]))
    bounds = [bound for t in tests if isinstance(t, Between) for bound in (t.at_least, t.below)]
    if (cutoff := card.cutoffs.get(name)) is not None:
        bounds.append(math.nextafter(cutoff, math.inf))
    edges = sorted({bound for bound in bounds if bound is not None})
    return [math.nextafter(edges[0], -math.inf), *edges] if edges else []
