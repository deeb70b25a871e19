"""The agency's calendar: which days are working days, and how long each clock runs."""

from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from importlib import import_module
from types import ModuleType
from typing import Literal, cast

import numpy as np
from dateutil.relativedelta import relativedelta
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from core.validators import not_one_of, quoted

WEEKDAYS = {
    "mon": "Monday",
    "tue": "Tuesday",
    "wed": "Wednesday",
    "thu": "Thursday",
    "fri": "Friday",
    "sat": "Saturday",
    "sun": "Sunday",
}
FIRST_YEAR, YEARS_AHEAD = 1990, 15


class Unit(models.TextChoices):
    WORKING_DAYS = "working_days", "working days"
    DAYS = "days", "days"
    MONTHS = "months", "months"


class Calendar:
    def __init__(self, weekdays: Iterable[str], region: str, closed_on: Iterable[str]) -> None:
        self._days = _working_days(tuple(weekdays), region, tuple(closed_on))

    def after(self, start: date, length: int, unit: str = Unit.WORKING_DAYS) -> date:
        """The day itself is not counted, and an end on a day off moves to the next working day."""
        if unit == Unit.WORKING_DAYS and length:
            return self._offset(start, length, roll="backward")
        step = relativedelta(months=length) if unit == Unit.MONTHS else relativedelta(days=length)
        return self._offset(start + step, 0, roll="forward")

    def working_days_between(self, start: date, end: date) -> int:
        """From `start` up to the day before `end`."""
        return int(np.busday_count(start, end, busdaycal=self._days))

    def _offset(self, start: date, days: int, roll: Literal["forward", "backward"]) -> date:
        return cast("date", np.busday_offset(start, days, roll=roll, busdaycal=self._days).item())


@lru_cache(maxsize=4)
def _working_days(
    weekdays: tuple[str, ...], region: str, closed_on: tuple[str, ...]
) -> np.busdaycalendar:
    days_off = [date.fromisoformat(day) for day in closed_on]
    if region:
        country, _, part = region.partition("-")
        years = range(FIRST_YEAR, timezone.localdate().year + YEARS_AHEAD)
        days_off.extend(_holidays().country_holidays(country, subdiv=part or None, years=years))
    return np.busdaycalendar([day in weekdays for day in WEEKDAYS], days_off)


def _holidays() -> ModuleType:
    return import_module("holidays")  # slow to load, and most commands never need it


def validate_region(region: str) -> None:
    country, _, part = region.partition("-")
    parts = _holidays().list_supported_countries(include_aliases=False).get(country)
    if parts is None:
        raise ValidationError(f"{quoted(country)} is not a country's two-letter code, such as AU.")
    if part and part not in parts:
        raise ValidationError(not_one_of(part, parts))
