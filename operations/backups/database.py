"""What SQLite and PostgreSQL each do in their own way: snapshots, triggers and sequences."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import connection
from django.db.models import AutoField

from operations.backups.schema import Tables

BEGIN_READING = {
    "sqlite": "BEGIN DEFERRED",  # `atomic` would take the one write lock
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}
SEQUENCE = "pg_get_serial_sequence(%s, %s)"


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query sees the database as the first one did, and no writer waits."""
    _run(BEGIN_READING[connection.vendor])
    try:
        yield
    finally:
        _run("ROLLBACK")


@contextmanager
def refilling(tables: Tables) -> Iterator[None]:
    """Empties the tables, and lifts their triggers for a while. Call it in a transaction."""
    names = [connection.ops.quote_name(table) for table in tables]
    if connection.vendor == "postgresql":
        lift = [f"ALTER TABLE {name} DISABLE TRIGGER USER" for name in names]
        put_back = [f"ALTER TABLE {name} ENABLE TRIGGER USER" for name in names]
    else:
        triggers = dict(_run("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"))
        lift, put_back = [f"DROP TRIGGER {name}" for name in triggers], list(triggers.values())
    for statement in [*lift, *(f"DELETE FROM {name}" for name in names)]:  # noqa: S608
        _run(statement)
    yield
    connection.check_constraints()
    for statement in put_back:
        _run(statement)


def last_ids(tables: Tables) -> dict[str, int]:
    """Often above a table's highest id. The trail names deleted rows, so no id is used again."""
    found = {}
    for table, model in tables.items():
        if not isinstance(key := model._meta.pk, AutoField):
            continue
        if connection.vendor == "postgresql":
            rows = _run(f"SELECT pg_sequence_last_value({SEQUENCE})", table, key.column)
        else:
            rows = _run("SELECT seq FROM sqlite_sequence WHERE name = %s", table)
        if rows and rows[0][0]:
            found[table] = rows[0][0]
    return found


def set_last_ids(tables: Tables, ids: Mapping[str, int]) -> None:
    for table, last in ids.items():
        if connection.vendor == "postgresql":
            _run(f"SELECT setval({SEQUENCE}, %s)", table, tables[table]._meta.pk.column, last)
        else:
            _run("DELETE FROM sqlite_sequence WHERE name = %s", table)
            _run("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table, last)


def _run(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return list(cursor.fetchall()) if cursor.description else []
