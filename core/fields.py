"""Model fields whose rules hold alike for pages, the API and files."""

from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper

from core.validators import not_one_of

SEPARATOR = ";"


class KeyField(models.CharField[str, str]):
    """Text that sorts by code point on both databases, so that a prefix is an index range."""

    def db_parameters(self, connection: BaseDatabaseWrapper) -> dict[str, Any]:
        collation = "C" if connection.vendor == "postgresql" else None
        return {**super().db_parameters(connection), "collation": collation}


def starts_with(field: str, prefix: str) -> models.Q:
    """A prefix match on a `KeyField`, written so that both databases use its index."""
    return models.Q((f"{field}__gte", prefix), (f"{field}__lt", f"{prefix}\U0010ffff"))


class CodeListField(models.Field[Any, Any]):
    """An ordered list of distinct codes, stored as `a;b;c`. Subclasses say what a code is."""

    max_codes = 500

    def clean_code(self, code: str) -> str:
        """The code in its stored spelling, or a `ValidationError`."""
        raise NotImplementedError

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> list[str] | None:
        return None if value is None else [code for code in value.split(SEPARATOR) if code]

    def get_prep_value(self, value: Any) -> str | None:
        return value if value is None or isinstance(value, str) else SEPARATOR.join(value)

    def to_python(self, value: Any) -> list[str] | None:
        if value is None:
            return None
        typed = value.split(SEPARATOR) if isinstance(value, str) else value
        codes = list(dict.fromkeys(self.clean_code(code.strip()) for code in typed if code.strip()))
        if len(codes) > self.max_codes:
            raise ValidationError(f"At most {self.max_codes} codes fit in one list.")
        return codes


class ChoiceListField(CodeListField):
    """A list whose codes come from a fixed vocabulary."""

    vocabulary: Collection[str]

    def clean_code(self, code: str) -> str:
        if code not in self.vocabulary:
            raise ValidationError(not_one_of(code, self.vocabulary))
        return code
