"""A stored score is a subject's snapshot of facts, joined to a version's points for those facts.

Most subjects share their pattern of facts with many others, so the points are stored once for
each pattern, and a subject's history needs only one narrow row for each change.
"""

import hashlib
from collections.abc import Collection
from typing import ClassVar, Self

from django.db import models
from django.db.models import F, Max, Q
from django.utils import timezone

from complaints.models import Complaint
from core.models import one_of
from episodes.models import Episode
from practitioners.models import Practitioner
from scoring.engine.card import Kind
from scoring.engine.receipt import span
from scoring.engine.tiers import TIERS
from scoring.models.versions import Version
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
    IMPORT_UNDONE = "import_undone", "Import undone"
    TIME = "time", "Time passed"
    VERSION = "version", "Scorecard version activated"
    FULL_RESCORE = "full_rescore", "Full rescore"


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
        history = self.filter((f"{kind}__id__among", ids), (f"{kind}__isnull", False))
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


class RetiredSnapshot(models.Model):
    """A snapshot that went with an undone import. It is out of every history, and kept for good.

    Its subject may be gone. The undo's audit event then has the identifier for that id.
    """

    original_id = models.BigIntegerField(db_index=True)
    practitioner_id = models.BigIntegerField(null=True)
    episode_id = models.BigIntegerField(null=True)
    pattern = models.ForeignKey(Pattern, models.PROTECT, db_index=False, related_name="+")
    run = models.ForeignKey(Run, models.PROTECT, db_index=False, related_name="+")

    def __str__(self) -> str:
        return f"Retired snapshot {self.original_id}"


class Counted(models.Model):
    """A complaint that has fed a practitioner's stored score, whether or not it still does."""

    practitioner = models.ForeignKey(Practitioner, models.PROTECT, db_index=False, related_name="+")
    complaint = models.ForeignKey(Complaint, models.PROTECT, db_index=False, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="counted_once", fields=["practitioner", "complaint"])
        ]
        indexes = [models.Index(name="counted_by_complaint", fields=["complaint"])]

    def __str__(self) -> str:
        return f"Counted complaint {self.pk}"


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
