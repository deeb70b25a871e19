"""The rules in force, as the public statement needs them."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.utils import timezone

from governance.wording import condition_in_words, scope_in_words
from practitioners.vocabulary import PROFESSIONS
from scoring.engine.card import Card, Factor, Kind, Level, Threshold
from scoring.engine.demographics import TRAITS
from scoring.models import Activation, Version, leader


class StatedLevel(NamedTuple):
    """A label is free text, so the condition stands beside it."""

    level: Level
    condition: str


class StatedFactor(NamedTuple):
    factor: Factor
    levels: list[StatedLevel]


@dataclass(frozen=True)
class InForce:
    version: Version
    since: date
    leads: bool
    leads_for: list[str]  # professions

    @property
    def card(self) -> Card:
        return self.version.card

    @property
    def applies_to(self) -> str:
        return scope_in_words(self.card)

    @property
    def factors(self) -> list[StatedFactor]:
        card = self.card
        return [
            StatedFactor(f, [StatedLevel(v, condition_in_words(card, v.when)) for v in f.levels])
            for f in card.factors
        ]

    @property
    def inputs(self) -> list[str]:
        facts = self.card.timeline.FACTS
        return list(dict.fromkeys(facts[n].label for f in self.card.factors for n in f.facts))

    @property
    def traits(self) -> dict[str, bool]:
        """Whether each can change the points, or whether the card applies at all."""
        card = self.card
        used = {*card.applies_when, *(name for factor in card.factors for name in factor.facts)}
        return {trait: trait in used for trait in TRAITS}

    @property
    def thresholds(self) -> list[Threshold]:
        """Those that can raise a flag."""
        if not self.leads:
            return []
        return [
            each
            for each in self.card.thresholds
            if not each.professions or set(each.professions) & set(self.leads_for)
        ]

    @property
    def never_flagged(self) -> list[str]:
        """The professions that it leads for, and gives no tier."""
        tiered = {name for each in self.thresholds for name in each.professions or PROFESSIONS}
        return [name for name in self.leads_for if name not in tiered]


def in_force() -> list[InForce]:
    """Those that lead come first."""
    versions = list(Version.objects.active())
    activations = Activation.objects.in_bulk([version.activation_id for version in versions])

    def described(version: Version) -> InForce:
        card, since = version.card, timezone.localdate(activations[version.activation_id].at)
        if card.subject is Kind.EPISODE:
            return InForce(version, since, leader(card.subject, None, versions) == card.slug, [])
        led = [p for p in card.professions if leader(card.subject, p, versions) == card.slug]
        return InForce(version, since, bool(led), led)

    return sorted(map(described, versions), key=lambda each: not each.leads)
