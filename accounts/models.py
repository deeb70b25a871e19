from functools import cached_property
from typing import Any, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower

from accounts.calendar import WEEKDAYS, Calendar, Unit, validate_region
from accounts.roles import PERMISSIONS, Role
from core.dates import parse_day
from core.fields import ChoiceListField, CodeListField
from core.models import Record, each_one_of, one_of
from core.permissions import Actor, Can

LONGEST_CLOCK = 1_000


class RolesField(ChoiceListField):
    vocabulary = Role.values


class User(AbstractBaseUser):
    username = models.CharField(
        max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    full_name = models.CharField(
        max_length=150, blank=True, help_text="Signs your letters. Blank for your username."
    )
    roles = RolesField()
    email = models.EmailField(blank=True, help_text="For the daily digest. Blank for none.")
    is_active = models.BooleanField(default=True)
    times_access_ended = models.PositiveIntegerField(db_default=0, default=0, editable=False)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            each_one_of("roles", Role.values),
            models.UniqueConstraint(Lower("username"), name="user_name_unique_in_any_case"),
        ]

    def get_session_auth_hash(self) -> str:
        """Django ends a session once this differs from what it was at the sign-in."""
        return f"{super().get_session_auth_hash()}:{self.times_access_ended}"

    def can(self, permission: Can) -> bool:
        return self.is_active and any(permission in PERMISSIONS[role] for role in self.roles)


class WeekdaysField(ChoiceListField):
    vocabulary = WEEKDAYS


class DaysField(CodeListField):
    def clean_code(self, code: str) -> str:
        return parse_day(code).isoformat()


def monday_to_friday() -> list[str]:
    return list(WEEKDAYS)[:5]


def _length(label: str, default: int) -> "models.PositiveSmallIntegerField[Any, int]":
    limits = [MinValueValidator(1), MaxValueValidator(LONGEST_CLOCK)]
    return models.PositiveSmallIntegerField(label, default=default, validators=limits)


def _unit(default: Unit) -> "models.CharField[Any, str]":
    return models.CharField("counted in", max_length=20, choices=Unit, default=default)


class AgencyQuerySet(models.QuerySet["Agency"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.all() if actor.can(Can.USE_FOREWARN) else self.none()


class Agency(Record):
    """The agency's settings. There is one row, which `init` makes."""

    name = models.CharField(max_length=200, blank=True, help_text="As it appears on letters.")
    address = models.TextField(blank=True, validators=[MaxLengthValidator(500)])

    working_week = WeekdaysField(default=monday_to_friday)
    holiday_region = models.CharField(
        "public holidays of",
        max_length=40,
        blank=True,
        validators=[validate_region],
        help_text="A country's ISO code, and perhaps a state's: NZ, AU-VIC, CA-ON, GB-SCT.",
    )
    closed_on = DaysField(
        "other days off", default=list, blank=True, help_text="Dates as YYYY-MM-DD."
    )

    acknowledge_within = _length("acknowledge within", 3)
    acknowledge_unit = _unit(Unit.WORKING_DAYS)
    assess_within = _length("assess within", 60)
    assess_unit = _unit(Unit.DAYS)
    close_within = _length("close within", 6)
    close_unit = _unit(Unit.MONTHS)
    pauses_allowed = models.BooleanField("staff may pause a case's clocks", default=True)
    longest_extension = models.PositiveSmallIntegerField(
        default=60,
        validators=[MaxValueValidator(LONGEST_CLOCK)],
        help_text="In working days, for each clock of a case. With 0, none can be extended.",
    )

    objects = AgencyQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(name="agency_only_one", condition=models.Q(pk=1)),
            each_one_of("working_week", WEEKDAYS),
            *(
                one_of(f"{c}_unit", Unit.values, blank=False)
                for c in ["acknowledge", "assess", "close"]
            ),
        ]

    def __str__(self) -> str:
        return self.name or "The agency"

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.working_week, self.holiday_region, self.closed_on)
