from typing import Any, Self

from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse

from core.fields import KeyField
from core.models import Record, Rule, between, in_order, not_before, not_blank, one_of
from core.permissions import Actor, Can
from core.validators import validate_identifier, validate_past_date, validate_quantity
from episodes import vocabulary
from episodes.fields import DiagnosesField, DrugsField
from practitioners.vocabulary import SEXES

OLDEST_AGE = 125
HIGHEST_PCCL = 6
# Outside these, the value was almost surely measured in the other unit.
PLAUSIBLE_CREATININE = {vocabulary.UMOL_PER_L: (10, 10_000), vocabulary.MG_PER_DL: (0.05, 40)}
MEASUREMENTS = [
    "creatinine_admission",
    "creatinine_discharge",
    "leucocytes_admission",
    "leucocytes_discharge",
    "imaging_cost",
    "laboratory_cost",
    "nursing_hours",
]


def _implausible_creatinine(value: float | None, unit: str) -> str | None:
    if value is None or unit not in PLAUSIBLE_CREATININE:
        return None
    low, high = PLAUSIBLE_CREATININE[unit]
    if low <= value <= high:
        return None
    (other,) = PLAUSIBLE_CREATININE.keys() - {unit}
    return f"{value:g} is implausible in {unit}. If it is in {other}, change the creatinine unit."


def _measurement(label: str, help_text: str = "") -> "models.FloatField[Any, float | None]":
    return models.FloatField(
        label, null=True, blank=True, validators=[validate_quantity], help_text=help_text
    )


class EpisodeQuerySet(models.QuerySet["Episode"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest admissions first."""
        episodes = self.order_by("-admitted", "-id")
        return episodes if actor.can(Can.VIEW_EPISODES) else episodes.none()


class Episode(Record):
    """One inpatient stay."""

    episode_id = KeyField(max_length=64, unique=True, validators=[validate_identifier])
    patient_id = KeyField(max_length=64, db_index=True, validators=[validate_identifier])
    age = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MaxValueValidator(OLDEST_AGE)]
    )
    sex = models.CharField(max_length=10, choices=SEXES, blank=True)
    ward = models.CharField(max_length=100, blank=True)
    admitted = models.DateField(validators=[validate_past_date])
    discharged = models.DateField(null=True, blank=True, validators=[validate_past_date])
    admission_type = models.CharField(max_length=10, choices=vocabulary.ADMISSION_TYPES, blank=True)
    destination = models.CharField(max_length=20, choices=vocabulary.DESTINATIONS, blank=True)
    diagnoses = DiagnosesField(null=True, blank=True, help_text="ICD-10 codes.")
    admission_drugs = DrugsField(
        null=True, blank=True, help_text="ATC codes. Null is missing; an empty list is no drugs."
    )
    creatinine_admission = _measurement("creatinine at admission")
    creatinine_discharge = _measurement("creatinine at discharge")
    creatinine_unit = models.CharField(
        max_length=10, choices=vocabulary.CREATININE_UNITS, default=vocabulary.UMOL_PER_L
    )
    leucocytes_admission = _measurement("leucocytes at admission", "In G/L.")
    leucocytes_discharge = _measurement("leucocytes at discharge", "In G/L.")
    imaging_cost = _measurement("imaging cost")
    laboratory_cost = _measurement("laboratory cost", "Without microbiology.")
    nursing_hours = _measurement("nursing hours")
    pccl = models.PositiveSmallIntegerField(
        "PCCL", null=True, blank=True, validators=[MaxValueValidator(HIGHEST_PCCL)]
    )
    judged_complex = models.BooleanField(null=True, blank=True)

    objects = EpisodeQuerySet.as_manager()

    rules = (
        not_before("discharged", "admitted", "the admission"),
        Rule(("creatinine_admission", "creatinine_unit"), _implausible_creatinine),
        Rule(("creatinine_discharge", "creatinine_unit"), _implausible_creatinine),
    )

    class Meta:
        constraints = [
            not_blank("episode_id"),
            not_blank("patient_id"),
            one_of("sex", SEXES),
            one_of("admission_type", vocabulary.ADMISSION_TYPES),
            one_of("destination", vocabulary.DESTINATIONS),
            one_of("creatinine_unit", vocabulary.CREATININE_UNITS, blank=False),
            in_order("admitted", "discharged"),
            between("age", 0, OLDEST_AGE),
            between("pccl", 0, HIGHEST_PCCL),
            *(between(name, 0) for name in MEASUREMENTS),
        ]
        indexes = [
            models.Index(name="episode_by_admission", fields=["admitted", "id"]),
            models.Index(
                name="episode_by_discharge", fields=["discharged", "ward", "judged_complex"]
            ),
        ]

    def __str__(self) -> str:
        return f"Episode {self.episode_id}"

    def get_absolute_url(self) -> str:
        return reverse("episode", args=[self.pk])
