"""Finds the header, and the field for each of its columns."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from rapidfuzz.distance import OSA

from core.errors import Refused
from core.fields import SEPARATOR, CodeListField
from core.spreadsheets import column_letters
from core.validators import quoted
from exchange.formats import NAME_PARTS, Format
from exchange.reading import synonyms
from exchange.reading.options import IGNORE, Options, plain
from exchange.reading.table import Row

MAX_HEADING_LENGTH = 200
LEADING = ("primary", "principal", "main")


class Match(IntEnum):
    """Where several columns could fill a field, the highest does."""

    SYNONYM = 1
    EXACT = 2
    MAPPED = 3


@dataclass
class Header:
    number: int
    cells: list[str]
    names: dict[int, str]  # by place, for the columns that have a heading or are mapped
    places: dict[str, list[int]]  # for each field or part of a name, the columns that fill it
    ignored: set[int]
    resembles: dict[int, str]
    missing: list[str]
    faults: list[str]

    def name(self, place: int) -> str:
        return self.names.get(place) or _unnamed(place)

    @property
    def fields(self) -> dict[int, str]:
        return {place: name for name, places in self.places.items() for place in places}


def joiner(layout: Format, name: str) -> str:
    """What goes between the cells of a field that may be spread over several columns."""
    if isinstance(layout.fields.get(name), CodeListField):
        return SEPARATOR
    return ", " if name == "address" else ""


class Headings:
    """The headings that one kind of file is known to have, with those that a person mapped."""

    def __init__(self, layout: Format, options: Options) -> None:
        self._layout, self._expected = layout, options.expected
        self._required = [name for name in layout.required if name not in options.every_row]
        self._usual = {
            plain(each): (name, Match.SYNONYM)
            for name in layout.targets
            for each in synonyms.headings(name)
        } | {plain(name): (name, Match.EXACT) for name in layout.targets}
        mapped = dict.fromkeys(synonyms.OWN_HEADINGS, IGNORE) | options.columns
        self._mapped = {plain(each): (name, Match.MAPPED) for each, name in mapped.items()}

    def likeliest(self, rows: Sequence[Sequence[str]]) -> int:
        """The place of the row with the most known headings, or else with the most words."""

        def likeness(place: int) -> tuple[int, int, int]:
            cells = [_tidy(cell) for cell in rows[place] if cell.strip()]
            known = len({match[0] for cell in cells if (match := self._match(cell))})
            return (known, 0, -place) if known > 1 else (0, sum(map(_is_words, cells)), -place)

        return max(range(len(rows)), key=likeness)

    def fit(self, rows: Sequence[list[str]]) -> bool:
        return not self.find(list(enumerate(rows))).missing

    def find(self, head: Sequence[Row]) -> Header:
        if not head:
            raise Refused("The file is empty.")
        number, cells = head[self.likeliest([cells for _, cells in head])]
        names = self._names(cells)
        matches = {
            place: match
            for place, name in names.items()
            if (match := self._mapped.get(plain(name)) or self._match(_tidy(cells[place])))
        }
        ignored = {place for place, (name, _) in matches.items() if name == IGNORE}
        places = self._places({p: m for p, m in matches.items() if p not in ignored}, names)
        resembles = _settle_name(places, matches)
        filled = {*places, *(["name"] if places.keys() & NAME_PARTS else [])}
        resembles |= {
            place: field
            for place, name in names.items()
            if place not in matches and (field := self._resembled(name, filled))
        }
        missing = [name for name in self._required if name not in places]
        given = set(map(plain, names.values()))
        faults = [
            *(f"There is no {name} column." for name in missing),
            *(f"No column is headed {quoted(x)}." for x in self._expected if plain(x) not in given),
            *(
                f"{quoted(names[p])} may be {name}. Map it or ignore it."
                for p, name in resembles.items()
            ),
            *(
                f"{name} comes twice: as {' and '.join(quoted(names[p]) for p in found)}."
                for name, found in places.items()
                if len(found) > 1 and not joiner(self._layout, name)
            ),
        ]
        return Header(number, cells, names, places, ignored, resembles, missing, faults)

    def _names(self, cells: list[str]) -> dict[int, str]:
        """Each different from the rest, so that any column can be mapped."""
        names, seen = {}, set()
        for place, name in enumerate(map(_tidy, cells)):
            if name:
                again = plain(name) in seen
                names[place] = f"{name} (column {column_letters(place)})" if again else name
                seen.add(plain(name))
            elif plain(_unnamed(place)) in self._mapped:
                names[place] = _unnamed(place)
        return names

    def _match(self, heading: str) -> tuple[str, Match] | None:
        key = plain(heading)
        if match := self._mapped.get(key) or self._usual.get(key):
            return match
        numbered = self._usual.get(re.sub(r"\d\d?$", "", key))  # "Diagnosis 2"
        return (
            (numbered[0], Match.EXACT) if numbered and joiner(self._layout, numbered[0]) else None
        )

    def _places(
        self, matches: dict[int, tuple[str, Match]], names: dict[int, str]
    ) -> dict[str, list[int]]:
        candidates = defaultdict(list)
        for place, (name, _) in matches.items():
            candidates[name].append(place)
        for name, places in candidates.items():
            if joiner(self._layout, name):
                places.sort(key=lambda place: not plain(names[place]).startswith(LEADING))
            else:
                best = max(matches[place][1] for place in places)
                places[:] = [place for place in places if matches[place][1] == best]
        return dict(candidates)

    def _resembled(self, heading: str, filled: set[str]) -> str:
        """A field that the file lacks, of which this may be a slip or another wording."""
        key, words = plain(heading), set(map(plain, re.findall(r"[^\W_]+", heading)))
        bare = plain(re.sub(r"[(\[].*", "", heading))
        lacking = [name for name in self._layout.fields if name not in filled]
        for usual, (name, _) in self._usual.items():
            slips = 2 if len(usual) > 6 else 1 if len(usual) > 3 else 0
            part = name in NAME_PARTS and name not in filled and filled & {*NAME_PARTS}
            is_list = joiner(self._layout, name) == SEPARATOR  # it may have one more column
            if (name in lacking or part or is_list) and OSA.distance(bare, usual) <= slips:
                return name
        for name in lacking:
            hints = synonyms.HINTS.get(name, [])
            if words >= set(name.split("_")) or any(hint in key for hint in hints):
                return name
        return ""


def _settle_name(
    places: dict[str, list[int]], matches: dict[int, tuple[str, Match]]
) -> dict[int, str]:
    """Keeps the whole name or its parts. Beside one part alone, "Name" may be the other."""
    parts = [part for part in NAME_PARTS if part in places]
    if "name" not in places or not parts:
        return {}
    whole = places["name"][0]
    lacking = {"first_name", "last_name"} - {*parts}
    if len(lacking) == 1 and matches[whole][1] == Match.EXACT:
        del places["name"]
        return {whole: lacking.pop()}
    best = max(matches[places[part][0]][1] for part in parts)
    for name in ["name"] if best == Match.MAPPED != matches[whole][1] else parts:
        del places[name]
    return {}


def _tidy(cell: str) -> str:
    return " ".join(cell[:MAX_HEADING_LENGTH].split())


def _unnamed(place: int) -> str:
    return f"Column {column_letters(place)}"


def _is_words(cell: str) -> bool:
    return sum(map(str.isalpha, cell)) > sum(map(str.isdigit, cell))
