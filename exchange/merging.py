"""Lays a sheet over the stored rows of one model, and writes what differs."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from core import bulk
from core.models import Record
from exchange import cells
from exchange.formats import own_fields
from exchange.sheet import Sheet

Row = tuple[Any, ...]


@dataclass
class Differences:
    """Rows by key. A changed row ends with its id."""

    fields: list[str]
    new: dict[Any, Row] = field(default_factory=dict)
    changed: dict[Any, Row] = field(default_factory=dict)
    before: dict[Any, Row] = field(default_factory=dict)  # the changed rows, as they were
    replaced: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))

    def overwritten(self, key: Row) -> dict[str, Any]:
        """What changed in a row, as the audit trail has it."""
        values = zip(self.fields, self.before[key], self.changed[key], strict=False)
        return {name: {"from": old, "to": new} for name, old, new in values if old != new}

    def as_bytes(self) -> Iterator[bytes]:
        for rows in (self.new, self.changed):
            for chunk in bulk.chunks(list(rows.values()), 10_000):
                yield json.dumps(chunk).encode()


class Merge:
    def __init__(self, model: type[Record], key: Sequence[str], candidates: QuerySet[Any]) -> None:
        """Locks `candidates`, which must hold every stored row that the sheet names by `key`."""
        self.model, self.key = model, key
        self.fields = list(dict.fromkeys([*key, *own_fields(model)]))
        locked = candidates.order_by("pk").select_for_update(no_key=True, of=["self"])
        # Each row is its fields' values, and then its id.
        self.stored = {row[: len(key)]: row for row in bulk.read(locked, [*self.fields, "id"])}

    def stored_column(self, sheet: Sheet, name: str) -> list[Any]:
        """For each row of the sheet, the stored value, or else the field's default."""
        model_field, place = own_fields(self.model)[name], self.fields.index(name)
        default = cells.stored(model_field, model_field.get_default())
        return [
            row[place] if (row := self.stored.get(key)) else default for key in self.keys(sheet)
        ]

    def complete(self, sheet: Sheet) -> None:
        """Add the columns that the file lacks, and refuse the rows that then break a rule."""
        for name in self.fields:
            if name not in sheet.columns:
                sheet.columns[name] = self.stored_column(sheet, name)
        for rule in self.model.rules:
            problems = map(rule.problem, *(sheet.columns[name] for name in rule.fields))
            for place, problem in enumerate(problems):
                if problem:
                    sheet.refuse(place, rule.fields[0], problem)

    def differences(self, sheet: Sheet) -> Differences:
        found = Differences(self.fields)
        for row in zip(*(sheet.columns[name] for name in self.fields), strict=True):
            key = row[: len(self.key)]
            if (old := self.stored.get(key)) is None:
                found.new[key] = row
            elif old[:-1] != row:
                found.changed[key] = (*row, old[-1])
                found.before[key] = old
                for name, before, after in zip(self.fields, old, row, strict=False):
                    if before != after:
                        found.replaced[name].append(before)
        return found

    def keys(self, sheet: Sheet) -> Iterator[Row]:
        return zip(*(sheet.columns[name] for name in self.key), strict=True)
