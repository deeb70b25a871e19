"""Whether sex, age or country of training alone makes a tier, found by scoring the alternatives."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from typing import Any

import numpy as np

from scoring.engine import tiers
from scoring.engine.card import Card
from scoring.engine.columns import Column, Facts
from scoring.engine.conditions import Between
from scoring.engine.points import score
from scoring.engine.receipt import span

TRAITS = {"sex": "sex", "age": "age", "training": "country of training"}
_DESCRIPTIONS = {
    "sex": {"female": "female", "male": "male", "other": "of another sex"},
    "training": {"domestic": "domestically trained", "international": "internationally trained"},
}


@dataclass(frozen=True)
class Counterfactual:
    """The lowest result of someone who differs only in these traits."""

    traits: tuple[str, ...]
    who: str
    score: int
    score_max: int
    tier: str

    @property
    def sentence(self) -> str:
        tier = f"the {tiers.TIERS[self.tier]} tier" if self.tier else "no tier"
        which = "which" if self.score == self.score_max else "whose low end"
        return (
            f"Someone who is {self.who}, with the same record otherwise,"
            f" would score {span(self.score, self.score_max)}, {which} is {tier}."
        )


def counterfactuals(card: Card, values: Mapping[str, Any]) -> tuple[Counterfactual, ...]:
    """Each trait that lowers the tier alone, then each set that lowers it more than its parts."""
    scored = {name for factor in card.factors for name in factor.facts}
    # What is not recorded already counts at its lowest.
    traits = [name for name in TRAITS if name in scored and values.get(name) is not None]
    options = {name: _alternatives(card, name) for name in traits}
    changes = [
        dict(zip(varied, others, strict=True))
        for size in range(len(traits) + 1)
        for varied in combinations(traits, size)
        for others in product(*(options[name] for name in varied))
    ]
    scores = score(card, _facts(card, values, changes))
    lowest: dict[tuple[str, ...], int] = {}
    for row in np.lexsort((scores.low, scores.high, scores.tier)).tolist():
        if scores.applies[row]:
            lowest.setdefault(tuple(changes[row]), row)
    if () not in lowest:
        return ()
    return tuple(
        Counterfactual(
            varied,
            who=_listed([options[name][value] for name, value in changes[row].items()], "and"),
            score=int(scores.low[row]),
            score_max=int(scores.high[row]),
            tier=tiers.BY_RANK[scores.tier[row]],
        )
        for varied, row in sorted(lowest.items(), key=lambda each: each[1])
        if varied
        and all(scores.tier[row] < scores.tier[r] for v, r in lowest.items() if {*v} < {*varied})
    )


def label(found: Sequence[Counterfactual]) -> str:
    """Names the fewest traits that are enough."""
    if not found:
        return ""
    fewest = [each.traits for each in found if len(each.traits) == len(found[0].traits)]
    if len(fewest[0]) == 1:
        return f"Tier rests on {_listed([TRAITS[name] for (name,) in fewest], 'or')}"
    return f"Tier rests on {_listed([TRAITS[name] for name in fewest[0]], 'and')} together"


def _alternatives(card: Card, trait: str) -> Mapping[Any, str]:
    """A value from each class that the card tells apart, with the class in words."""
    if trait in _DESCRIPTIONS:
        return _DESCRIPTIONS[trait]
    tests = [level.when.get(trait) for factor in card.factors for level in factor.levels]
    bounds = [b for t in tests if isinstance(t, Between) for b in (t.at_least, t.below) if b]
    edges = sorted({math.ceil(bound) for bound in bounds})
    if not edges:
        return {}
    return {
        edges[0] - 1: f"aged under {edges[0]}",
        **{first: f"aged {first} to {beyond - 1}" for first, beyond in pairwise(edges)},
        edges[-1]: f"aged {edges[-1]} or over",
    }


def _facts(card: Card, values: Mapping[str, Any], changes: list[dict[str, Any]]) -> Facts:
    unchanged = np.zeros(len(changes), np.int64)
    return Facts(
        {
            name: Column.of([change.get(name, values.get(name)) for change in changes])
            if name in TRAITS
            else Column(unchanged, [values.get(name)])
            for name in card.facts
        }
    )


def _listed(words: list[str], joiner: str) -> str:
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
