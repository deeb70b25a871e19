"""Flags and holds follow in the same transaction as the scores that call for them."""

from typing import Any

from django.dispatch import receiver

from interventions.raising import update_flags
from interventions.services.corrections import follow_rescore
from scoring.calculation import Calculation
from scoring.engine.calendar import Integers
from scoring.models import Cause
from scoring.signals import rescored


@receiver(rescored)
def scores_stored(calculation: Calculation, pattern_ids: Integers, cause: Cause, **_: Any) -> None:
    update_flags(calculation, pattern_ids, cause)
    follow_rescore(calculation, cause)
