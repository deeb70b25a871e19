"""A card's conditions in words."""

from collections.abc import Collection, Sequence

from practitioners.vocabulary import PROFESSIONS
from scoring.engine.card import Card, Origin
from scoring.engine.conditions import AboveCutoff, Between, Includes, Test, When
from scoring.engine.timeline import Fact

ORIGINS = {
    Origin.PUBLISHED: "The points are the paper's.",
    Origin.ADAPTED: "The card departs from the paper, so the paper's risks do not hold for it.",
    Origin.LOCAL: "The card is this agency's own.",
}


def condition_in_words(card: Card, when: When) -> str:
    facts = card.timeline.FACTS
    parts = [f"{facts[name].label}: {_test(facts[name], test)}" for name, test in when.items()]
    return "; ".join(parts) or "Everyone"


def scope_in_words(card: Card) -> str:
    scope = condition_in_words(card, card.applies_when)
    if labels := [card.timeline.FACTS[name].label for name in card.uncertain_scope]:
        return f"{scope}. It also applies where this is not recorded: {_either(labels)}."
    return scope


def professions_in_words(professions: Collection[str]) -> str:
    if {*professions} == {*PROFESSIONS}:
        return "Every profession"
    return ", ".join(PROFESSIONS.get(each, each) for each in professions)


def figure(value: float) -> str:
    return f"{value:,.12g}"


def _test(fact: Fact, test: Test) -> str:
    match test:
        case Between():
            return _between(test, f" {fact.unit}".rstrip())
        case AboveCutoff():
            return "above the cut-off" if test.above_cutoff else "not above the cut-off"
        case Includes():
            found = _named(fact, test.includes)
            return found if fact.choices else f"a code in {found}"
        case _:
            return _named(fact, test)


def _named(fact: Fact, values: Sequence[str]) -> str:
    return _either([(fact.choices or {}).get(value, value) for value in values])


def _between(test: Between, unit: str) -> str:
    if test.below is None:
        return "any" if test.at_least is None else f"{figure(test.at_least)}{unit} or more"
    under = f"under {figure(test.below)}{unit}"
    return under if test.at_least is None else f"{figure(test.at_least)} to {under}"


def _either(values: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(values[:-1]), *values[-1:]]))
