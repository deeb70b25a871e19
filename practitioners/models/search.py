"""Finding people by number or name. Every step reads a short stretch of an index."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar

from django.db.models import CharField, Exists, F, IntegerField, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat, StrIndex
from django.db.models.lookups import Exact

from core.fields import starts_with
from core.paging import PAGE_SIZE
from practitioners import names
from practitioners.models import matching
from practitioners.models.index import NameKey

Register = TypeVar("Register", bound=QuerySet[Any])


def find(register: Register, query: str) -> Register:
    """Names come before a number's start that has no digit: "den" is more often Dennis."""
    if not query:
        return _by_number(register, "")
    prefix, numbered = _numbered(register, query)
    whole = bool(numbered) and numbered[0][0] == prefix
    terms = names.search_terms(query)
    named = [] if whole or (numbered and re.search(r"\d", query)) else matching.starting(terms)
    if len(named) > PAGE_SIZE:
        return _by_name(register, terms)
    if named or not numbered:
        return _in_order(register, [*named, *matching.near(terms)])
    # The index's own order has no place for the kept record of a duplicate's number.
    if len(numbered) > PAGE_SIZE and not (whole and numbered[0][2]):
        return _by_number(register, prefix)
    return _in_order(register, (kept or pk for _, pk, kept in numbered))


def _numbered(register: QuerySet[Any], query: str) -> tuple[str, list[Any]]:
    """The query as the numbers spell it, and the first of them that start so."""
    spellings = {query, query.upper()}
    rows = matching.numbers_starting(register.model, sorted(spellings))
    prefix = query if any(number.startswith(query) for number, *_ in rows) else query.upper()
    return prefix, sorted(row for row in rows if row[0].startswith(prefix))


def _by_number(register: Register, prefix: str) -> Register:
    found = register.filter(starts_with("registration_number", prefix), merged_into=None)
    return found.order_by("registration_number")


def _by_name(register: Register, terms: list[str]) -> Register:
    """Any number of matches, read from the index a page at a time."""
    first, *others = matching.longest_first(terms)
    matches = register.annotate(
        name_key=F("name_keys__key"), owner=F("name_keys__practitioner_id")
    ).filter(starts_with("name_key", first), *_has_words("name_key", others))
    # "Sam Smith" has two keys under "s", and is listed by the earlier alone.
    listed_earlier = NameKey.objects.filter(
        *_has_words("key", others),
        Exact(StrIndex("key", Value(first)), 1),  # not a range, which would draw the wrong index
        practitioner=OuterRef("owner"),
        key__lt=OuterRef("name_key"),
    )
    # As a comparison, PostgreSQL tests it row by row. As NOT EXISTS, it may join the whole index.
    unlisted = matches.alias(listed=Cast(Exists(listed_earlier), IntegerField())).exclude(listed=1)
    return unlisted.order_by("name_key", "owner")


def _has_words(field: str, terms: list[str]) -> list[Q]:
    # Of LIKE or =, PostgreSQL expects few rows, and sorts them all. Of a negation, it expects most.
    return [~Q(Exact(StrIndex(field, Value(f" {term}")), 0)) for term in terms]


def _in_order(register: Register, found: Iterable[int]) -> Register:
    ids = list(dict.fromkeys(found))
    # A place in a string costs far less to build than a CASE with a branch for each id.
    listed = Value(f",{','.join(map(str, ids))},")
    place = StrIndex(listed, Concat(Value(","), Cast("pk", CharField()), Value(",")))
    ranked: Register = register.filter(pk__among=ids).annotate(place=place).order_by("place")
    return ranked
