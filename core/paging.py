"""Paging by key, so that a late page of a large list is as quick as the first."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.core import signing
from django.core.exceptions import BadRequest
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest

PAGE_SIZE = 25
CURSOR = "cursor"

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Page(Generic[M]):
    rows: list[M]
    next_cursor: str | None


def page_of(queryset: QuerySet[M], request: HttpRequest) -> Page[M]:
    """The page that the request asks for. The ordering must be unique and free of nulls."""
    ordering = [str(term) for term in queryset.query.order_by]
    salt = f"{queryset.model._meta.label} {ordering}"
    if cursor := request.GET.get(CURSOR):
        try:
            queryset = queryset.filter(_after(ordering, signing.loads(cursor, salt=salt)))
        except signing.BadSignature:
            raise BadRequest("The cursor does not belong to this list.") from None
    rows = list(queryset[: PAGE_SIZE + 1])
    if len(rows) <= PAGE_SIZE:
        return Page(rows, None)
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
