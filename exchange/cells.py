"""One cell, from text. The model's field has the last word on what is valid."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from core.dates import parse_day
from core.fields import SEPARATOR, CodeListField
from core.spreadsheets import FORMULA
from core.validators import not_one_of, quoted
from episodes.fields import DrugsField

YES_OR_NO = {"yes": True, "no": False}


def reader(field: "models.Field[Any, Any]") -> Callable[[str], Any]:
    """Reads a cell into the value that the database holds, with dates as ISO text."""
    parse = _parser(field)

    def read(cell: str) -> Any:
        text = cell.strip()
        if not text:
            if not (field.blank or field.has_default()):
                raise ValidationError("A value is required.")
            return stored(field, field.get_default())
        value = parse(text)
        field.run_validators(value)
        return stored(field, value)

    return read


def stored(field: "models.Field[Any, Any]", value: Any) -> Any:
    return value.isoformat() if isinstance(value, date) else field.get_prep_value(value)


def _parser(field: "models.Field[Any, Any]") -> Callable[[str], Any]:
    match field:
        case DrugsField():
            return lambda text: (
                field.to_python(text) if text.replace(SEPARATOR, "").strip() else None
            )
        case CodeListField():
            return field.to_python
        case models.DateField():
            return parse_day
        case models.BooleanField():
            return _choice(YES_OR_NO)
        case models.FloatField():
            return _number
        case models.IntegerField():
            return _whole_number
        case _:
            return _choice({key: key for key, _ in field.flatchoices}) if field.choices else _text


def _choice(values: dict[str, Any]) -> Callable[[str], Any]:
    in_any_case = {name.lower(): value for name, value in values.items()}

    def parse(text: str) -> Any:
        if text.lower() not in in_any_case:
            raise ValidationError(not_one_of(text, values))
        return in_any_case[text.lower()]

    return parse


def _number(text: str) -> float:
    if not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text, re.ASCII):
        raise ValidationError(f"{quoted(text)} is not a number such as 1234.5.")
    return float(text)


def _whole_number(text: str) -> int:
    if not (number := _number(text)).is_integer():
        raise ValidationError(f"{quoted(text)} is not a whole number.")
    return int(number)


def _text(text: str) -> str:
    if "\0" in text:
        raise ValidationError("The text has a null character.")
    return text[1:] if text[0] == "'" and FORMULA.match(text) else text
