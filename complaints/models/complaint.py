from datetime import date
from typing import Any, Self

from django.conf import settings
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Q
from django.db.models.expressions import RawSQL
from django.db.models.functions import Lower
from django.utils import timezone

from accounts.roles import Role
from complaints import vocabulary
from complaints.statuses import STAGES, Status
from core.addresses import address_of
from core.fields import ChoiceListField, KeyField
from core.models import Record, Rule, in_order, not_before, not_blank, one_of
from core.permissions import Actor, Can
from core.subqueries import compiled
from core.validators import validate_identifier, validate_past_date
from practitioners.models import Practitioner

MAX_TEXT_LENGTH = 20_000
NO_DEADLINE = date.max
COMPLAINANT_DETAILS = tuple(f"complainant_{n}" for n in ["name", "email", "phone", "address"])


def _anonymous_yet_named(kind: str, *details: str) -> str | None:
    if kind == vocabulary.ANONYMOUS and any(details):
        return "An anonymous complainant has no name or contact details. Mark them confidential."
    return None


@compiled
def _hidden(
    username: str, conflicts: RawSQL, *, sees_every_case: bool, supervises: bool
) -> models.QuerySet[Any]:
    in_conflict = Complaint.objects.filter(respondents__practitioner__in=conflicts).values("pk")
    if sees_every_case:
        return in_conflict
    named = Complaint.named_staff.through.objects.values("complaint")
    restricted = Complaint.objects.filter(restricted=True)
    restricted = restricted.exclude(pk__in=named.filter(user__username=username))
    if supervises:
        # A case whose own supervisors have all left goes back to the others.
        supervisors = named.filter(user__is_active=True, user__roles__contains=Role.SUPERVISOR)
        restricted = restricted.filter(pk__in=supervisors)
    return in_conflict.union(restricted.values("pk"), all=True)


class ComplaintQuerySet(models.QuerySet["Complaint"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first."""
        complaints = self.order_by("-received", "-id")
        if not actor.can(Can.VIEW_COMPLAINTS):
            return complaints.none()
        return complaints.exclude(pk__in=Complaint.objects.hidden_from(actor))

    def hidden_from(self, actor: Actor) -> RawSQL:
        """The ids that every list, search, score and flag leaves out. This is the one rule.

        A restricted case is for its named staff and for auditors, and for every supervisor
        until someone is named. No case is for someone in conflict with one of its practitioners.
        """
        return _hidden(
            actor.username,
            Practitioner.objects.in_conflict_with(actor),
            sees_every_case=actor.can(Can.VIEW_EVERY_CASE),
            supervises=actor.can(Can.SUPERVISE_COMPLAINTS),
        )

    def open(self) -> Self:
        return self.filter(closed=None)


class ConcernsField(ChoiceListField):
    vocabulary = vocabulary.CONCERNS


def _text(label: str, length: int, **options: Any) -> "models.CharField[Any, str]":
    return models.CharField(label, max_length=length, blank=True, default="", **options)


def _day(label: str | None = None) -> "models.DateField[Any, date | None]":
    return models.DateField(label, null=True, blank=True, validators=[validate_past_date])


class Complaint(Record):
    """A case. Its practitioners are its respondents, and its timeline is its entries."""

    reference = KeyField(max_length=64, unique=True, validators=[validate_identifier])
    received = models.DateField("date received", validators=[validate_past_date])
    closed = _day()
    summary = models.TextField(
        "what happened", blank=True, validators=[MaxLengthValidator(MAX_TEXT_LENGTH)]
    )
    restricted = models.BooleanField(default=False)
    named_staff = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    channel = _text("how it came", 20, choices=vocabulary.CHANNELS)

    complainant_kind = _text("the complainant is", 20, choices=vocabulary.COMPLAINANT_KINDS)
    complainant_name = _text("complainant's name", 200)
    complainant_email = models.EmailField("complainant's email", blank=True, default="")
    complainant_phone = _text("complainant's phone", 50)
    complainant_address = _text("complainant's address", 500)
    confidential = models.BooleanField(
        "keep the complainant's name from the practitioner", default=False
    )
    patient_name = _text("patient's name", 200)
    patient_born = _day("patient's date of birth")

    concerns = ConcernsField(
        null=True, blank=True, help_text="The urgency screen's answers. Null until it is answered."
    )
    urgent = models.BooleanField(default=False)
    # Where the work stands while the case is open. A date in `closed` overrides it.
    stage = models.CharField(max_length=20, choices=STAGES, default=Status.RECEIVED.value)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    acknowledged = _day()
    assessed = _day()
    reopened = _day()
    # The soonest running clock's end, kept for sorting. `clocks.py` works it out from the dates.
    due = models.DateField(default=NO_DEADLINE)
    linked = models.ManyToManyField("self", blank=True)
    # Its draft and a digest of what was typed, so that sending that again lodges nothing.
    submission = KeyField(max_length=64, blank=True, default="", db_index=True)

    objects = ComplaintQuerySet.as_manager()

    file_columns = ("reference", "received", "closed", "summary", "restricted")
    rules = (
        not_before("closed", "received", "the complaint was received"),
        Rule(("complainant_kind", *COMPLAINANT_DETAILS), _anonymous_yet_named),
    )

    class Meta:
        constraints = [
            not_blank("reference"),
            models.UniqueConstraint(
                name="complaint_sent_once", fields=["submission"], condition=~Q(submission="")
            ),
            in_order("received", "closed"),
            one_of("stage", STAGES, blank=False),
            one_of("channel", vocabulary.CHANNELS),
            one_of("complainant_kind", vocabulary.COMPLAINANT_KINDS),
        ]
        indexes = [
            models.Index(name="complaint_by_date", fields=["received", "id"]),
            models.Index(name="complaint_restricted", fields=["id"], condition=Q(restricted=True)),
            models.Index(
                name="complaint_open",
                fields=["-urgent", "due", "id", "assignee", "closed"],
                condition=Q(closed=None),
            ),
            models.Index(Lower("patient_name"), name="complaint_by_patient"),
        ]

    def __str__(self) -> str:
        return self.reference

    def get_absolute_url(self) -> str:
        return address_of("complaint", self.pk)

    @property
    def status(self) -> Status:
        return Status.CLOSED if self.closed else Status(self.stage)

    @property
    def deadline(self) -> date | None:
        return None if self.due == NO_DEADLINE else self.due

    @property
    def overdue(self) -> bool:
        return self.due < timezone.localdate()

    @property
    def has_complainant(self) -> bool:
        """Whether there is anyone to write to."""
        return any(getattr(self, name) for name in COMPLAINANT_DETAILS)

    @property
    def awaits_screen(self) -> bool:
        return self.concerns is None and not self.closed

    @property
    def concern_labels(self) -> list[str]:
        return [vocabulary.CONCERNS[concern] for concern in self.concerns or ()]

    @property
    def practitioner_ids(self) -> list[int]:
        """Of the records that are scored, so through any merge."""
        return [each.scored_id for each in self.respondents.all() if each.scored_id]
