"""What a card does to every kind of subject, found by scoring one of each kind."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from practitioners.vocabulary import DOCTOR
from scoring.engine import limits
from scoring.engine.calendar import Mask
from scoring.engine.card import Card, Factor
from scoring.engine.columns import Column, Facts
from scoring.engine.conditions import NO, YES, AboveCutoff, Between, ask
from scoring.engine.points import factor_points

_CUTOFF = 1.0


class Probe:
    """Values that between them fall on every side of every test that these factors put."""

    def __init__(self, card: Card, factors: Sequence[Factor], *also: str) -> None:
        self.card, self.factors = card, factors
        names = dict.fromkeys([*(name for factor in factors for name in factor.facts), *also])
        self.cutoffs = {
            name: _CUTOFF
            for name in names
            if any(isinstance(test, AboveCutoff) for test in self._tests(name))
        }
        self.values = {name: self._values(name) for name in names}

    @property
    def size(self) -> int:
        return math.prod(map(len, self.values.values()))

    @property
    def mixes_cutoffs_and_numbers(self) -> bool:
        return any(isinstance(t, Between) for name in self.cutoffs for t in self._tests(name))

    def cases(self) -> tuple[Facts, Mask]:
        """Every combination of the values, and those to which the card applies."""
        codes = np.indices([len(each) for each in self.values.values()]).reshape(-1, self.size)
        facts = Facts({n: Column(codes[i], v) for i, (n, v) in enumerate(self.values.items())})
        scope = {
            name: test
            for name, test in self.card.applies_when.items()
            if name in self.values and name not in self.cutoffs
        }
        return facts, ask(scope, facts, {}) != NO

    def describe(self, facts: Facts, row: int) -> str:
        def shown(name: str, value: Any) -> str:
            if name in self.cutoffs:
                return f"{'above' if value > _CUTOFF else 'not above'} its cut-off"
            return value if isinstance(value, str) else f"{value:.12g}"

        values = {name: column.values[column.codes[row]] for name, column in facts.columns.items()}
        return ", ".join(f"{name} {shown(name, value)}" for name, value in values.items())

    def _tests(self, name: str) -> Iterator[object]:
        return (level.when.get(name) for factor in self.factors for level in factor.levels)

    def _values(self, name: str) -> list[Any]:
        if choices := self.card.timeline.FACTS[name].choices:
            return list(choices)
        if name in self.cutoffs:
            return [0, _CUTOFF + 1]
        tests = [self.card.applies_when.get(name), *self._tests(name)]
        edges = {e for t in tests if isinstance(t, Between) for e in (t.at_least, t.below) if e}
        return sorted({0, *edges})


def highest_scores(card: Card) -> dict[str | None, int]:
    """The most that a low end can be, for each profession. For episodes the one key is None."""
    highest: dict[str | None, int] = dict.fromkeys(card.professions or [None], 0)
    for factor in card.factors:
        if factor.looks_for_codes:
            for profession in highest:
                highest[profession] += _highest_for_codes(factor, profession)
    for probe in _groups(card):
        if "specialty" in probe.values:
            probe.values["specialty"].append(None)
        facts, possible = probe.cases()
        if "specialty" in probe.values:  # which only a doctor has
            doctors = ask({"profession": (DOCTOR,)}, facts, {}) == YES
            possible &= doctors | facts.columns["specialty"].missing
        total = np.sum([factor_points(f, facts, probe.cutoffs).low for f in probe.factors], axis=0)
        for profession in highest:
            theirs = {"profession": (profession or "",)} if "profession" in probe.values else {}
            highest[profession] += int(total[possible & (ask(theirs, facts, {}) == YES)].max())
    return highest


def _highest_for_codes(factor: Factor, profession: str | None) -> int:
    return max(
        level.low
        for level in factor.outcomes
        if not isinstance(named := level.when.get("profession"), tuple) or profession in named
    )


def _groups(card: Card) -> Iterator[Probe]:
    """Factors that share a fact may not peak together, so they are probed together if they fit."""

    def probe_of(factors: Sequence[Factor]) -> Probe:
        by_specialty = any("specialty" in factor.facts for factor in factors)
        return Probe(card, factors, *(["profession"] if by_specialty else []))

    groups: list[list[Factor]] = []
    for factor in (each for each in card.factors if not each.looks_for_codes):
        joined, apart = [factor], []
        for group in groups:
            if any({*factor.facts} & {*other.facts} for other in group):
                joined += group
            else:
                apart.append(group)
        groups = [*apart, joined]
    for group in groups:
        whole = probe_of(group)
        if whole.size <= limits.CASES and not whole.mixes_cutoffs_and_numbers:
            yield whole
        else:
            yield from (probe_of([factor]) for factor in group)
