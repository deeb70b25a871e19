"""Subqueries that are compiled once. The ORM takes longer to build a rule of access than the
database takes to run it, and a page uses the same rule many times."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

P = ParamSpec("P")


def compiled(build: Callable[P, QuerySet[Any]]) -> Callable[P, RawSQL]:
    """For use with `__in`. Only the SQL is kept, so the rows are as fresh as any query's."""

    def compile_(*args: Any, **kwargs: Any) -> tuple[str, Any]:
        return build(*args, **kwargs).query.sql_with_params()

    cached: Callable[..., tuple[str, Any]] = lru_cache(maxsize=4096)(compile_)

    @wraps(build)
    def subquery(*args: P.args, **kwargs: P.kwargs) -> RawSQL:
        return RawSQL(*cached(*args, **kwargs))  # noqa: S611 - the ORM's own SQL

    return subquery
