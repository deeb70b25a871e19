"""Paging by key, so that a late page of a large list is as quick as the first."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, ParamSpec, TypeVar

from django.core import signing
from django.core.exceptions import BadRequest
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest

from core.subqueries import MOST_KEPT, compiled

PAGE_SIZE = 25
CURSOR = "cursor"

M = TypeVar("M", bound=Model)
P = ParamSpec("P")


@dataclass(frozen=True)
class Page(Generic[M]):
    rows: list[M]
    next_cursor: str | None


def page_of(queryset: QuerySet[M], request: HttpRequest) -> Page[M]:
    """The page that the request asks for. The ordering must be unique and free of nulls."""
    if cursor := request.GET.get(CURSOR):
        ordering, salt = _order_of(queryset)
        try:
            queryset = queryset.filter(_after(ordering, signing.loads(cursor, salt=salt)))
        except signing.BadSignature:
            raise BadRequest("The cursor does not belong to this list.") from None
    return _page(list(queryset[: PAGE_SIZE + 1]), queryset)


def first_page(build: Callable[P, QuerySet[M]]) -> Callable[P, Page[M]]:
    """For a list that is opened all day: its first page, by a query that is `compiled`."""
    built = lru_cache(MOST_KEPT)(build)
    first_rows = compiled(lambda *args, **kwargs: built(*args, **kwargs)[: PAGE_SIZE + 1])

    def page(*args: Any, **kwargs: Any) -> Page[M]:
        query, queryset = first_rows(*args, **kwargs), built(*args, **kwargs)
        return _page(query.records(queryset.model), queryset)

    return page


def _order_of(queryset: QuerySet[M]) -> tuple[list[str], str]:
    """Its terms, and the salt that ties a cursor to them."""
    ordering = [str(term) for term in queryset.query.order_by]
    return ordering, f"{queryset.model._meta.label} {ordering}"


def _page(rows: list[M], queryset: QuerySet[M]) -> Page[M]:
    if len(rows) <= PAGE_SIZE:
        return Page(rows, None)
    ordering, salt = _order_of(queryset)
    last = [str(getattr(rows[PAGE_SIZE - 1], term.lstrip("-"))) for term in ordering]
    return Page(rows[:PAGE_SIZE], signing.dumps(last, salt=salt))


def rows_after(queryset: QuerySet[M, Any], row: M) -> QuerySet[M, Any]:
    ordering = [str(term) for term in queryset.query.order_by]
    return queryset.filter(_after(ordering, [getattr(row, t.lstrip("-")) for t in ordering]))


def _after(ordering: list[str], values: list[Any]) -> Q:
    name, beyond = ordering[0].lstrip("-"), "lt" if ordering[0].startswith("-") else "gt"
    past = Q((f"{name}__{beyond}", values[0]))
    if len(ordering) == 1:
        return past
    # The leading bound is what lets the database start from the right place in its index.
    return Q((f"{name}__{beyond}e", values[0])) & (past | _after(ordering[1:], values[1:]))
