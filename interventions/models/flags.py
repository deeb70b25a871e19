import json
from datetime import date
from typing import Any, Self

from django.conf import settings
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Q
from django.db.models.expressions import RawSQL
from django.utils import timezone
from django.utils.formats import date_format

from audit.services import rows_digest
from complaints.models import Complaint, Respondent
from core.addresses import address_of
from core.models import not_blank, one_of
from core.permissions import Actor, Can
from core.subqueries import compiled
from interventions.models.sight import in_sight
from interventions.rule import Standing
from scoring.engine.card import Kind
from scoring.engine.receipt import span
from scoring.engine.tiers import EPISODE_TIERS, PRACTITIONER_TIERS, TIERS
from scoring.models import AboutSubject, Pattern, Version, describe

MAX_REASON_LENGTH = 5_000
WITHHELD = "The reason is not shown to you."
DECIDED_BY = {
    Kind.PRACTITIONER: Can.DECIDE_PRACTITIONER_FLAGS,
    Kind.EPISODE: Can.DECIDE_EPISODE_FLAGS,
}


class Status(models.TextChoices):
    OPEN = "open"
    ACCEPTED = "accepted"
    DISMISSED = "dismissed"


class Outcome(models.TextChoices):
    ACCEPTED = "accepted", "Accept"
    RAISED = "raised", "Raise"
    LOWERED = "lowered", "Lower"
    DEFERRED = "deferred", "Defer"
    DISMISSED = "dismissed", "Dismiss"


STATUS_AFTER: dict[str, Status] = {
    Outcome.ACCEPTED: Status.ACCEPTED,
    Outcome.RAISED: Status.ACCEPTED,
    Outcome.LOWERED: Status.ACCEPTED,
    Outcome.DEFERRED: Status.OPEN,
    Outcome.DISMISSED: Status.DISMISSED,
}
TIER_SUITS_SUBJECT = Q(episode=None, tier__in=list(PRACTITIONER_TIERS)) | Q(
    practitioner=None, tier__in=list(EPISODE_TIERS)
)


class Evidence(models.Model):
    """A score on the leading card, and what it rested on."""

    version = models.ForeignKey(Version, models.PROTECT, db_index=False, related_name="+")
    pattern = models.ForeignKey(Pattern, models.PROTECT, db_index=False, related_name="+")
    # Null once the card no longer applies, as when registration has ended.
    score = models.IntegerField(null=True, blank=True)
    score_max = models.IntegerField(null=True, blank=True)
    score_tier = models.CharField(max_length=20, choices=TIERS, blank=True)
    complaint_ids = models.JSONField(blank=True)

    class Meta:
        abstract = True

    @property
    def standing(self) -> Standing:
        return Standing(self.score_tier, frozenset(self.complaint_ids))

    @property
    def score_in_words(self) -> str:
        if self.score is None or self.score_max is None:
            return "not scored"
        return describe(self.score, self.score_max, self.score_tier)

    @property
    def score_span(self) -> str:
        unscored = self.score is None or self.score_max is None
        return "Not scored" if unscored else span(self.score or 0, self.score_max or 0)

    @property
    def risk_in_words(self) -> str:
        band = None if self.score is None else self.version.card.risk_band(self.score)
        return f"{span(band.low, band.high)}%{' (local)' if band.local else ''}" if band else ""


EVIDENCE_FIELDS = [field.attname for field in Evidence._meta.fields]


@compiled
def _resting_on(complaint_ids: RawSQL) -> models.QuerySet[Any]:
    """The flags that have had one of these in their evidence, or for whose subject one counts."""
    counted = Respondent.objects.counted().filter(complaint__in=complaint_ids)
    now = Flag.objects.filter(practitioner__in=counted.practitioner_ids()).values("pk")
    return now.union(Ground.objects.filter(complaint__in=complaint_ids).values("flag"), all=True)


class FlagQuerySet(models.QuerySet["Flag"]):
    def visible_to(self, actor: Actor) -> Self:
        """In queue order. A flag that rests on a hidden case is for those who may see that case."""
        return in_sight(self.order_by("-priority", "id"), actor, _resting_on)

    def open(self) -> Self:
        return self.filter(status=Status.OPEN)

    def waiting(self) -> Self:
        """Open, and not put off to a later day."""
        return self.open().exclude(deferred_until__gt=timezone.localdate())

    def plain_for(self, actor: Actor) -> Self:
        """Those that the actor could accept with no closer look, among `visible_to`'s."""
        free = Q(claimed_by=None) | Q(claimed_by__username=actor.username)
        return self.waiting().filter(free, Q(withheld=False), held_because="")

    def with_subjects(self) -> Self:
        return self.select_related("practitioner", "episode", "claimed_by").prefetch_related(
            "version"
        )


class Flag(AboutSubject, Evidence):
    """A request that a person look at a subject. Nothing is sent on a flag alone."""

    tier = models.CharField(max_length=20, choices=TIERS, help_text="The queue that it is in.")
    status = models.CharField(max_length=20, choices=Status, default=Status.OPEN)
    held_because = models.TextField(
        blank=True, help_text="Why it no longer holds as it was raised."
    )
    backlog = models.BooleanField(default=False, help_text="Raised by an import.")
    priority = models.IntegerField()
    revision = models.PositiveIntegerField(default=0, help_text="Rises whenever the flag changes.")
    opened_at = models.DateTimeField(default=timezone.now)
    claimed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        blank=True,
        db_index=False,
        related_name="+",
    )
    deferred_until = models.DateField(null=True, blank=True)

    objects = FlagQuerySet.as_manager()

    # On those that come from `visible_to`.
    withheld: bool

    class Meta(AboutSubject.Meta):
        constraints = [
            *AboutSubject.Meta.constraints,
            *(
                models.UniqueConstraint(
                    name=f"flag_one_open_for_each_{kind}",
                    fields=[kind.value],
                    condition=Q(status="open"),
                )
                for kind in Kind
            ),
            models.CheckConstraint(name="flag_tier_suits_subject", condition=TIER_SUITS_SUBJECT),
            one_of("status", Status.values, blank=False),
            one_of("score_tier", TIERS),
        ]
        indexes = [
            *AboutSubject.Meta.indexes,
            # What follows `id` is all that counting the queues reads.
            models.Index(
                name="flag_queue",
                fields=[
                    *["status", "tier", "-priority", "id"],
                    *["opened_at", "deferred_until", "practitioner", "episode"],
                ],
            ),
            models.Index(name="flag_by_priority", fields=["-priority", "id"]),
        ]

    def __str__(self) -> str:
        return f"Flag {self.pk}"

    def get_absolute_url(self) -> str:
        return address_of("flag", self.pk)

    @property
    def hold_note(self) -> str:
        return WITHHELD if self.withheld and self.held_because else self.held_because

    @property
    def rests_on(self) -> str:
        """A label, where sex, age or country of training alone makes the tier."""
        # Age is a plain clinical fact about a patient.
        return "" if self.withheld or self.episode_id else self.version.rests_on(self.pattern)

    @property
    def opened_on(self) -> date:
        return timezone.localdate(self.opened_at)

    @property
    def is_open(self) -> bool:
        return self.status == Status.OPEN

    @property
    def is_deferred(self) -> bool:
        return self.deferred_until is not None and self.deferred_until > timezone.localdate()


class Ground(models.Model):
    """A complaint that is in a flag's evidence, or once was."""

    flag = models.ForeignKey(Flag, models.PROTECT, db_index=False, related_name="+")
    complaint = models.ForeignKey(Complaint, models.PROTECT, db_index=False, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(name="ground_once", fields=["complaint", "flag"])]
        indexes = [models.Index(name="ground_by_flag", fields=["flag"])]

    def __str__(self) -> str:
        return f"Ground of flag {self.flag_id}"


class Decision(Evidence):
    """What a person decided, with the evidence exactly as it was before them."""

    flag = models.ForeignKey(Flag, models.PROTECT, related_name="decisions")
    outcome = models.CharField(max_length=20, choices=Outcome)
    queue = models.CharField(max_length=20, choices=TIERS, help_text="Where the flag was.")
    tier = models.CharField(
        max_length=20, choices=TIERS, blank=True, help_text="The intervention that it calls for."
    )
    until = models.DateField(null=True, blank=True, help_text="The end of a deferral.")
    reason = models.TextField(validators=[MaxLengthValidator(MAX_REASON_LENGTH)])
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    decided_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(name="decision_by_time", fields=["decided_at"])]
        constraints = [one_of("outcome", Outcome.values, blank=False), not_blank("reason")]

    def __str__(self) -> str:
        return f"Decision on {self.flag}"

    @property
    def digest(self) -> str:
        """Its audit event holds this, which ties the one to the other."""
        flag = self.flag
        parts = [
            *(flag.pk, flag.practitioner_id, flag.episode_id, self.queue),
            *(self.pk, self.outcome, self.reason, self.decided_by_id, self.decided_at.timestamp()),
            *(getattr(self, name) for name in EVIDENCE_FIELDS),
            *(str(term) for term in [self.tier, self.until] if term),
        ]
        return rows_digest([json.dumps(parts).encode()])

    @property
    def in_words(self) -> str:
        if self.until:
            return f"Deferred to {date_format(self.until)}"
        if self.tier and self.tier != self.queue:
            return f"{self.outcome.title()} from {TIERS[self.queue]} to {TIERS[self.tier]}"
        return f"{TIERS[self.queue]} {self.outcome}"

    @property
    def shown_reason(self) -> str:
        return WITHHELD if self.flag.withheld else self.reason
