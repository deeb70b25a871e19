"""Queries that are compiled once. The ORM takes longer to build a rule of access than the
database takes to run it, and every page uses the same few.

Only the SQL is kept, so the rows are as fresh as any query's. But the SQL must follow from the
arguments alone: pass today's date, and an actor's `Rights`.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

M = TypeVar("M", bound=Model)
P = ParamSpec("P")
MOST_KEPT = 4096


class Compiled(RawSQL):
    """For use with `__in`, or to be run alone."""

    def rows(self) -> list[tuple[Any, ...]]:
        with connection.cursor() as cursor:
            cursor.execute(self.sql, self.params)
            return list(cursor.fetchall())

    def records(self, model: type[M]) -> list[M]:
        return list(model._default_manager.raw(self.sql, self.params))


def compiled(build: Callable[P, QuerySet[Any]]) -> Callable[P, Compiled]:
    @wraps(build)
    def compile_(*args: Any, **kwargs: Any) -> Compiled:
        if any(isinstance(each, Model) for each in [*args, *kwargs.values()]):
            raise TypeError("A record can change, so it cannot be the key to a compiled query.")
        try:
            return Compiled(*build(*args, **kwargs).query.sql_with_params())
        except EmptyResultSet:
            return Compiled("SELECT 1 AS id WHERE 1 = 0", ())

    cached: Callable[..., Compiled] = lru_cache(MOST_KEPT)(compile_)
    return cached
