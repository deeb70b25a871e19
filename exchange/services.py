from dataclasses import dataclass
from pathlib import Path

from django.db import transaction

from audit import services as audit
from audit.models import Verb
from core import bulk
from core.permissions import Actor, Can, require
from exchange import sheet as sheets
from exchange.auditing import record_changes
from exchange.formats import FORMATS
from exchange.loading import LOADS


@dataclass(frozen=True)
class Outcome:
    """Counts of the file's rows."""

    new: int
    changed: int
    unchanged: int
    problems: list[sheets.Problem]

    @property
    def refused(self) -> int:
        return len({problem.row for problem in self.problems})

    @property
    def is_large(self) -> bool:
        return self.new + self.changed >= bulk.ANALYZED_FROM


def ingest(
    *, actor: Actor, kind: str, path: Path, dry_run: bool = False, skip_invalid: bool = False
) -> Outcome:
    """Writes nothing if any row is refused, unless `skip_invalid`."""
    require(actor, Can.IMPORT)
    layout = FORMATS[kind]
    sheet = sheets.read(path, layout)  # the slow part, before any lock
    with transaction.atomic():
        load = LOADS[kind](sheet)
        unchanged = len(sheet.numbers) - load.new - load.changed
        outcome = Outcome(load.new, load.changed, unchanged, sorted(sheet.problems))
        if dry_run or (sheet.problems and not skip_invalid) or not (load.new or load.changed):
            return outcome
        load.write()
        detail = {
            "file": path.name,
            "new": outcome.new,
            "changed": outcome.changed,
            "refused": outcome.refused,
            "digest": audit.rows_digest(b for d in load.differences for b in d.as_bytes()),
        }
        audit.record(actor, Verb.FILE_IMPORTED, layout.about, "", detail)
        record_changes(actor, layout.about, load.differences, path.name)
    if outcome.is_large:
        bulk.analyze()
    return outcome
