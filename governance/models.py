from typing import Self

from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from core.models import one_of
from core.permissions import Actor, Can
from scoring.engine.card import Card
from scoring.models import Version, parse

MAX_NOTE_LENGTH = 5_000


class Stage(models.TextChoices):
    DRAFT = "draft"
    SUBMITTED = "submitted"
    APPROVED = "approved"
    SCHEDULED = "scheduled"
    # Its version is active, or has since been retired.
    STARTED = "started"
    DISCARDED = "discarded"


WITH_A_VERSION = [Stage.APPROVED.value, Stage.SCHEDULED.value, Stage.STARTED.value]


def reads_proposals(actor: Actor) -> bool:
    return actor.can(Can.MANAGE_SCORECARDS) or actor.can(Can.VIEW_AUDIT)


class ProposalQuerySet(models.QuerySet["Proposal"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first."""
        proposals = self.order_by("-id")
        return proposals if reads_proposals(actor) else proposals.none()

    def under_way(self) -> Self:
        return self.exclude(stage__in=[Stage.STARTED, Stage.DISCARDED])


class Proposal(models.Model):
    """A card's next version, on its way. Approval copies it into an unchanging `Version`."""

    slug = models.SlugField()
    document = models.TextField()
    based_on = models.ForeignKey(Version, models.PROTECT, null=True, blank=True, related_name="+")
    note = models.TextField("why", blank=True, validators=[MaxLengthValidator(MAX_NOTE_LENGTH)])
    stage = models.CharField(max_length=20, choices=Stage, default=Stage.DRAFT.value)
    revision = models.PositiveIntegerField(default=1, help_text="Rises whenever it changes.")
    # Usernames, because the operator has no account. None of these may approve it.
    authors = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
    returned_because = models.TextField(blank=True)
    approved_by = models.CharField(max_length=150, blank=True)
    approved_at = models.DateTimeField(null=True, blank=True)
    version = models.OneToOneField(Version, models.PROTECT, null=True, blank=True)
    starts_on = models.DateField(null=True, blank=True)

    objects = ProposalQuerySet.as_manager()

    class Meta:
        constraints = [
            one_of("stage", Stage.values, blank=False),
            models.CheckConstraint(
                name="proposal_has_its_version",
                condition=~Q(stage__in=WITH_A_VERSION) | Q(version__isnull=False),
            ),
            models.UniqueConstraint(
                name="proposal_one_scheduled", fields=["slug"], condition=Q(stage="scheduled")
            ),
        ]

    def __str__(self) -> str:
        return str(self.version or f"{self.card.name} draft {self.pk}")

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.pk])

    @property
    def card(self) -> Card:
        return self.version.card if self.version else parse(self.document)
