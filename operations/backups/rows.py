"""A table's rows as lines of JSON, each line a batch, in a form that suits both databases."""

import base64
import json
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import BinaryField, DateTimeField, Field, Model, UUIDField

from core import bulk

ROWS_IN_A_LINE = 250  # a row may hold a PDF
PART_SIZE = 2 * 1024 * 1024


def columns(model: type[Model]) -> list[str]:
    return list(_fields(model))


def dump(model: type[Model]) -> Iterator[bytes]:
    quote, meta = connection.ops.quote_name, model._meta
    selected = ", ".join(map(quote, columns(model)))
    part = bytearray()
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {selected} FROM {quote(meta.db_table)}")  # noqa: S608
        while batch := cursor.fetchmany(ROWS_IN_A_LINE):
            part += json.dumps(batch, separators=(",", ":"), default=_as_text).encode() + b"\n"
            if len(part) >= PART_SIZE:
                yield bytes(part)
                part.clear()
    if part:
        yield bytes(part)


def load(model: type[Model], dumped_columns: Sequence[str], part: bytes) -> None:
    by_column = _fields(model)
    fields = [by_column[column] for column in dumped_columns]
    rows = [row for line in part.splitlines() for row in json.loads(line)]
    for place, field in enumerate(fields):
        if parse := _parser(field):
            for row in rows:
                if row[place] is not None:
                    row[place] = parse(row[place])
    bulk.insert(model, [field.name for field in fields], rows)


def _fields(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    return {str(field.column): field for field in model._meta.concrete_fields}


def _as_text(value: object) -> str:
    match value:
        case datetime():
            return value.replace(tzinfo=value.tzinfo or UTC).isoformat()  # SQLite's have no zone
        case date() | UUID():
            return str(value)
        case bytes():
            return base64.b64encode(value).decode()
    raise TypeError(f"A backup has no form for a {type(value).__name__}.")


def _parser(field: "Field[Any, Any]") -> Callable[[str], object] | None:
    """None where both databases take the value as JSON gives it."""
    if isinstance(field, BinaryField):
        return base64.b64decode
    if isinstance(field, DateTimeField | UUIDField):
        return lambda text: field.get_db_prep_value(field.to_python(text), connection)
    return None
