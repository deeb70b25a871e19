"""Cells, from text to what the database holds. The model's field says what is valid."""

import re
from collections.abc import Callable
from copy import copy
from datetime import date
from functools import cache
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import EmailValidator, MaxLengthValidator
from django.db import models

from core.fields import SEPARATOR, CodeListField, KeyField
from core.validators import not_one_of, quoted
from exchange.cells import stored
from exchange.formats import BIRTH, Format
from exchange.reading import dates, identifiers, synonyms
from exchange.reading.categories import Categories
from exchange.reading.notation import Notation
from exchange.reading.options import Options
from exchange.reading.table import unguarded
from exchange.unpacking.unpacker import ERROR_MARK, NO_RESULT

BATCH = 200
PADDED_OR_GUARDED = re.compile(r"\|(?:[ '=]|(?<= \|))")


def _is_plain(cells: str) -> bool:
    """For one cell, or for many with bars between them."""
    return cells.isprintable() and not PADDED_OR_GUARDED.search(f"|{cells}|")


def _quickened(validator: Any) -> Any:
    """Django's lazy patterns, and checking one domain again and again, take 4 µs an address."""
    if not isinstance(validator, EmailValidator):
        return validator
    quick: Any = copy(validator)
    quick.user_regex = re.compile(validator.user_regex.pattern, validator.user_regex.flags)
    quick.validate_domain_part = cache(validator.validate_domain_part)
    return quick


class ColumnReader:
    def __init__(
        self, layout: Format, name: str, options: Options, notation: Notation, *, guarded: bool
    ) -> None:
        self.notes: list[str] = []
        self._name, self._field = name, layout.fields[name]
        self._notation, self._guarded = notation, guarded
        self._categories = Categories(layout, name, options)
        self._parse = self._parser()
        self._is_text = self._parse == self._text
        # "Null" is a surname, and "NA" could be a ward.
        is_free = self._is_text and not isinstance(self._field, models.EmailField)
        self._missing = set() if is_free or self._categories.choices else synonyms.MISSING

    def read(self, cells: list[str]) -> tuple[list[Any], dict[str, str]]:
        """The values, with None for a cell that is refused, and the reason for each such cell."""
        values, reasons = {}, {}
        for cell in self._doubtful(cells) if self._is_text else set(cells):
            try:
                values[cell] = stored(self._field, self._value(cell))
            except ValidationError as error:
                values[cell], reasons[cell] = None, " ".join(error.messages)
        if isinstance(self._field, KeyField):
            found = identifiers.examine(self._field, cells, guarded=self._guarded)
            values |= found.mended | dict.fromkeys(found.reasons)
            reasons |= found.reasons
            self.notes += [
                f"In {self._name}, {quoted(cell.strip())} was read as {whole}, and others likewise."
                for cell, whole in islice(found.mended.items(), 1)
            ]
        return list(map(values.get, cells, cells)) if values else cells, reasons

    def _doubtful(self, cells: list[str]) -> set[str]:
        """The rest are valid as they stand. Text seldom repeats, so this is where time goes."""
        longest = min(
            each.limit_value for each in self._field.validators if type(each) is MaxLengthValidator
        )
        found = {""}
        for start in range(0, len(cells), BATCH):
            batch = cells[start : start + BATCH]
            if max(map(len, batch)) > longest or not _is_plain("|".join(batch)):
                found.update(cell for cell in batch if len(cell) > longest or not _is_plain(cell))
        for validate in map(_quickened, self._field.validators):
            if type(validate) is not MaxLengthValidator:
                for cell in filter(None, cells):
                    try:
                        validate(cell)
                    except ValidationError:
                        found.add(cell)
        return found

    def _value(self, cell: str) -> Any:
        text = unguarded(cell.strip()) if self._guarded else cell.strip()
        if cell == NO_RESULT:
            raise ValidationError(
                "The cell holds a formula with no saved result. Open the workbook in a"
                " spreadsheet, recalculate it and save it."
            )
        if cell.endswith(ERROR_MARK):
            raise ValidationError(f"The cell holds the spreadsheet error {text}.")
        value = self._parse(text, cell) if text and text.upper() not in self._missing else ""
        if value == "":
            if not (self._field.blank or self._field.has_default()):
                raise ValidationError("A value is required.")
            return self._field.get_default()
        self._field.run_validators(value)
        return value

    def _parser(self) -> Callable[[str, str], Any]:
        if self._name in self._notation.dates:
            return self._birth if self._name == BIRTH else self._day
        if self._name in self._notation.numbers:
            return self._number
        if self._categories.choices:
            return self._category
        return self._codes if isinstance(self._field, CodeListField) else self._text

    def _text(self, text: str, _: str) -> str:
        if "\0" in text:
            raise ValidationError("The text has a null character.")
        return (
            text.replace("\N{NO-BREAK SPACE}", " ") if isinstance(self._field, KeyField) else text
        )

    def _category(self, text: str, _: str) -> Any:
        ours, unknown = self._categories.translated(text)
        if unknown:
            raise ValidationError([not_one_of(each, self._categories.choices) for each in unknown])
        if isinstance(self._field, models.BooleanField):
            return ours and ours == "yes"
        return ours and self._field.to_python(ours)

    def _codes(self, text: str, _: str) -> Any:
        codes = [code for code in re.split(r"[;,|\s]+", text) if code.upper() not in self._missing]
        return self._field.to_python(SEPARATOR.join(filter(None, codes))) if any(codes) else ""

    def _day(self, text: str, cell: str) -> date:
        if day := self._notation.day(self._name, cell):
            return day
        if self._notation.dates[self._name](cell):
            order = dates.ORDERS[self._notation.date_order or "dmy"].lower()
            raise ValidationError(
                f"{quoted(text)} is not a date with the {order}, as in this file."
            )
        raise ValidationError(
            f"{quoted(text)} is not a day in the calendar, such as 2024-03-25 or 25 Mar 2024."
        )

    def _birth(self, text: str, cell: str) -> str:
        year = re.fullmatch(r"(\d{4})([.,]0+)?", text, re.ASCII)
        return year[1] if year else self._day(text, cell).isoformat()

    def _number(self, text: str, cell: str) -> float:
        number = self._notation.number(self._name, cell)
        if number is None:
            like = "1234,5" if self._notation.decimal_mark == "comma" else "1234.5"
            raise ValidationError(f"{quoted(text)} is not a number such as {like}.")
        if not isinstance(self._field, models.IntegerField):
            return number
        if not number.is_integer():
            raise ValidationError(f"{quoted(text)} is not a whole number.")
        return int(number)
