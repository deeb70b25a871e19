"""Forewarn's value for each of an agency's own."""

import re
from collections import Counter
from collections.abc import Iterable

from core.fields import SEPARATOR, ChoiceListField
from exchange.formats import Format
from exchange.reading import synonyms
from exchange.reading.findings import Category
from exchange.reading.options import Options, plain

MOST_LISTED = 300  # a column with more unknown values than this holds no categories


class Categories:
    """Those of one field."""

    def __init__(self, layout: Format, name: str, options: Options) -> None:
        self.name, self.choices = name, layout.choices(name)
        self._is_list = isinstance(layout.fields[name], ChoiceListField)
        usual = {
            theirs: ours
            for ours, others in synonyms.CATEGORIES.get(name, {}).items()
            for theirs in others.split(", ")
        }
        own = {text: ours for ours, label in self.choices.items() for text in (ours, label)}
        self._ours = {
            plain(theirs): ours
            for each in (usual, own, options.values.get(name, {}))
            for theirs, ours in each.items()
        }

    def translated(self, text: str) -> tuple[str, list[str]]:
        """What is known of a cell, in Forewarn's words, and its parts that are not known."""
        parts = self._parts(text)
        found = [self._one(part) for part in parts]
        unknown = [part for part, ours in zip(parts, found, strict=True) if ours is None]
        return SEPARATOR.join(filter(None, found)), unknown

    def unknown(self, cells: Iterable[str]) -> list[Category]:
        rows: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for cell, count in Counter(cells).items():
            for part in self.translated(cell.strip())[1]:
                rows[spellings.setdefault(plain(part), part)] += count
        return [
            Category(field=self.name, value=value, rows=count)
            for value, count in rows.most_common(MOST_LISTED)
        ]

    def _one(self, text: str) -> str | None:
        blank = not text or text.upper() in synonyms.MISSING
        return self._ours.get(plain(text), "" if blank else None)

    def _parts(self, text: str) -> list[str]:
        if not self._is_list or self._one(text) is not None:
            return [text]
        parts = []
        for part in map(str.strip, re.split(r"[;|\n]", text)):
            # A comma may be part of an agency's name for a category.
            pieces = [piece.strip() for piece in part.split(",")]
            listed = self._one(part) is None and None not in map(self._one, pieces)
            parts += pieces if listed else [part]
        return parts
