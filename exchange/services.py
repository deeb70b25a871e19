"""Checking, loading and undoing a file, for the command, the page and the API alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone
from filelock import FileLock

from audit import services as audit
from audit.models import Verb
from core import bulk
from core.errors import Conflict
from core.permissions import Actor, Can, TrustedActor, require
from core.progress import Progress, part, unwatched
from exchange import auditing, forecast, loading, obstacles, reading, storing, undoing
from exchange.footprint import Footprint
from exchange.formats import FORMATS
from exchange.loading import Load
from exchange.models import Import, State
from exchange.models.imports import MAX_NAME_LENGTH
from exchange.sheet import Problem, Sheet
from scoring.services import rescore_all_pending

COMPARING = "Comparing with the records"
UNIQUE_VIOLATION = "23505"


class Outdated(Conflict):
    def __init__(self) -> None:
        super().__init__("The records have changed since the file was checked. Nothing was loaded.")


@dataclass(frozen=True)
class Outcome:
    """Counts of the file's rows."""

    new: int
    changed: int
    unchanged: int
    refused: int
    problems: list[Problem]
    notes: list[str]
    fingerprint: str  # of all that a load writes and overwrites
    flags: dict[str, int] = field(default_factory=dict)  # from a dry run: what would open, by tier
    record: Import | None = None  # once it is loaded

    @property
    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in ["new", "changed", "unchanged", "refused"]}

    @property
    def is_large(self) -> bool:
        return self.new + self.changed >= bulk.ANALYZED_FROM


def ingest(
    *,
    actor: Actor,
    kind: str,
    path: Path,
    options: reading.Options | None = None,
    dry_run: bool = False,
    skip_invalid: bool = False,
    progress: Progress = unwatched,
) -> Outcome:
    """Reads a file, before any lock is taken, and then checks or loads it."""
    require(actor, Can.IMPORT)
    sheet = reading.read(path, FORMATS[kind], options or reading.Options(), part(progress, 0, 0.5))
    rest = part(progress, 0.5, 1)
    if dry_run:
        return check(actor=actor, kind=kind, sheet=sheet, progress=rest)
    record = Import(kind=kind, file_name=path.name[:MAX_NAME_LENGTH], asked_by=actor.username)
    return load(actor=actor, record=record, sheet=sheet, skip_invalid=skip_invalid, progress=rest)


def check(*, actor: Actor, kind: str, sheet: Sheet, progress: Progress = unwatched) -> Outcome:
    """A dry run. It writes nothing and locks nothing."""
    require(actor, Can.IMPORT)
    progress(COMPARING, 0)
    prepared = _prepare(actor, kind, sheet, lock=False)
    progress("Working out the flags", 0.6)
    return replace(_outcome(prepared, sheet), flags=forecast.flags_by_tier(actor, prepared))


def load(
    *,
    actor: Actor,
    record: Import,
    sheet: Sheet,
    skip_invalid: bool = False,
    checked: str = "",
    progress: Progress = unwatched,
) -> Outcome:
    """Writes nothing if a row is refused, unless `skip_invalid`. Scores follow the commit.

    With the fingerprint of a dry run as `checked`, it writes what that found, or nothing.
    """
    require(actor, Can.IMPORT)
    progress(COMPARING, 0)
    if sheet.problems and not skip_invalid and not checked:
        return _outcome(_prepare(actor, record.kind, sheet, lock=False), sheet)
    try:
        with _alone():
            if Import.objects.filter(pk=record.pk, loaded_at__isnull=False).exists():
                raise Conflict(f"{record} has been loaded already.")
            prepared = _prepare(actor, record.kind, sheet, lock=True)
            outcome = _outcome(prepared, sheet)
            if checked and checked != outcome.fingerprint:
                raise Outdated
            writes = outcome.new or outcome.changed
            if (outcome.refused and not skip_invalid) or not (writes or record.pk):
                return outcome
            for name, count in outcome.counts.items():
                setattr(record, name, count)
            record.state = State.LOADED
            record.loaded_by, record.loaded_at = actor.username, timezone.now()
            record.save()
            if writes:
                summary = {**outcome.counts, "digest": outcome.fingerprint}
                storing.store(actor, record, prepared, summary, progress)
            record.finish()
    except IntegrityError as error:
        # On PostgreSQL, nothing can lock an identifier that is not there yet.
        if getattr(error.__cause__, "sqlstate", None) != UNIQUE_VIOLATION:
            raise
        record.loaded_by, record.loaded_at = "", None
        raise Outdated from error
    if outcome.is_large:
        progress("Updating the database's statistics", 0.95)
        bulk.analyze()
    return replace(outcome, record=record)


def score(outcome: Outcome, progress: Progress = unwatched) -> None:
    """For a command, which cannot count on a worker."""
    rescore_all_pending(progress)
    if outcome.is_large:
        bulk.analyze()  # again, for the scores and flags


def why_not_undo(record: Import) -> str:
    """What can be told at a glance. `undo` also looks for work on its records."""
    if record.undone_at:
        return f"{record} has been undone already."
    if not record.loaded_at:
        return f"{record} has not been loaded."
    return "" if record.new or record.changed else f"{record} changed nothing."


def undo(*, actor: Actor, record: Import, progress: Progress = unwatched) -> None:
    """Refused once anyone has worked on its records. Scores follow the commit."""
    require(actor, Can.IMPORT)
    progress("Looking for work on its records", 0)
    with _alone():
        record.refresh_from_db()
        if problem := why_not_undo(record):
            raise Conflict(problem)
        footprint = Footprint(record)
        undoing.lock(footprint)
        if problem := obstacles.in_words(footprint, with_casework=_sees_all(actor)):
            raise Conflict(f"{record} cannot be undone. {problem}")
        progress("Taking it back", 0.1)
        detail = {**auditing.source(record), **undoing.Undoing(actor, footprint).carry_out()}
        audit.record(actor, Verb.IMPORT_UNDONE, footprint.kind.about, "", detail)
        record.state = State.UNDONE
        record.undone_by, record.undone_at = actor.username, timezone.now()
        record.finish()


@contextmanager
def _alone() -> Iterator[None]:
    """One transaction, and no other import's beside it, so that imports have an order."""
    turn = FileLock(settings.HOME.path / "imports.lock")
    with turn, transaction.atomic():
        yield


def _sees_all(actor: Actor) -> bool:
    """What a user is told is kept with the import, for administrators who may see no record."""
    return isinstance(actor, TrustedActor)


def _prepare(actor: Actor, kind: str, sheet: Sheet, *, lock: bool) -> Load:
    return loading.prepare(kind, sheet, lock=lock, quote_stored=_sees_all(actor))


def _outcome(prepared: Load, sheet: Sheet) -> Outcome:
    counts = (prepared.new, prepared.changed, prepared.unchanged, len(sheet.refused()))
    parts = chain([repr(counts).encode()], *(each.as_bytes() for each in prepared.differences))
    return Outcome(*counts, sorted(sheet.problems), sheet.notes, audit.rows_digest(parts))
