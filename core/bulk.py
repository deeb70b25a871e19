"""Reads and writes of many rows, without a model instance for each."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from typing import Any, TypeVar

from django.apps import apps
from django.core.exceptions import EmptyResultSet
from django.db import IntegrityError, connection, transaction
from django.db.models import (
    BooleanField,
    CheckConstraint,
    DateField,
    ExpressionWrapper,
    Lookup,
    Model,
    Q,
    QuerySet,
    TextField,
    Value,
)
from django.db.models.functions import Cast
from django.db.models.lookups import Exact

ROWS_IN_A_STATEMENT = 500
ROWS_AT_ONCE = 50_000  # in memory
ANALYZED_FROM = 1_000

T = TypeVar("T")
Row = Sequence[Any]


class Among(Lookup[Any]):
    """`field__among=values`: `__in` as one parameter, so for any number of values."""

    lookup_name = "among"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, parameters = self.process_lhs(compiler, connection)
        values: Collection[int | str] = self.rhs
        if not values:
            raise EmptyResultSet
        if isinstance(values, range):
            return f"{column} BETWEEN %s AND %s", (*parameters, values[0], values[-1])
        if connection.vendor == "postgresql":
            return f"{column} = ANY(%s)", (*parameters, list(values))
        listed = json.dumps(list(values))
        return f"{column} IN (SELECT value FROM json_each(%s))", (*parameters, listed)  # noqa: S608


def chunks(items: Sequence[T], size: int = ROWS_AT_ONCE) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def read(queryset: QuerySet[Any], fields: Sequence[str]) -> list[tuple[Any, ...]]:
    """The rows as the database holds them, with dates as ISO text."""
    resolve = queryset.all().query.resolve_ref
    selected = [
        Cast(name, TextField()) if isinstance(resolve(name).output_field, DateField) else name
        for name in fields
    ]
    try:
        sql, parameters = queryset.values_list(*selected).query.sql_with_params()
    except EmptyResultSet:
        return []
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        rows: list[tuple[Any, ...]] = cursor.fetchall()
    return rows


def read_columns(queryset: QuerySet[Any], fields: Sequence[str]) -> dict[str, list[Any]]:
    return as_columns(read(queryset, fields), fields)


def as_columns(rows: Sequence[Row], fields: Sequence[str]) -> dict[str, list[Any]]:
    return {name: [row[place] for row in rows] for place, name in enumerate(fields)}


def insert(
    model: type[Model], fields: Sequence[str], rows: Iterable[Row], *, skip_existing: bool = False
) -> None:
    target = f"{_table(model)} ({', '.join(_columns(model, fields))})"
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        if connection.vendor == "postgresql" and not skip_existing:
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as sink:
                for row in rows:
                    sink.write_row(row)
            return
        # Many rows to a statement, because setting one up costs more than a row does.
        one_row = f"({', '.join(['%s'] * len(fields))})"
        conflict = "ON CONFLICT DO NOTHING" if skip_existing else ""
        # A failure ends the whole transaction, so SQLite need not journal each statement's pages.
        verb = "INSERT OR FAIL" if connection.vendor == "sqlite" else "INSERT"
        for size, statements in groupby(_flat_batches(rows), len):
            values = ", ".join([one_row] * (size // len(fields)))
            sql = f"{verb} INTO {target} VALUES {values} {conflict}"
            cursor.executemany(sql, statements)  # type: ignore[arg-type]  # any iterable will do


def insert_numbered(
    model: type[Model], fields: Sequence[str], rows: Iterable[Row], count: int
) -> Sequence[int]:
    """Gives the ids of the `count` rows, in their order. Call it in a transaction."""
    if not count:
        return []
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)",
                [_table(model), count],
            )
            ids = sorted(pk for (pk,) in cursor)
            insert(model, ["id", *fields], ((pk, *row) for pk, row in zip(ids, rows, strict=True)))
            return compact(ids)
        # SQLite builds each `CHECK ... IN` list anew for every row, which triples the time.
        # One query then holds the new rows to the same constraints.
        cursor.execute("PRAGMA ignore_check_constraints = ON")
        try:
            insert(model, fields, rows)
        finally:
            # On the bare connection, as Django runs nothing more in a failed transaction.
            connection.connection.execute("PRAGMA ignore_check_constraints = OFF")
        cursor.execute("SELECT last_insert_rowid()")
        (last,) = cursor.fetchone()
    added = range(last - count + 1, last + 1)  # SQLite has one writer, so there is no gap
    _check(model, added)
    return added


def _check(model: type[Model], ids: range) -> None:
    checks = (c.condition for c in model._meta.constraints if isinstance(c, CheckConstraint))
    # "Is false", and not "is not true": a constraint lets an unknown through.
    broken = [Exact(ExpressionWrapper(check, BooleanField()), Value(0)) for check in checks]
    if broken and model._base_manager.filter(Q(*broken, _connector=Q.OR), pk__among=ids).exists():
        raise IntegrityError(f"A new {model._meta.verbose_name} breaks a CHECK constraint.")


def compact(ids: Sequence[int]) -> Sequence[int]:
    """Sorted, distinct ids as a range if they have no gap, which is much quicker to look up."""
    return range(ids[0], ids[-1] + 1) if ids and ids[-1] - ids[0] + 1 == len(ids) else ids


def _flat_batches(rows: Iterable[Row]) -> Iterator[list[Any]]:
    remaining = iter(rows)
    while batch := list(chain.from_iterable(islice(remaining, ROWS_IN_A_STATEMENT))):
        yield batch


def update(model: type[Model], fields: Sequence[str], rows: Sequence[Row]) -> None:
    """Each row holds the fields' new values, and then its id."""
    if rows:
        assignments = ", ".join(f"{column} = %s" for column in _columns(model, fields))
        with connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {_table(model)} SET {assignments} WHERE id = %s", rows)  # noqa: S608


def delete(queryset: QuerySet[Any]) -> int:
    """With no signal and no cascade. Gives the number of rows."""
    start = f"DELETE FROM {_table(queryset.model)} WHERE id IN"  # noqa: S608
    return _execute_on(start, queryset.values("pk"))


def copy(queryset: QuerySet[Any], model: type[Model], sources: Mapping[str, str]) -> int:
    """Adds a row to `model` for each one. `sources` says where each of its fields comes from."""
    target = f"{_table(model)} ({', '.join(_columns(model, list(sources)))})"
    selected = queryset.values_list(*sources.values())
    return _execute_on(f"INSERT INTO {target} SELECT * FROM", selected, "AS copied")


def _execute_on(start: str, queryset: QuerySet[Any], end: str = "") -> int:
    try:
        sql, parameters = queryset.order_by().query.sql_with_params()
    except EmptyResultSet:
        return 0
    with connection.cursor() as cursor:
        cursor.execute(f"{start} ({sql}) {end}", parameters)
        return int(cursor.rowcount)


def analyze() -> None:
    """Tell the query planner what a bulk job has made of the tables."""
    # Until it has vacuumed new rows, PostgreSQL visits the table for each one in an index.
    vacuums = connection.vendor == "postgresql" and not connection.in_atomic_block
    command = "VACUUM ANALYZE" if vacuums else "ANALYZE"
    with connection.cursor() as cursor:
        for model in apps.get_models():
            # SQLite would go on taking a small table for small, however it grew.
            if model._base_manager.all()[ANALYZED_FROM - 1 :].exists():
                cursor.execute(f"{command} {_table(model)}")


def _table(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _columns(model: type[Model], fields: Sequence[str]) -> list[str]:
    columns = {field.name: field.column for field in model._meta.concrete_fields}
    return [connection.ops.quote_name(str(columns[name])) for name in fields]
