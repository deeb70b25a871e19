import re
from datetime import date
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.utils.formats import date_format

from core.validators import quoted


def parse_day(text: str) -> date:
    """Only year-month-day is read, so that 01/02/2024 is never guessed at."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", text, re.ASCII):
        raise ValidationError(f"{quoted(text)} is not a date written as YYYY-MM-DD.")
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ValidationError(f"{quoted(text)} is not a day in the calendar.") from None


@lru_cache(maxsize=50_000)
def day(value: date | None) -> str:
    """As pages show it, for long lists: Django works the format out anew each time."""
    return date_format(value) if value else ""
