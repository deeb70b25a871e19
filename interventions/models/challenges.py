"""What can put a score in doubt after a person has acted on it."""

from typing import Any, ClassVar, Self, TypeVar

from django.conf import settings
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from complaints.models import Complaint, Respondent
from complaints.models.complaint import MAX_TEXT_LENGTH
from core.models import not_blank
from core.permissions import Actor, Can
from core.validators import validate_past_date
from interventions.models.courses import Intervention
from practitioners.models import Practitioner
from practitioners.models.practitioner import PERSON
from scoring.models import Counted, Pattern, Version, describe

M = TypeVar("M", bound=models.Model)
LAST_ID = 2**62


class Answerable(models.Model):
    """It holds a live intervention until a supervisor answers it."""

    answer = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_TEXT_LENGTH)])
    answered_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    answered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.CheckConstraint(
                name="%(class)s_answered_whole",
                condition=Q(answer="", answered_by=None, answered_at=None)
                | (~Q(answer="") & Q(answered_by__isnull=False, answered_at__isnull=False)),
            )
        ]
        indexes = [
            models.Index(name="%(class)s_unanswered", fields=["id"], condition=Q(answered_at=None))
        ]


class Correction(Answerable):
    """A change to what an intervention rested on, found whether or not its letter had gone."""

    intervention = models.ForeignKey(Intervention, models.PROTECT, related_name="corrections")
    what = models.TextField()
    found_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.what


class AboutWholeScore(models.QuerySet[M]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first. These speak of a whole score, so any hidden case that fed it hides them."""
        rows = self.order_by("-id")
        if not actor.can(Can.VIEW_COMPLAINTS):
            return rows.none()
        hidden = Complaint.objects.hidden_from(actor)
        now = Respondent.objects.counted().filter(complaint__in=hidden).practitioner_ids()
        records = Q(practitioner=OuterRef("practitioner")) | Q(practitioner=OuterRef("person"))
        ever = Counted.objects.filter(records, complaint__in=hidden)
        return rows.alias(person=PERSON).exclude(
            Q(practitioner__in=Practitioner.objects.in_conflict_with(actor))
            | Q(person__in=now)
            | Q(Exists(ever))
        )

    def about(self, practitioner: Practitioner) -> Self:
        """Under any record of the same person."""
        records = Practitioner.objects.records_of([practitioner.scored_id])
        return self.filter(practitioner__in=records)


class DisputeQuerySet(AboutWholeScore["Dispute"]):
    def with_people(self) -> Self:
        return self.select_related("practitioner", "recorded_by", "answered_by")

    def unanswered_first(self) -> Self:
        """Those that have waited longest, and then the latest of the answered."""
        place = models.Case(
            models.When(answered_at=None, then=models.F("id") - LAST_ID),
            default=LAST_ID - models.F("id"),
            output_field=models.BigIntegerField(),
        )
        return self.annotate(place=place).order_by("place")

    def holding(self, practitioner: Any) -> Self:
        """The unanswered ones, under any record of this person."""
        theirs = Q(practitioner=practitioner) | Q(practitioner__merged_into=practitioner)
        return self.filter(theirs, answered_at=None)


class Dispute(Answerable):
    """A practitioner's challenge to their score. It holds every live intervention on them."""

    practitioner = models.ForeignKey(Practitioner, models.PROTECT, related_name="disputes")
    received = models.DateField(validators=[validate_past_date])
    text = models.TextField("what they dispute", validators=[MaxLengthValidator(MAX_TEXT_LENGTH)])
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    recorded_at = models.DateTimeField(default=timezone.now)
    upheld = models.BooleanField(null=True, blank=True)

    objects = DisputeQuerySet.as_manager()

    class Meta(Answerable.Meta):
        constraints = [*Answerable.Meta.constraints, not_blank("text")]

    def __str__(self) -> str:
        return f"Dispute {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("dispute", args=[self.pk])

    @property
    def standing(self) -> str:
        return {None: "Awaiting an answer", True: "Upheld", False: "Not upheld"}[self.upheld]


class StatementQuerySet(AboutWholeScore["Statement"]):
    def visible_to(self, actor: Actor) -> Self:
        hidden = Statement.complaints.through.objects.filter(
            statement=OuterRef("pk"), complaint__in=Complaint.objects.hidden_from(actor)
        )
        return super().visible_to(actor).exclude(Exists(hidden)).defer("copy")

    def in_full(self) -> Self:
        rows = self.select_related("practitioner", "pattern", "version", "issued_by")
        complaints = Complaint.objects.only("reference").order_by("received", "id")
        return rows.defer(None).prefetch_related(models.Prefetch("complaints", complaints))


class Statement(models.Model):
    """A practitioner's own score and its inputs, as the PDF that was made for them."""

    practitioner = models.ForeignKey(Practitioner, models.PROTECT, related_name="statements")
    version = models.ForeignKey(Version, models.PROTECT, db_index=False, related_name="+")
    pattern = models.ForeignKey(Pattern, models.PROTECT, db_index=False, related_name="+")
    complaints = models.ManyToManyField(Complaint, related_name="+")
    issued_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    issued_at = models.DateTimeField(default=timezone.now)
    copy = models.BinaryField()

    objects = StatementQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Statement {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("statement", args=[self.pk])

    @property
    def file_name(self) -> str:
        return f"statement-{self.pk}.pdf"

    @property
    def references(self) -> list[str]:
        return [complaint.reference for complaint in self.complaints.all()]

    @property
    def score_in_words(self) -> str:
        receipt = self.version.receipt(self.pattern)
        return describe(receipt.score, receipt.score_max, receipt.tier) if receipt else "not scored"
