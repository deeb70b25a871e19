import re
from datetime import date
from typing import Any, Self

from django.conf import settings
from django.core.validators import MaxLengthValidator, MaxValueValidator
from django.db import models
from django.db.models import BigIntegerField, Exists, F, OuterRef, Q
from django.db.models.functions import Coalesce, Length
from django.db.models.lookups import In
from django.urls import reverse
from django.utils import timezone

from core.dates import parse_day
from core.fields import KeyField, starts_with
from core.models import Record, Rule, between, in_order, not_before, not_blank, one_of
from core.permissions import Actor, Can
from core.validators import (
    validate_identifier,
    validate_modern_date,
    validate_past_date,
    validate_quantity,
)
from practitioners import names, vocabulary

HOURS_IN_A_WEEK = 168


def validate_birth(birth: str) -> None:
    validate_past_date(parse_day(vocabulary.birthday(birth) if birth.isdigit() else birth))


def _registered_before_birth(registered_from: date | None, birth: str) -> str | None:
    # As text, a year alone sorts before every day in it.
    if registered_from and birth and str(registered_from) < birth:
        return f"{registered_from} is before the practitioner's birth ({birth})."
    return None


class PractitionerQuerySet(models.QuerySet["Practitioner"]):
    def visible_to(self, actor: Actor) -> Self:
        practitioners = self.order_by("registration_number")
        if not actor.can(Can.VIEW_REGISTER):
            return practitioners.none()
        return practitioners.exclude(pk__in=Practitioner.objects.in_conflict_with(actor))

    def in_conflict_with(self, actor: Actor) -> models.QuerySet[Any]:
        """The ids of every record of the people with whom the actor has declared a conflict."""
        declared = DeclaredConflict.objects.filter(user__username=actor.username).values(
            person=Coalesce(
                "practitioner__merged_into", "practitioner", output_field=BigIntegerField()
            )
        )
        return declared.union(self.filter(merged_into__in=declared).values("pk"), all=True)

    def search(self, query: str) -> Self:
        """By the start of a registration number, or the starts of a name's words in any order."""
        query = query.strip()
        for number in dict.fromkeys([query, query.upper()]):
            numbered = self.filter(starts_with("registration_number", number))
            is_number = Q() if re.search(r"\d", number) else Q(registration_number=number)
            if not query or numbered.filter(is_number).exists():
                return numbered.order_by("registration_number")
        return self._named(names.search_terms(query))

    def _named(self, terms: list[str]) -> Self:
        if not terms:
            return self.none()
        # The longest term is likely the rarest, so it picks the stretch of the index to read.
        first, *others = sorted(terms, key=len, reverse=True)
        rest = [Q(name_key__contains=f" {term}") for term in others]
        matches = self.annotate(
            name_key=F("name_keys__key"), owner=F("name_keys__practitioner_id")
        ).filter(starts_with("name_key", first), *rest)
        # "Sam Smith" has two keys under "s", and is listed by the earlier alone.
        listed_earlier = NameKey.objects.filter(
            *(Q(key__contains=f" {term}") for term in others),
            practitioner=OuterRef("pk"),
            key__startswith=first,
            key__lt=OuterRef("name_key"),
        )
        return matches.exclude(Exists(listed_earlier)).order_by("name_key", "owner")


class Practitioner(Record):
    registration_number = KeyField(max_length=64, unique=True, validators=[validate_identifier])
    name = models.CharField(max_length=200, blank=True)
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
        ]

    def __str__(self) -> str:
        return self.name or self.registration_number

    def get_absolute_url(self) -> str:
        return reverse("practitioner", args=[self.pk])

    @property
    def scored_id(self) -> int:
        return self.merged_into_id or self.pk

    @property
    def occupation(self) -> str:
        return ", ".join(
            filter(None, [self.get_profession_display(), self.get_specialty_display()])
        )

    @property
    def born(self) -> date | str:
        """The day of birth, or the year where that is all that is known."""
        return parse_day(self.birth_date) if "-" in self.birth_date else self.birth_date


class DeclaredConflict(models.Model):
    """A member of staff who has stepped back from a practitioner, and so cannot see them."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="conflicts")
    practitioner = models.ForeignKey(Practitioner, models.PROTECT, related_name="conflicts")
    reason = models.TextField(validators=[MaxLengthValidator(2_000)])
    declared_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="conflict_once", fields=["user", "practitioner"])
        ]

    def __str__(self) -> str:
        return f"Conflict {self.pk}"


class NameKey(models.Model):
    """The search index: a row for each word of a name. See `names.keys`."""

    practitioner = models.ForeignKey(Practitioner, models.CASCADE, related_name="name_keys")
    key = KeyField(max_length=names.MAX_KEY_LENGTH)

    class Meta:
        indexes = [models.Index(name="name_key_by_key", fields=["key", "practitioner"])]

    def __str__(self) -> str:
        return self.key
