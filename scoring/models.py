"""A stored score is a subject's snapshot of facts, joined to a version's points for those facts.

Most subjects share their pattern of facts with many others, so the points are stored once for
each pattern, and a subject's history needs only one narrow row for each change.
"""

import hashlib
import json
from collections.abc import Collection, Iterable
from datetime import date
from functools import lru_cache
from typing import ClassVar, Self

from django.db import models
from django.db.models import F, Max, OuterRef, Q, Subquery
from django.utils import timezone

from complaints.models import Complaint
from core.models import one_of
from core.permissions import Actor, Can
from episodes.models import Episode
from practitioners.models import Practitioner
from scoring.engine.card import Card, Kind
from scoring.engine.demographics import Counterfactual, counterfactuals, label
from scoring.engine.leading import leading_card
from scoring.engine.receipt import Receipt, receipt, span
from scoring.engine.tiers import BY_RANK, TIERS
from scoring.subjects import key_of


class Cause(models.TextChoices):
    """Never names a complaint, so that a cause cannot give away a restricted one."""

    REGISTER = "register", "Register entry saved"
    COMPLAINT_LODGED = "complaint_lodged", "Complaint lodged"
    COMPLAINT_CHANGED = "complaint_changed", "Complaint corrected or excluded"
    MERGE = "merge", "Records merged"
    MERGE_UNDONE = "merge_undone", "Merge undone"
    EPISODE = "episode", "Episode saved"
    IMPORT = "import", "File imported"
    TIME = "time", "Time passed"
    VERSION = "version", "Scorecard version activated"
    FULL_RESCORE = "full_rescore", "Full rescore"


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


class Pattern(models.Model):
    """One combination of facts, as JSON.

    A stay's diagnoses and results can single out its patient, so `facts` can be overwritten, to
    erase them. The digest cannot, and shows any such change.
    """

    digest = models.CharField(max_length=32)
    facts = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(name="pattern_once", fields=["digest"])]

    def __str__(self) -> str:
        return f"Pattern {self.pk}"

    @staticmethod
    def digest_of(facts: str) -> str:
        return hashlib.blake2b(facts.encode(), digest_size=16).hexdigest()


class Points(models.Model):
    """What a version gives a pattern. There is no row where the card does not apply."""

    pattern = models.ForeignKey(Pattern, models.PROTECT, db_index=False, related_name="points")
    version = models.ForeignKey(Version, models.PROTECT, db_index=False, related_name="+")
    score = models.IntegerField()
    score_max = models.IntegerField()
    tier = models.CharField(max_length=20, choices=TIERS, blank=True)
    may_reach = models.CharField(max_length=20, choices=TIERS, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="points_once", fields=["pattern", "version"]),
            models.CheckConstraint(name="points_in_order", condition=Q(score__lte=F("score_max"))),
            one_of("tier", TIERS),
            one_of("may_reach", TIERS),
        ]

    def __str__(self) -> str:
        return describe(self.score, self.score_max, self.tier)


def describe(score: int, score_max: int, tier: str) -> str:
    return span(score, score_max) + (f" ({TIERS[tier]})" if tier else "")


class Run(models.Model):
    """When and why a batch of snapshots was taken, and the activations then in force."""

    at = models.DateTimeField(default=timezone.now)
    as_of = models.DateField()
    cause = models.CharField(max_length=20, choices=Cause)
    activation_ids = models.JSONField()

    def __str__(self) -> str:
        return f"{self.get_cause_display()}, {self.as_of}"


class AboutSubject(models.Model):
    """A row about one practitioner or one episode. A `Kind` is the name of its field."""

    practitioner = models.ForeignKey(
        Practitioner, models.PROTECT, null=True, db_index=False, related_name="+"
    )
    episode = models.ForeignKey(
        Episode, models.PROTECT, null=True, db_index=False, related_name="+"
    )

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.CheckConstraint(
                name="%(class)s_has_one_subject",
                condition=Q(practitioner__isnull=False, episode__isnull=True)
                | Q(practitioner__isnull=True, episode__isnull=False),
            )
        ]
        indexes = [
            models.Index(
                name=f"%(class)s_by_{kind}",
                fields=[kind.value, "id"],
                condition=Q((f"{kind}__isnull", False)),
            )
            for kind in Kind
        ]

    @property
    def kind(self) -> Kind:
        return Kind.PRACTITIONER if self.practitioner_id else Kind.EPISODE

    @property
    def subject(self) -> Practitioner | Episode:
        subject: Practitioner | Episode = getattr(self, self.kind)
        return subject

    @property
    def subject_id(self) -> int:
        return int(getattr(self, f"{self.kind}_id"))

    @property
    def subject_key(self) -> str:
        return key_of(self.subject)


class SnapshotQuerySet(models.QuerySet["Snapshot"]):
    def current(self, kind: Kind, ids: Collection[int]) -> Self:
        history = self.filter((f"{kind}__among", ids), (f"{kind}__isnull", False))
        return self.filter(pk__in=history.values(kind).annotate(last=Max("id")).values("last"))

    def due(self) -> Self:
        return self.filter(next_change__lte=timezone.localdate())


class Snapshot(AboutSubject):
    """A subject's facts from one run until their next snapshot."""

    pattern = models.ForeignKey(Pattern, models.PROTECT, db_index=False, related_name="+")
    run = models.ForeignKey(Run, models.PROTECT, db_index=False, related_name="+")
    # The day on which time alone will change the facts. Cleared once a later snapshot exists.
    next_change = models.DateField(null=True)

    objects = SnapshotQuerySet.as_manager()

    class Meta(AboutSubject.Meta):
        indexes = [
            *AboutSubject.Meta.indexes,
            models.Index(
                name="snapshot_by_next_change",
                fields=["next_change"],
                condition=Q(next_change__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"Snapshot {self.pk}"


class Counted(models.Model):
    """A complaint that has fed a practitioner's stored score, whether or not it still does."""

    practitioner = models.ForeignKey(Practitioner, models.PROTECT, db_index=False, related_name="+")
    complaint = models.ForeignKey(Complaint, models.PROTECT, db_index=False, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="counted_once", fields=["practitioner", "complaint"])
        ]

    def __str__(self) -> str:
        return f"Counted complaint {self.pk}"


class Crossing(AboutSubject):
    """A subject whose leading card reaches a tier only at its high end. Rescores keep the list."""

    version = models.ForeignKey(Version, models.PROTECT, db_index=False, related_name="+")
    pattern = models.ForeignKey(Pattern, models.PROTECT, db_index=False, related_name="+")
    rank = models.SmallIntegerField(help_text="Of the tier that it may reach.")
    lacks_input = models.BooleanField()
    lacks_figure = models.BooleanField()
    # Copied from a stay, so that one index finds the recent ones. Otherwise the last day of all.
    discharged = models.DateField(default=date.max)

    class Meta(AboutSubject.Meta):
        indexes = [
            *AboutSubject.Meta.indexes,
            models.Index(
                name="crossing_by_rank",
                fields=["rank", "practitioner"],
                condition=Q(practitioner__isnull=False),
            ),
            models.Index(
                name="crossing_by_discharge",
                fields=["discharged", "episode"],
                condition=Q(episode__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"Crossing {self.pk}"

    @property
    def may_reach(self) -> str:
        return BY_RANK[self.rank]

    @property
    def receipt(self) -> Receipt | None:
        return self.version.receipt(self.pattern)


class Census(models.Model):
    """How many complaints the registered practitioners of each profession and specialty had."""

    at = models.DateTimeField(default=timezone.now)
    last_run_id = models.BigIntegerField()
    # By group, then by period: how many people had no complaint, one, two, and so on.
    groups = models.JSONField()

    def __str__(self) -> str:
        return f"Census {self.pk}"


class CensusEntry(models.Model):
    """A complaint in a census, so that it can be taken out for someone who may not see it."""

    census = models.ForeignKey(Census, models.CASCADE, db_index=False, related_name="entries")
    group = models.CharField(max_length=61)
    practitioner = models.ForeignKey(Practitioner, models.CASCADE, db_index=False, related_name="+")
    complaint = models.ForeignKey(Complaint, models.CASCADE, db_index=False, related_name="+")
    recent = models.BooleanField()

    class Meta:
        indexes = [
            models.Index(name="census_by_practitioner", fields=["practitioner"]),
            models.Index(name="census_by_complaint", fields=["complaint"]),
        ]

    def __str__(self) -> str:
        return f"Census entry {self.pk}"


class PendingQuerySet(models.QuerySet["Pending"]):
    def waiting(self, kind: Kind, first_id: int, last_id: int) -> set[int]:
        """The subjects in and around a stretch of ids whose rescore is still to come."""
        nearby = self.filter(kind=kind, first_id__lte=last_id, last_id__gte=first_id)
        return {pk for ids in nearby.values_list("subject_ids", flat=True) for pk in ids}


class Pending(models.Model):
    """A rescore that is owed. It is written with the change, and deleted with the new scores."""

    kind = models.CharField(max_length=20)
    subject_ids = models.JSONField()
    first_id = models.BigIntegerField()
    last_id = models.BigIntegerField()
    cause = models.CharField(max_length=20, choices=Cause)
    since = models.DateTimeField(default=timezone.now)

    objects = PendingQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Pending rescore {self.pk}"
