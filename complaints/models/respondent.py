from collections.abc import Collection
from datetime import date
from typing import Any, Self

from django.db import models
from django.db.models import Q

from complaints import vocabulary
from complaints.models.complaint import Complaint
from core.fields import ChoiceListField
from core.models import Record, each_one_of, not_before, one_of
from core.permissions import Actor, Can
from core.validators import validate_past_date
from practitioners.models import Practitioner
from practitioners.models.practitioner import PERSON

MAX_RESPONDENTS = 100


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

    def about(self, ids: Collection[int]) -> Self:
        """Those that count for these practitioners, who take over the records merged into them."""
        records = Practitioner.objects.records_of(ids).values("pk")
        return self.filter(practitioner__in=records).with_person().filter(person__among=ids)

    def with_person(self) -> Self:
        """`person` is the id of the record that is scored."""
        return self.annotate(person=PERSON)

    def practitioner_ids(self) -> models.QuerySet[Any]:
        """For a subquery, where a null would make "not in" match nothing."""
        return self.exclude(practitioner=None).with_person().values("person")

    def grave(self) -> Self:
        """Urgent whatever the screen says: PRONE-Pharm, for one, gives this issue no points."""
        return self.counted().filter(issues__contains=vocabulary.GRAVE_ISSUE)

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

    file_columns = ("issues", "excluded", "outcome", "notified")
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
    def described(self) -> str:
        if self.practitioner is None:
            return "the unidentified practitioner"
        return f"{self.practitioner.name} ({self})" if self.practitioner.name else str(self)

    @property
    def scored_id(self) -> int | None:
        return self.practitioner.scored_id if self.practitioner else None

    @property
    def received(self) -> date:
        return self.complaint.received

    @property
    def issue_labels(self) -> list[str]:
        return [vocabulary.ISSUES[issue] for issue in self.issues]


def with_practitioners() -> "models.Prefetch[Any]":
    """Fetches complaints' respondents and their practitioners in one query."""
    return models.Prefetch("respondents", Respondent.objects.select_related("practitioner"))
