"""What follows from a decision, and each step of it."""

from typing import Any, Self

from django.conf import settings
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.db.models.expressions import RawSQL
from django.urls import reverse
from django.utils import timezone

from complaints.models.complaint import MAX_TEXT_LENGTH
from core.models import one_of
from core.permissions import Actor
from core.subqueries import compiled
from core.uploads import stored_name
from correspondence.sheet import MAX_BODY_LENGTH, MAX_SUBJECT_LENGTH
from interventions.models.flags import TIER_SUITS_SUBJECT, Decision, Ground
from interventions.models.sight import in_sight
from interventions.vocabulary import ENDED, MAX_NAME_LENGTH, RESULTS, SERVICES, State
from scoring.engine.card import Kind
from scoring.engine.tiers import TIERS
from scoring.models import AboutSubject


@compiled
def _resting_on(complaint_ids: RawSQL) -> models.QuerySet[Any]:
    flags = Ground.objects.filter(complaint__in=complaint_ids).values("flag")
    links: models.QuerySet[Any] = Intervention.decisions.through.objects.filter(
        decision__flag__in=flags
    )
    return links.values("intervention")


class InterventionQuerySet(models.QuerySet["Intervention"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first. Only its own evidence hides it, so a later secret case leaves no sign."""
        return in_sight(self.order_by("-id"), actor, _resting_on)

    def readable_by(self, actor: Actor) -> Self:
        """With all their words."""
        return self.visible_to(actor).filter(Q(withheld=False))

    def overdue(self) -> Self:
        return self.live().filter(due__lt=timezone.localdate())

    def ever_of_effect(self) -> Self:
        """All but those that were cancelled before anything was sent, or may have been."""
        tried = Q(letters__sent_on__isnull=False) | Q(letters__email__gt="")
        sent = Intervention.objects.filter(tried, pk=OuterRef("pk"))
        return self.filter(~Q(state=State.CANCELLED) | Exists(sent))

    def live(self) -> Self:
        return self.filter(ended_at=None)

    def with_subjects(self) -> Self:
        return self.select_related("practitioner", "episode", "owner")


def _staff(**options: Any) -> "models.ForeignKey[Any, Any]":
    return models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", **options)


class Intervention(AboutSubject):
    """A review, letter, course, referral or follow-up. `moves.py` has the table of its steps."""

    tier = models.CharField(max_length=20, choices=TIERS, help_text="Which kind it is.")
    state = models.CharField(max_length=20, choices=State)
    # The one that started it, and any that joined it while it was live.
    decisions = models.ManyToManyField(Decision, related_name="interventions")
    started_by = _staff()
    started_at = models.DateTimeField(default=timezone.now)
    owner = _staff(null=True, blank=True)
    due = models.DateField(null=True, blank=True)
    chased_on = models.DateField(null=True, blank=True, help_text="When staff last had a notice.")
    ended_at = models.DateTimeField(null=True, blank=True)
    result = models.CharField(max_length=20, choices=RESULTS, blank=True)

    topic = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    service = models.CharField(max_length=20, choices=SERVICES, blank=True)
    regulator = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    approved_by = _staff(null=True, blank=True)
    draft_subject = models.CharField(max_length=MAX_SUBJECT_LENGTH, blank=True)
    draft_body = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_BODY_LENGTH)])

    # As `tracing.py` last found them: its complaints that count, and how much of its tier holds.
    basis = models.JSONField(default=dict, blank=True)
    score_tier = models.CharField(max_length=20, choices=TIERS, blank=True)

    objects = InterventionQuerySet.as_manager()

    # On those that come from `visible_to`.
    withheld: bool

    class Meta(AboutSubject.Meta):
        constraints = [
            *AboutSubject.Meta.constraints,
            *(
                models.UniqueConstraint(
                    name=f"intervention_one_live_for_each_{kind}",
                    fields=[kind.value, "tier"],
                    condition=Q(ended_at=None),
                )
                for kind in Kind
            ),
            models.CheckConstraint(
                name="intervention_tier_suits_subject", condition=TIER_SUITS_SUBJECT
            ),
            one_of("state", State.values, blank=False),
            models.CheckConstraint(
                name="intervention_dated_once_ended",
                condition=Q(state__in=ENDED, ended_at__isnull=False)
                | (~Q(state__in=ENDED) & Q(ended_at=None)),
            ),
            models.CheckConstraint(
                name="intervention_approved_by_another",
                condition=~Q(approved_by=models.F("started_by")),
            ),
        ]
        indexes = [
            *(
                models.Index(
                    name=f"intervention_of_{kind}",
                    fields=[kind.value, "id"],
                    condition=Q((f"{kind}__isnull", False)),
                )
                for kind in Kind
            ),
            models.Index(name="intervention_live", fields=["id"], condition=Q(ended_at=None)),
        ]

    def __str__(self) -> str:
        return f"{self.get_tier_display()} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("intervention", args=[self.pk])

    @property
    def is_live(self) -> bool:
        return self.ended_at is None

    @property
    def stage(self) -> str:
        return self.get_result_display() or self.get_state_display()

    @property
    def shown_topic(self) -> str:
        """It is proposed from the complaints, so it might describe a hidden one."""
        return "" if self.withheld else self.topic

    @property
    def revision(self) -> int:
        """Whatever happens to it adds a step."""
        return self.steps.count()

    @property
    def overdue(self) -> bool:
        return self.is_live and self.due is not None and self.due < timezone.localdate()

    @property
    def complaint_ids(self) -> list[int]:
        return [int(pk) for pk in self.basis]

    @property
    def unasked(self) -> set[int]:
        """Its complaints that were not in the last letter to have gone."""
        sent = self.letters.exclude(sent_on=None).order_by("id").values_list("basis", flat=True)
        return {int(pk) for pk in self.basis.keys() - (sent.last() or {}).keys()}


class StepQuerySet(models.QuerySet["Step"]):
    def visible_to(self, actor: Actor) -> Self:
        readable = Intervention.objects.readable_by(actor)
        return self.filter(intervention__in=readable.values("pk")).order_by("-id")


class Step(models.Model):
    """One line of an intervention's timeline."""

    intervention = models.ForeignKey(Intervention, models.PROTECT, related_name="steps")
    action = models.CharField(max_length=30)
    title = models.CharField(max_length=500)
    text = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_TEXT_LENGTH)])
    author = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)
    file = models.FileField(upload_to=stored_name, blank=True)
    file_name = models.CharField(max_length=255, blank=True)

    objects = StepQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title
