from django import template

from governance import selectors, wording
from scoring.engine.card import PROVENANCES, Card, Provenance

register = template.Library()

register.simple_tag(wording.condition_in_words)
register.filter(selectors.bounded_cells)


@register.simple_tag
def provenances() -> dict[Provenance, str]:
    return PROVENANCES


@register.filter
def cutoffs(card: Card) -> list[tuple[str, str]]:
    """Each one that the card compares with. Its figure is blank until it is set."""
    values = {name: card.cutoffs.get(name) for name in card.cutoff_facts}
    return [
        (card.timeline.FACTS[name].label, "" if value is None else wording.figure(value))
        for name, value in values.items()
    ]


@register.filter
def tiers_used(card: Card) -> list[str]:
    return [tier for tier in card.subject.tiers if any(t.tier == tier for t in card.thresholds)]


@register.filter
def origin_in_words(card: Card) -> str:
    return wording.ORIGINS[card.origin]
