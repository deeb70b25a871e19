"""A card, its unchanging versions, and the chain of their activations."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import F, OuterRef, Q, Subquery
from django.utils import timezone

from core.models import one_of
from core.permissions import Actor, Can
from scoring.engine.card import Card, Kind
from scoring.engine.demographics import Counterfactual, counterfactuals, label
from scoring.engine.leading import leading_card
from scoring.engine.receipt import Receipt, receipt

if TYPE_CHECKING:
    from scoring.models.scores import Pattern


class Scorecard(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=20)

    class Meta:
        constraints = [one_of("kind", Kind, blank=False)]

    def __str__(self) -> str:
        return self.name


# A document and a pattern never change, so what is made from their text can be kept.
parse = lru_cache(maxsize=64)(Card.model_validate_json)


@lru_cache(maxsize=1024)
def _receipt(document: str, facts: str) -> Receipt | None:
    return receipt(parse(document), json.loads(facts))


@lru_cache(maxsize=4096)
def _counterfactuals(document: str, facts: str) -> tuple[Counterfactual, ...]:
    return counterfactuals(parse(document), json.loads(facts))


class VersionQuerySet(models.QuerySet["Version"]):
    def visible_to(self, actor: Actor) -> Self:
        """The rules in force are no secret from anyone who works under them."""
        return self.active() if actor.can(Can.USE_FOREWARN) else self.none()

    def active(self) -> Self:
        """For each card, the version that was activated last."""
        active = self.filter(activations__isnull=False, activations__replaced_by=None)
        first = Activation.objects.filter(version=OuterRef("pk")).order_by("pk").values("pk")[:1]
        return active.annotate(
            activation_id=F("activations"), first_activation_id=Subquery(first)
        ).order_by("scorecard_id")


class Version(models.Model):
    scorecard = models.ForeignKey(Scorecard, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    document = models.TextField()

    objects = VersionQuerySet.as_manager()

    # On those that come from `active`. They differ once a rollback has restored the version.
    activation_id: int
    first_activation_id: int

    class Meta:
        constraints = [models.UniqueConstraint(name="version_once", fields=["scorecard", "number"])]

    def __str__(self) -> str:
        return f"{self.card.name} version {self.number}"

    @property
    def card(self) -> Card:
        return parse(self.document)

    def receipt(self, pattern: "Pattern") -> Receipt | None:
        return _receipt(self.document, pattern.facts)

    def counterfactuals(self, pattern: "Pattern") -> tuple[Counterfactual, ...]:
        """How another sex, age or country of training would lower the tier. Part of a receipt."""
        return _counterfactuals(self.document, pattern.facts)

    def rests_on(self, pattern: "Pattern") -> str:
        """The same as a label for a list, such as "Tier rests on sex", or blank."""
        return label(self.counterfactuals(pattern))


def in_order_of_start(in_force: Iterable[Version]) -> list[Card]:
    """A restored version keeps its old place, so that a rollback makes no new claim to lead."""
    return [each.card for each in sorted(in_force, key=lambda each: each.first_activation_id)]


def leader(kind: Kind, profession: str | None, in_force: Iterable[Version]) -> str:
    """The slug of the card that leads, among versions that have their `first_activation_id`."""
    return leading_card(kind, profession, in_order_of_start(in_force))


class Activation(models.Model):
    """Each replaces the one before it, so a card's activations are one chain with one end."""

    scorecard = models.ForeignKey(Scorecard, models.PROTECT, db_index=False, related_name="+")
    version = models.ForeignKey(Version, models.PROTECT, related_name="activations")
    replaces = models.OneToOneField(
        "self", models.PROTECT, null=True, blank=True, related_name="replaced_by"
    )
    rolls_back = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="activation_one_first", fields=["scorecard"], condition=Q(replaces=None)
            )
        ]

    def __str__(self) -> str:
        return f"Activation of {self.version}"
