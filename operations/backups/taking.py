"""Takes a backup while others go on writing."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.models import FileField
from django.utils import timezone

from audit import chain
from audit import services as audit
from audit.models import About, Verb
from core.errors import Refused
from core.permissions import TrustedActor
from operations.backups import archive, database, manifest, rows, schema
from operations.backups.manifest import FILES, HOME_VALUES, READS, ROWS, Manifest

# A session that has ended since must not come back with a restore.
LEFT_OUT = {"django_session"}


@dataclass
class Backup:
    path: Path
    made_at: datetime = field(default_factory=timezone.now)
    sha256: str = ""
    lost_files: list[str] = field(default_factory=list)

    def record(self, actor: TrustedActor) -> None:
        detail = {"file": str(self.path), "made_at": self.made_at, "sha256": self.sha256}
        lost = {"lost_files": len(self.lost_files)}
        audit.record(actor, Verb.BACKUP_TAKEN, About.SETTING, "backup", detail | lost)


def back_up(*, actor: TrustedActor, path: Path) -> Backup:
    if settings.SIMULATED:
        raise Refused("The demo is never backed up, so that its logins cannot reach a real home.")
    _require_room(path)
    backup = _write(path.resolve())
    backup.record(actor)
    return backup


def before_upgrade() -> Backup | None:
    """Of a SQLite home that is about to be migrated. Record it once the trail's tables are new."""
    if connection.vendor != "sqlite" or settings.SIMULATED:
        return None
    applied = schema.applied()
    if not (applied and settings.HOME.read(chain.KEY_FILE) and schema.known() - set(applied)):
        return None
    (folder := settings.HOME.path / "backups").mkdir(exist_ok=True)
    # Named by its state: an upgrade that keeps failing neither fills the disk nor loses the first.
    return _write(folder / f"before-migration-{len(applied) + 1}.tar.gz")


def _require_room(path: Path) -> None:
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise Refused(f"{path} is not a file. Give the backup's own name.")
    if path.exists() and path.stat().st_size:
        try:
            manifest.read(path)
        except archive.Damaged:
            raise Refused(f"{path} exists and is not a backup, so it is not replaced.") from None


def _write(path: Path) -> Backup:
    backup = Backup(path)
    # Before the snapshot, so the head is never ahead of the trail, and no view falls between.
    head, reads = chain.read_head(), list(_waiting_reads())
    with database.snapshot():
        migrations = schema.applied()
        if not migrations:
            raise Refused("The database is empty. Is DATABASE_URL as it is for `serve`?")
        schema.require_known(migrations, "The database")
        tables = {t: m for t, m in schema.tables_after(migrations).items() if t not in LEFT_OUT}
        contents = Manifest(
            made_at=backup.made_at,
            migrations=migrations,
            columns={table: rows.columns(model) for table, model in tables.items()},
            last_ids=database.last_ids(tables),
            home={name: settings.HOME.read(name) for name in HOME_VALUES},
            head=head,
        )
        with closing(_parts([contents.as_part(), *reads], tables, backup)) as parts:
            backup.sha256 = archive.write(path, parts)
    return backup


def _parts(
    first: list[archive.Part], tables: schema.Tables, backup: Backup
) -> Generator[archive.Part, None, None]:
    yield from first
    for table, model in tables.items():
        for number, part in enumerate(rows.dump(model)):
            yield f"{ROWS}/{table}/{number}.jsonl", part
    for name in _attachments(tables):
        try:
            yield f"{FILES}/{name}", (settings.HOME.files / name).read_bytes()
        except FileNotFoundError:
            backup.lost_files.append(name)  # no reason to leave everything else unsaved


def _attachments(tables: schema.Tables) -> Iterator[str]:
    """By the snapshot's rows, as the folder may hold a file that is still being written."""
    for model in tables.values():
        for column in model._meta.concrete_fields:
            if isinstance(column, FileField):
                named = model._base_manager.filter(**{f"{column.name}__gt": ""})
                yield from named.values_list(column.name, flat=True).iterator()


def _waiting_reads() -> Iterator[archive.Part]:
    for file in settings.HOME.reads.glob("*"):
        with suppress(FileNotFoundError):  # it has just been moved into the trail
            yield f"{READS}/{file.name}", file.read_bytes()
