import re
from datetime import date

from django.core.exceptions import ValidationError

from core.validators import quoted


def parse_day(text: str) -> date:
    """Only year-month-day is read, so that 01/02/2024 is never guessed at."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", text, re.ASCII):
        raise ValidationError(f"{quoted(text)} is not a date written as YYYY-MM-DD.")
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ValidationError(f"{quoted(text)} is not a day in the calendar.") from None
