from datetime import date
from typing import Any, Self

from django.conf import settings
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from accounts.roles import Role
from complaints import vocabulary
from core.fields import ChoiceListField, KeyField
from core.models import Record, each_one_of, in_order, not_before, not_blank, one_of
from core.permissions import Actor, Can
from core.validators import validate_identifier, validate_past_date
from practitioners.models import Practitioner

MAX_SUMMARY_LENGTH = 20_000
MAX_RESPONDENTS = 100


class ComplaintQuerySet(models.QuerySet["Complaint"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first."""
        complaints = self.order_by("-received", "-id")
        if not actor.can(Can.VIEW_COMPLAINTS):
            return complaints.none()
        return complaints.exclude(pk__in=Complaint.objects.hidden_from(actor))

    def hidden_from(self, actor: Actor) -> Self:
        """The one rule for restricted cases, from which every list, score and flag is scoped.

        A restricted case is for its named staff and for auditors, and for every supervisor
        until someone is named.
        """
        if actor.can(Can.VIEW_EVERY_CASE):
            return self.none()
        named = Complaint.named_staff.through.objects.filter(complaint=OuterRef("pk"))
        hidden = self.filter(restricted=True).exclude(
            Exists(named.filter(user__username=actor.username))
        )
        if not actor.can(Can.SUPERVISE_COMPLAINTS):
            return hidden
        # A case whose own supervisors have all left goes back to the others.
        supervisors = named.filter(user__is_active=True, user__roles__contains=Role.SUPERVISOR)
        return hidden.filter(Exists(supervisors))


class Complaint(Record):
    reference = KeyField(max_length=64, unique=True, validators=[validate_identifier])
    received = models.DateField(validators=[validate_past_date])
    closed = models.DateField(null=True, blank=True, validators=[validate_past_date])
    summary = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_SUMMARY_LENGTH)])
    restricted = models.BooleanField(default=False)
    named_staff = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")

    objects = ComplaintQuerySet.as_manager()

    rules = (not_before("closed", "received", "the complaint was received"),)

    class Meta:
        constraints = [not_blank("reference"), in_order("received", "closed")]
        indexes = [
            models.Index(name="complaint_by_date", fields=["received", "id"]),
            models.Index(name="complaint_restricted", fields=["id"], condition=Q(restricted=True)),
        ]

    def __str__(self) -> str:
        return self.reference

    def get_absolute_url(self) -> str:
        return reverse("complaint", args=[self.pk])

    @property
    def practitioner_ids(self) -> list[int]:
        return [each.practitioner_id for each in self.respondents.all() if each.practitioner_id]


class IssuesField(ChoiceListField):
    vocabulary = vocabulary.ISSUES

    def to_python(self, value: Any) -> list[str]:
        return super().to_python(value) or unknown_issues()


def unknown_issues() -> list[str]:
    return [vocabulary.UNKNOWN_ISSUE]


class RespondentQuerySet(models.QuerySet["Respondent"]):
    def visible_to(self, actor: Actor) -> Self:
        if not actor.can(Can.VIEW_COMPLAINTS):
            return self.none()
        return self.exclude(complaint__in=Complaint.objects.hidden_from(actor))

    def hidden_from(self, actor: Actor) -> Self:
        return self.filter(complaint__in=Complaint.objects.hidden_from(actor))

    def practitioner_ids(self) -> models.QuerySet[Any]:
        """For a subquery, where a null would make "not in" match nothing."""
        return self.exclude(practitioner=None).values("practitioner")

    def counted(self) -> Self:
        """Whatever the outcome: the papers count lodgements."""
        return self.filter(excluded="")


class Respondent(Record):
    """One practitioner's part in a complaint."""

    complaint = models.ForeignKey(Complaint, models.PROTECT, related_name="respondents")
    practitioner = models.ForeignKey(
        Practitioner, models.PROTECT, null=True, blank=True, related_name="responses"
    )
    issues = IssuesField(default=unknown_issues, help_text="The primary issue first.")
    excluded = models.CharField(max_length=20, choices=vocabulary.EXCLUSIONS, blank=True)
    outcome = models.CharField(max_length=20, choices=vocabulary.OUTCOMES, blank=True)
    notified = models.DateField(null=True, blank=True, validators=[validate_past_date])

    objects = RespondentQuerySet.as_manager()

    rules = (not_before("notified", "received", "the complaint was received"),)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(name="respondent_once", fields=["complaint", "practitioner"]),
            models.UniqueConstraint(
                name="respondent_unidentified_once",
                fields=["complaint"],
                condition=Q(practitioner=None),
            ),
            each_one_of("issues", vocabulary.ISSUES),
            one_of("excluded", vocabulary.EXCLUSIONS),
            one_of("outcome", vocabulary.OUTCOMES),
        ]

    def __str__(self) -> str:
        return self.practitioner.registration_number if self.practitioner else "unidentified"

    @property
    def received(self) -> date:
        return self.complaint.received

    @property
    def issue_labels(self) -> list[str]:
        return [vocabulary.ISSUES[issue] for issue in self.issues]
