"""The tables as they stood after some migrations, which need not be all of this release's."""

from collections.abc import Collection
from pathlib import Path

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from operations.backups.manifest import from_later_release

Migrations = Collection[tuple[str, str]]
Tables = dict[str, type[Model]]


def applied() -> list[tuple[str, str]]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def known() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.nodes)


def require_known(migrations: Migrations, of: Path | str) -> None:
    if unknown := set(migrations) - known():
        raise from_later_release(of, f"this one lacks its migration {'.'.join(min(unknown))}")


def tables_after(migrations: Migrations) -> Tables:
    apps = MigrationLoader(None).project_state(list(migrations)).apps
    return {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def migrate(migrations: Migrations) -> None:
    """Applies these and no others, inside the caller's transaction."""
    executor = MigrationExecutor(connection, _settle)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in everything if (step[0].app_label, step[0].name) in migrations]
    executor.migrate([], plan)


def _settle(action: str, *_: object) -> None:
    # PostgreSQL alters no table whose foreign keys are still to be checked.
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()
