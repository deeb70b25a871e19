from collections.abc import Collection
from datetime import date
from typing import Any, Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MaxValueValidator
from django.db import models
from django.db.models import BigIntegerField, F, OuterRef, Q, Subquery
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce, Length
from django.db.models.lookups import In
from django.utils import timezone

from core.addresses import address_of
from core.dates import day, parse_day
from core.fields import SEPARATOR, CodeListField, KeyField
from core.models import Record, Rule, between, in_order, not_before, not_blank, one_of
from core.permissions import Actor, Can
from core.subqueries import compiled
from core.validators import (
    validate_identifier,
    validate_modern_date,
    validate_past_date,
    validate_quantity,
)
from practitioners import names, vocabulary
from practitioners.models import search

HOURS_IN_A_WEEK = 168
MAX_REASON_LENGTH = 2_000
# For a row that names a practitioner: the id of their kept record.
PERSON = Coalesce("practitioner__merged_into", "practitioner", output_field=BigIntegerField())


def validate_birth(birth: str) -> None:
    validate_past_date(parse_day(vocabulary.birthday(birth) if birth.isdigit() else birth))


def _registered_before_birth(registered_from: date | None, birth: str) -> str | None:
    # As text, a year alone sorts before every day in it.
    if registered_from and birth and str(registered_from) < birth:
        return f"{registered_from} is before the practitioner's birth ({birth})."
    return None


@compiled
def _people_in_conflict(username: str) -> models.QuerySet[Any]:
    """The ids of their kept records."""
    # Not a join: on stale statistics for so small a table, PostgreSQL reads the whole register.
    kept = Practitioner.objects.filter(pk=OuterRef("practitioner")).values("merged_into")
    return DeclaredConflict.objects.filter(user__username=username).values(
        person=Coalesce(Subquery(kept), "practitioner", output_field=BigIntegerField())
    )


@compiled
def _records_of(people: RawSQL) -> models.QuerySet[Any]:
    kept, duplicates = (
        Practitioner.objects.filter((f"{by}__in", people)) for by in ["pk", "merged_into"]
    )
    return kept.values("pk").union(duplicates.values("pk"), all=True)


class PractitionerQuerySet(models.QuerySet["Practitioner"]):
    def visible_to(self, actor: Actor) -> Self:
        practitioners = self.order_by("registration_number")
        if not actor.can(Can.VIEW_REGISTER):
            return practitioners.none()
        person = Coalesce("merged_into", "pk", output_field=BigIntegerField())
        return practitioners.exclude(In(person, _people_in_conflict(actor.username)))

    def in_conflict_with(self, actor: Actor) -> RawSQL:
        """The ids of every record of the people with whom the actor has declared a conflict."""
        return _records_of(_people_in_conflict(actor.username))

    def records_of(self, people: Collection[int]) -> Self:
        """The kept records with these ids, and their duplicates."""
        return self.filter(Q(pk__among=people) | Q(merged_into__among=people))

    def search(self, query: str) -> Self:
        """Kept records by number or name, the best matches first."""
        return search.find(self, query.strip())

    def namesakes(self, name: str, birth: str) -> Self:
        """Those whom a new entry may repeat: a like name, and no other year of birth."""
        born = Q(birth_date="") | Q(birth_date__startswith=birth[:4])
        return self.filter(born).search(name) if name else self.none()


class FormerNamesField(CodeListField):
    max_codes = 50

    def clean_code(self, code: str) -> str:
        if len(code) > names.MAX_LENGTH or SEPARATOR in code:
            raise ValidationError(
                f"A name has at most {names.MAX_LENGTH} characters, and no semicolon."
            )
        return code


class Practitioner(Record):
    registration_number = KeyField(max_length=64, unique=True, validators=[validate_identifier])
    name = models.CharField(max_length=names.MAX_LENGTH, blank=True)
    former_names = FormerNamesField(blank=True, default=list)
    profession = models.CharField(max_length=30, choices=vocabulary.PROFESSIONS)
    specialty = models.CharField(max_length=30, choices=vocabulary.SPECIALTIES, blank=True)
    sex = models.CharField(max_length=10, choices=vocabulary.SEXES, blank=True)
    # Text, because many registers release only the year.
    birth_date = models.CharField(
        max_length=10, blank=True, validators=[validate_birth], help_text="A date, or a year."
    )
    location = models.CharField(max_length=20, choices=vocabulary.LOCATIONS, blank=True)
    training = models.CharField(max_length=20, choices=vocabulary.TRAINING, blank=True)
    registered_from = models.DateField(null=True, blank=True, validators=[validate_modern_date])
    registered_to = models.DateField(null=True, blank=True, validators=[validate_modern_date])
    clinical_hours = models.FloatField(
        null=True,
        blank=True,
        validators=[validate_quantity, MaxValueValidator(HOURS_IN_A_WEEK)],
        help_text="In a week.",
    )
    email = models.EmailField(blank=True)
    address = models.CharField(max_length=500, blank=True)
    # A merge is only this pointer, so it can be undone. What it points to is never itself merged.
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, db_index=False, related_name="duplicates"
    )

    objects = PractitionerQuerySet.as_manager()

    file_columns = (
        "registration_number",
        "name",
        "profession",
        "specialty",
        "sex",
        "birth_date",
        "location",
        "training",
        "registered_from",
        "registered_to",
        "clinical_hours",
        "email",
        "address",
    )
    rules = (
        not_before("registered_to", "registered_from", "the start of registration"),
        Rule(("registered_from", "birth_date"), _registered_before_birth),
    )

    class Meta:
        indexes = [
            models.Index(
                name="practitioner_merged",
                fields=["merged_into"],
                condition=Q(merged_into__isnull=False),
            )
        ]
        constraints = [
            not_blank("registration_number"),
            one_of("profession", vocabulary.PROFESSIONS, blank=False),
            one_of("specialty", vocabulary.SPECIALTIES),
            one_of("sex", vocabulary.SEXES),
            one_of("location", vocabulary.LOCATIONS),
            one_of("training", vocabulary.TRAINING),
            in_order("registered_from", "registered_to"),
            between("clinical_hours", 0, HOURS_IN_A_WEEK),
            models.CheckConstraint(
                name="practitioner_birth_date_shaped",
                condition=Q(birth_date="")
                | Q(In(Length("birth_date"), [4, 10]), birth_date__range=("1900", "9999")),
            ),
            models.CheckConstraint(
                name="practitioner_not_own_duplicate", condition=~Q(merged_into=F("id"))
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.registration_number

    def get_absolute_url(self) -> str:
        return address_of("practitioner", self.pk)

    @property
    def scored_id(self) -> int:
        """The id of the record that stands for this person."""
        return self.merged_into_id or self.pk

    @property
    def occupation(self) -> str:
        # Not `get_profession_display`, which lists all the choices anew for each row of a list.
        profession = vocabulary.PROFESSIONS[self.profession]
        specialty = vocabulary.SPECIALTIES.get(self.specialty)
        return f"{profession}, {specialty}" if specialty else profession

    @property
    def location_label(self) -> str:
        return vocabulary.LOCATIONS.get(self.location, "")

    @property
    def registration_in_words(self) -> str:
        start, end = self.registered_from, self.registered_to
        if start:
            return f"{day(start)} to {day(end)}" if end else f"From {day(start)}"
        return f"Until {day(end)}" if end else "No dates recorded"

    @property
    def born(self) -> date | str:
        """The day of birth, or the year where that is all that is known."""
        return parse_day(self.birth_date) if "-" in self.birth_date else self.birth_date


class DeclaredConflictQuerySet(models.QuerySet["DeclaredConflict"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first: one's own, and for supervisors and auditors those of other staff."""
        conflicts = self.select_related("user").prefetch_related("practitioner").order_by("-id")
        seen = Q(user__username=actor.username)
        if actor.can(Can.SUPERVISE_COMPLAINTS) or actor.can(Can.VIEW_AUDIT):
            seen |= ~Q(practitioner__in=Practitioner.objects.in_conflict_with(actor))
        return conflicts.filter(seen)

    def about(self, practitioner: Practitioner) -> Self:
        """On any record of the same person."""
        return self.filter(
            practitioner__in=Practitioner.objects.records_of([practitioner.scored_id])
        )


class DeclaredConflict(models.Model):
    """A member of staff who has stepped back from a practitioner, and so cannot see them."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="conflicts")
    practitioner = models.ForeignKey(Practitioner, models.PROTECT, related_name="conflicts")
    reason = models.TextField(validators=[MaxLengthValidator(MAX_REASON_LENGTH)])
    declared_at = models.DateTimeField(default=timezone.now)

    objects = DeclaredConflictQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="conflict_once", fields=["user", "practitioner"])
        ]

    def __str__(self) -> str:
        return f"Conflict {self.pk}"
