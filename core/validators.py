import math
from collections.abc import Iterable
from datetime import date
from reprlib import Repr

from django.core.exceptions import ValidationError
from django.utils import timezone

EARLIEST_DATE = date(1900, 1, 1)

# An identifier with one of these endings would have the address of a part of another record.
ROUTE_ENDINGS = ("/scores", "/timeline", "/replies", "/status", "/clocks", "/links", "/identify")

_short = Repr()
_short.maxstring = 60


def quoted(value: object) -> str:
    """A person's value as a message repeats it: short, with control characters spelt out."""
    return _short.repr(value)


def not_one_of(value: object, choices: Iterable[str]) -> str:
    return f"{quoted(value)} is not one of: {', '.join(choices)}."


def validate_identifier(value: str) -> None:
    if value.isalnum():  # as nearly all of a register is
        return
    # A browser or proxy would drop a part such as ".." from the record's address.
    hollow = any(not part.strip(". ") for part in value.split("/"))
    if hollow or value.endswith(ROUTE_ENDINGS) or not value.isprintable():
        raise ValidationError(f"{quoted(value)} cannot be used as an identifier.")


def validate_modern_date(value: date) -> None:
    if value < EARLIEST_DATE:
        raise ValidationError(f"{value} is before {EARLIEST_DATE.year}.")


def validate_past_date(value: date) -> None:
    validate_modern_date(value)
    if value > timezone.localdate():
        raise ValidationError(f"{value} is in the future.")


def validate_quantity(value: float) -> None:
    if not math.isfinite(value) or value < 0:
        raise ValidationError(f"{value:g} is not a number of zero or more.")


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise ValidationError({"reason": "Give a reason."})
