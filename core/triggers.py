"""The migration operation that makes a table append-only, on both databases."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ProjectState

POSTGRESQL_FUNCTION = """
CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' is append-only';
END $$
"""
TRIGGERS_IN_FORCE = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A')",
}


class AppendOnly(Operation):
    """Refuse deletes and updates, but for `mutable` columns and one filling of `set_once` ones.

    An `erasable` table allows deletes. SQLite's REPLACE deletes without firing a trigger, so each
    insert is checked too, except in a `bulk` table, which that would slow.

    With an `archive`, a row may be deleted once that model holds a copy, under its `original_id`.

    SQLite drops a table's triggers when a migration remakes it, so such a migration repeats this.
    """

    reversible = False

    def __init__(
        self,
        model_name: str,
        *,
        mutable: Sequence[str] = (),
        set_once: Sequence[str] = (),
        erasable: bool = False,
        bulk: bool = False,
        archive: str = "",
    ) -> None:
        self.model_name = model_name
        self.mutable = mutable
        self.set_once = set_once
        self.erasable = erasable
        self.bulk = bulk
        self.archive = archive

    def describe(self) -> str:
        return f"Make {self.model_name} append-only"

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        """Triggers are no part of Django's model state."""

    def database_forwards(
        self,
        app_label: str,
        schema_editor: BaseDatabaseSchemaEditor,
        from_state: ProjectState,
        to_state: ProjectState,
    ) -> None:
        meta = to_state.apps.get_model(app_label, self.model_name)._meta
        vendor = schema_editor.connection.vendor
        write = _postgresql if vendor == "postgresql" else _sqlite
        archived = "FALSE"
        if self.archive:
            archive = to_state.apps.get_model(app_label, self.archive)._meta
            archived = self._copy_exists(meta, archive, schema_editor)
        for statement in write(meta.db_table, self.refusals(meta, vendor, archived)):
            schema_editor.execute(statement)

    def _copy_exists(self, meta: Any, archive: Any, editor: BaseDatabaseSchemaEditor) -> str:
        postgresql = editor.connection.vendor == "postgresql"
        row, same = ("($1)", "IS NOT DISTINCT FROM") if postgresql else ("OLD", "IS")
        kept = [f.column for f in meta.concrete_fields if f.column not in {"id", *self.mutable}]
        alike = " AND ".join(f'"{column}" {same} {row}."{column}"' for column in kept)
        found = (
            f"EXISTS (SELECT 1 FROM {archive.db_table} WHERE original_id = {row}.id AND {alike})"  # noqa: S608
        )
        if not postgresql:
            return found
        # There, a trigger's condition may call a function but hold no subquery.
        name = f"{meta.db_table}_is_archived"
        editor.execute(
            f"CREATE OR REPLACE FUNCTION {name}({meta.db_table}) RETURNS boolean"
            f" LANGUAGE sql AS $$ SELECT {found} $$"
        )
        return f"{name}(OLD)"

    def refusals(
        self, meta: Any, vendor: str, archived: str = "FALSE"
    ) -> dict[str, tuple[str, str]]:
        """For each trigger's name, its event and its condition."""
        exempt = {*self.mutable, *self.set_once}
        fixed = ", ".join(f'"{f.column}"' for f in meta.concrete_fields if f.column not in exempt)
        refusals = {"update": (f"UPDATE OF {fixed}", "TRUE")}
        for column in self.set_once:
            refusals[column] = (f'UPDATE OF "{column}"', f'OLD."{column}" IS NOT NULL')
        if not self.erasable:
            refusals["delete"] = ("DELETE", f"NOT {archived}")
        if vendor == "postgresql":
            refusals["truncate"] = ("TRUNCATE", "TRUE")
        elif not self.bulk:
            refusals["replace"] = ("INSERT", _key_is_taken(meta))
        return {f"{meta.db_table}_keep_{name}": refusal for name, refusal in refusals.items()}


def missing() -> list[str]:
    """The triggers that the migrations made, and that have since been dropped or disabled."""
    expected = {
        name
        for (app_label, _), migration in MigrationLoader(None).graph.nodes.items()
        for operation in migration.operations
        if isinstance(operation, AppendOnly)
        for name in operation.refusals(
            apps.get_model(app_label, operation.model_name)._meta, connection.vendor
        )
    }
    with connection.cursor() as cursor:
        cursor.execute(TRIGGERS_IN_FORCE[connection.vendor])
        return sorted(expected - {name for (name,) in cursor.fetchall()})


def _key_is_taken(meta: Any) -> str:
    keys = [
        *([field.column] for field in meta.concrete_fields if field.unique),
        *([meta.get_field(n).column for n in c.fields] for c in meta.total_unique_constraints),
    ]
    matches = (" AND ".join(f'"{column}" = NEW."{column}"' for column in key) for key in keys)
    return " OR ".join(f"EXISTS (SELECT 1 FROM {meta.db_table} WHERE {m})" for m in matches)  # noqa: S608


def _sqlite(table: str, refusals: dict[str, tuple[str, str]]) -> Iterator[str]:
    for name, (event, condition) in refusals.items():
        yield f"DROP TRIGGER IF EXISTS {name}"
        yield (
            f"CREATE TRIGGER {name} BEFORE {event} ON {table} WHEN {condition}"
            f" BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
        )


def _postgresql(table: str, refusals: dict[str, tuple[str, str]]) -> Iterator[str]:
    yield POSTGRESQL_FUNCTION
    for name, (event, condition) in refusals.items():
        each = "STATEMENT" if event == "TRUNCATE" else "ROW"
        yield (
            f"CREATE OR REPLACE TRIGGER {name} BEFORE {event} ON {table}"
            f" FOR EACH {each} WHEN ({condition}) EXECUTE FUNCTION refuse_change()"
        )
