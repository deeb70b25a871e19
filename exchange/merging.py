"""Lays a sheet over the stored rows of one model, and finds what differs."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from typing import Any

from core import bulk
from core.models import Record
from exchange import cells
from exchange.changes import Change, Row
from exchange.formats import own_fields
from exchange.sheet import Sheet


@dataclass(frozen=True)
class Differences:
    """A place is that of a row in the sheet, whose columns are not copied."""

    model: type[Record]
    fields: list[str]
    columns: dict[str, list[Any]]
    is_new: list[bool]
    changed: dict[int, Change]  # by place

    @property
    def new(self) -> int:
        return self.is_new.count(True)

    @property
    def changes(self) -> list[Change]:
        return list(self.changed.values())

    def new_rows(self, fields: Sequence[str]) -> Iterator[Row]:
        return compress(zip(*(self.columns[name] for name in fields), strict=True), self.is_new)

    def row(self, place: int, fields: Sequence[str]) -> Row:
        return tuple(self.columns[name][place] for name in fields)

    def as_bytes(self) -> Iterator[bytes]:
        """All that would be written, and all that it would replace."""
        for name in self.fields:
            for chunk in bulk.chunks(list(compress(self.columns[name], self.is_new))):
                # Joining takes half the time, and no cell holds a null character.
                text = "\0".join(chunk) if set(map(type, chunk)) == {str} else json.dumps(chunk)
                yield f"{text}\0".encode()
        for changes in bulk.chunks(self.changes):
            yield json.dumps(changes).encode()


class Merge:
    """Adds to the sheet the columns that the file lacks, from stored values or else defaults.

    Stored rows are read a chunk at a time, and only what differs from them is kept.
    """

    def __init__(
        self, model: type[Record], key: Sequence[str], sheet: Sheet, never_lifted: str = ""
    ) -> None:
        self._model, self._key, self._sheet, self._never_lifted = model, key, sheet, never_lifted
        own = own_fields(model)
        self._fields = list(dict.fromkeys([*key, *own]))
        self._defaults = {
            name: cells.stored(field, field.get_default())
            for name, field in own.items()
            if name not in sheet.columns
        }
        size = len(sheet.numbers)
        sheet.columns |= {name: [default] * size for name, default in self._defaults.items()}
        self.ids: list[int | None] = []  # for each row, that of the stored one
        self._changed: dict[int, Change] = {}
        for places in bulk.chunks(range(size)):
            self._compare(slice(places[0], places[-1] + 1))

    def apply_rules(self, quote_stored: bool) -> None:
        """Refuses the rows that break one, with the stored values that they leave in place."""
        for rule in self._model.rules:
            kept = " and ".join(name for name in rule.fields if name in self._defaults)
            problems = map(rule.problem, *(self._sheet.columns[name] for name in rule.fields))
            for place, problem in enumerate(problems):
                if problem:
                    tells = kept and self.ids[place] and not quote_stored
                    said = f"The row conflicts with the record's {kept}." if tells else problem
                    self._sheet.refuse(place, rule.fields[0], said)

    def differences(self, wanted: Sequence[bool]) -> Differences:
        return Differences(
            self._model,
            self._fields,
            self._sheet.columns,
            [taken and pk is None for taken, pk in zip(wanted, self.ids, strict=True)],
            {place: change for place, change in self._changed.items() if wanted[place]},
        )

    def _compare(self, stretch: slice) -> None:
        columns, width = self._sheet.columns, len(self._key)
        keys = [columns[name][stretch] for name in self._key]
        named = self._model._default_manager.filter((f"{self._key[0]}__among", keys[0])).order_by()
        stored = {row[:width]: row for row in bulk.read(named, [*self._fields, "id"])}
        if not stored:
            self.ids += repeat(None, len(keys[0]))
            return
        olds = [stored.get(key) for key in zip(*keys, strict=True)]
        self.ids += [old[-1] if old else None for old in olds]
        self._complete(stretch, olds)
        rows = zip(*(columns[name][stretch] for name in self._fields), strict=True)
        for place, (old, row) in enumerate(zip(olds, rows, strict=True), stretch.start):
            if old and old[:-1] != row:
                self._changed[place] = Change.between(old[-1], row[:width], self._fields, old, row)

    def _complete(self, stretch: slice, olds: list[Row | None]) -> None:
        for n, name in enumerate(self._fields):
            column = self._sheet.columns[name]
            if name in self._defaults:
                # Equal values share one object, or a two-column file would cost as a whole table.
                default, seen = self._defaults[name], dict[Any, Any]()
                column[stretch] = [seen.setdefault(o[n], o[n]) if o else default for o in olds]
            elif name == self._never_lifted:
                pairs = zip(column[stretch], olds, strict=True)
                column[stretch] = [given or old[n] if old else given for given, old in pairs]
