"""The migration operation that makes a table append-only, on both databases."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ProjectState

POSTGRESQL_FUNCTION = """
CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' is append-only';
END $$
"""


class AppendOnly(Operation):
    """Refuse deletes and updates, but for `mutable` columns and one filling of `set_once` ones.

    SQLite drops a table's triggers when a migration remakes it, so such a migration repeats this.
    """

    reversible = False

    def __init__(
        self, model_name: str, *, mutable: Sequence[str] = (), set_once: Sequence[str] = ()
    ) -> None:
        self.model_name = model_name
        self.mutable = mutable
        self.set_once = set_once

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
        write = _postgresql if schema_editor.connection.vendor == "postgresql" else _sqlite
        for statement in write(meta.db_table, self._refusals(meta)):
            schema_editor.execute(statement)

    def _refusals(self, meta: Any) -> dict[str, tuple[str, str]]:
        """For each trigger's name, its event and its condition."""
        exempt = {*self.mutable, *self.set_once}
        fixed = ", ".join(f'"{f.column}"' for f in meta.concrete_fields if f.column not in exempt)
        return {
            "delete": ("DELETE", "TRUE"),
            "update": (f"UPDATE OF {fixed}", "TRUE"),
            **{
                column: (f'UPDATE OF "{column}"', f'OLD."{column}" IS NOT NULL')
                for column in self.set_once
            },
        }


def _sqlite(table: str, refusals: dict[str, tuple[str, str]]) -> Iterator[str]:
    for name, (event, condition) in refusals.items():
        yield f"DROP TRIGGER IF EXISTS {table}_keep_{name}"
        yield (
            f"CREATE TRIGGER {table}_keep_{name} BEFORE {event} ON {table} WHEN {condition}"
            f" BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
        )


def _postgresql(table: str, refusals: dict[str, tuple[str, str]]) -> Iterator[str]:
    yield POSTGRESQL_FUNCTION
    yield (
        f"CREATE OR REPLACE TRIGGER keep_truncate BEFORE TRUNCATE ON {table}"
        " EXECUTE FUNCTION refuse_change()"
    )
    for name, (event, condition) in refusals.items():
        yield (
            f"CREATE OR REPLACE TRIGGER keep_{name} BEFORE {event} ON {table}"
            f" FOR EACH ROW WHEN ({condition}) EXECUTE FUNCTION refuse_change()"
        )
