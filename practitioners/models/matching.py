"""Looks a query's words up in the search index, as typed and as they may have been meant."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Model

from core import bulk
from core.paging import PAGE_SIZE
from practitioners import spelling
from practitioners.models.index import NameKey, Spelling

MAX_NEAR = 200
MAX_READINGS = 60
# For each word, where several are misspelt at once.
MAX_CORRECTIONS = 4


class Reading(NamedTuple):
    """One way to read a query: how a key starts, and the starts of its other words."""

    edits: int
    start: str
    others: list[str]


def longest_first(terms: Sequence[str]) -> list[str]:
    """The longest is likely the rarest, so it picks the stretch of the index to read."""
    return sorted(terms, key=len, reverse=True)


def numbers_starting(register: type[Model], prefixes: Sequence[str]) -> list[Any]:
    """A page and one more for each prefix: the number, its id and the id that it is merged into."""
    columns = ["registration_number", "id", "merged_into_id"]
    rows = _stretches(register, columns, [[prefix] for prefix in prefixes], PAGE_SIZE + 1)
    return [row[1:] for row in rows]


def starting(terms: Sequence[str]) -> list[int]:
    """Those whose names have words that start so, up to a page and one more."""
    if not terms:
        return []
    return [pk for _, _, pk in _keys([longest_first(terms)], PAGE_SIZE + 1)]


def near(terms: Sequence[str]) -> list[int]:
    """Those whom the terms misspell: by fewest edits, and then the commonest name first."""
    # Looking for a word that nobody has would read every key of a common name.
    known = _starting_a_word(terms) if len(terms) > 1 else set()
    possible = (reading for reading in _readings(terms) if known.issuperset(reading.others))
    readings = sorted(possible)[:MAX_READINGS]
    rows = _keys([[reading.start, *reading.others] for reading in readings], MAX_NEAR)
    found = Counter(place for place, _, _ in rows)
    rows.sort(key=lambda row: (readings[row[0]].edits, -found[row[0]], row))
    return [pk for _, _, pk in rows[:MAX_NEAR]]


def _starting_a_word(terms: Sequence[str]) -> set[str]:
    return {terms[place] for place, _, _ in _keys([[term] for term in terms], 1)}


def _readings(terms: Sequence[str]) -> Iterator[Reading]:
    """A corrected word is whole, so a space follows it."""
    corrections = _corrections(terms)
    for n, term in enumerate(terms):
        for edits, word in corrections.get(term, []):
            yield Reading(edits, f"{word} ", [*terms[:n], *terms[n + 1 :]])
    if len(terms) > 1:
        first, second, *rest = longest_first(terms)
        best = (corrections.get(term, [])[:MAX_CORRECTIONS] for term in (first, second))
        for (edits, word), (more, other) in product(*best):
            yield Reading(edits + more, f"{word} {other} ", rest)
            yield Reading(edits + more, f"{other} {word} ", rest)


def _corrections(terms: Sequence[str]) -> dict[str, list[tuple[int, str]]]:
    """For each term, the register's words near it and their edits. Swapped letters come first."""
    typed = set(filter(spelling.is_correctable, terms))
    clues = {clue for term in typed for clue in spelling.clues(term)}
    words = {word for (word,) in bulk.read(Spelling.objects.filter(clue__among=clues), ["word"])}

    def corrections(term: str) -> list[tuple[int, str]]:
        close = [word for word in words if word != term and spelling.is_near(term, word)]
        found = [(spelling.distance(term, word), word) for word in close]
        return sorted(found, key=lambda each: (each[0], sorted(each[1]) != sorted(term), each))

    return {term: corrections(term) for term in typed}


def _keys(wanted: Sequence[Sequence[str]], limit: int) -> list[Any]:
    return _stretches(NameKey, ["key", "practitioner_id"], wanted, limit)


def _stretches(
    model: type[Model], columns: Sequence[str], wanted: Sequence[Sequence[str]], limit: int
) -> list[Any]:
    """The first rows of many stretches of the first column's index, in one statement.

    Each of `wanted` is how the column starts, and then the starts of other words in it. A row
    is its stretch's place in `wanted`, and then its columns. The ORM has no limit for each of
    several ranges.
    """
    if not wanted:
        return []
    postgres, table, key = connection.vendor == "postgresql", model._meta.db_table, columns[0]
    asked: list[list[Any]] = [
        # A start that ends in a space is of whole words, and these may be all of a key.
        [place, start.removesuffix(" "), f"{start}\U0010ffff", *(f" {word}" for word in others)]
        for place, (start, *others) in enumerate(wanted)
    ]
    width = max(map(len, asked))
    values = ", ".join([f"({', '.join(['%s'] * width)})"] * len(asked))
    tests = [f'"{key}" >= asked.column2', f'"{key}" < asked.column3'] + [
        f'{"STRPOS" if postgres else "INSTR"}("{key}", asked.column{n}) <> 0'
        for n in range(4, width + 1)
    ]
    listed = ", ".join(f'"{column}"' for column in columns)
    stretch = f'FROM {table} WHERE {" AND ".join(tests)} ORDER BY "{key}" LIMIT {limit}'
    found = (
        f"LATERAL (SELECT {listed} {stretch}) found"
        if postgres
        else f"{table} found WHERE found.id IN (SELECT id {stretch})"
    )
    sql = f"SELECT asked.column1, {listed} FROM (VALUES {values}) asked CROSS JOIN {found}"  # noqa: S608
    with connection.cursor() as cursor:
        # Every text holds the empty one, so that pads the shorter rows.
        cursor.execute(sql, [part for row in asked for part in [*row, *[""] * (width - len(row))]])
        return sorted(cursor.fetchall())
