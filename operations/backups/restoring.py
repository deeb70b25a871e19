"""Fills an empty home and database from a backup, wholly or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.db import DataError, IntegrityError, connection, transaction
from django.utils import timezone
from filelock import FileLock

from audit import chain
from audit import services as audit
from audit.models import About, Verb
from core import bulk
from core.errors import Refused
from core.home import RESTORING
from core.permissions import TrustedActor
from operations.backups import archive, database, manifest, rows, schema
from operations.backups.manifest import FILES, HOME_VALUES, READS, Manifest
from operations.installation import install


def restore(*, actor: TrustedActor, path: Path) -> Manifest:
    contents = manifest.read(path)
    archive.check(path)
    schema.require_known(contents.migrations, path)
    settings.HOME.create()
    with timezone.override(contents.home["time-zone"]):
        with FileLock(settings.HOME.path / "init.lock"):
            _require_empty()
            # SQLite can alter tables in a transaction only if its checks were off beforehand.
            with _filling_home(), connection.constraint_checks_disabled(), transaction.atomic():
                _fill(path, contents)
                detail = {"file": str(path.resolve()), "made_at": contents.made_at}
                audit.record(actor, Verb.BACKUP_RESTORED, About.SETTING, "backup", detail)
        install()
    bulk.analyze()
    return contents


def _require_empty() -> None:
    home = settings.HOME
    if not home.read(RESTORING) and (_own_files() or any(home.files.glob("*"))):
        raise Refused(f"{home.path} is in use. Set FOREWARN_HOME to a new folder.")
    if connection.introspection.table_names():
        raise Refused("The database has tables already. Restore into an empty one.")


@contextmanager
def _filling_home() -> Iterator[None]:
    """If the process is killed, its mark keeps other commands off what it leaves."""
    home = settings.HOME
    home.write(RESTORING, "A restore is running, or was cut off.")
    _clear_home()
    try:
        yield
    except BaseException:
        # An interruption may come just after the commit, and then the home must stay.
        if not connection.introspection.table_names():
            _clear_home()
        (home.path / RESTORING).unlink()
        raise
    (home.path / RESTORING).unlink()


def _own_files() -> list[Path]:
    patterns = [*HOME_VALUES, "audit-head.*", f"{settings.HOME.reads.name}/*"]
    return [file for pattern in patterns for file in settings.HOME.path.glob(pattern)]


def _clear_home() -> None:
    home = settings.HOME
    for file in _own_files():
        file.unlink()
    if home.files.exists():
        shutil.rmtree(home.files)


def _fill(path: Path, contents: Manifest) -> None:
    """Makes the tables as they were, fills them, and upgrades them as `init` would have."""
    for name in contents.home.keys() & HOME_VALUES:  # `install` makes any that is newer
        settings.HOME.write(name, contents.home[name])
    if contents.head is not None:
        chain.write_head(contents.head)
    schema.migrate(contents.migrations)
    tables = schema.tables_after(contents.migrations)
    folders = {FILES: settings.HOME.files, READS: settings.HOME.reads}
    with database.refilling(tables):
        for name, content in archive.read(path):
            match PurePosixPath(name).parts:
                case [manifest.ROWS, table, _] if table in tables:
                    _load(tables, table, contents, content)
                case [folder, *inside] if folder in folders and inside and ".." not in inside:
                    _save(folders[folder].joinpath(*inside), content)
                case [manifest.NAME]:
                    pass
                case _:
                    raise archive.Damaged(path)
    database.set_last_ids(tables, contents.last_ids)
    schema.migrate(schema.known())


def _load(tables: schema.Tables, table: str, contents: Manifest, part: bytes) -> None:
    try:
        rows.load(tables[table], contents.columns[table], part)
    except (DataError, IntegrityError) as error:
        raise Refused(f"Nothing was restored. A row of {table} was refused: {error}") from None


def _save(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    archive.sync(file)
