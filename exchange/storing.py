"""Writes a prepared load, with all that must share its transaction."""

from itertools import compress

from django.db import connection

from audit import services as audit
from audit.models import Verb
from core import bulk
from core.permissions import Actor
from core.progress import Progress
from core.signals import bulk_saved
from exchange import auditing, changes
from exchange.footprint import Footprint, joined
from exchange.loading import RESPONDENT_KEY, ComplaintLoad, Load
from exchange.models import Import


def store(
    actor: Actor, record: Import, prepared: Load, summary: audit.Values, progress: Progress
) -> None:
    footprint, source = Footprint(record), auditing.source(record)
    kind, changed = footprint.kind, prepared.records.changes
    progress("Writing the records", 0.2)
    footprint.keep_overwritten(prepared)
    added = prepared.write()
    ids = joined(prepared.changed_ids, added[kind.model])
    footprint.keep_added(added, ids)
    progress("Indexing", 0.5)
    if connection.vendor == "postgresql" and len(ids) >= bulk.ANALYZED_FROM:
        # Were it to go on taking these tables for empty, each join that follows would be quadratic.
        bulk.analyze()
    bulk_saved.send(kind.model, ids=ids, replaced=changes.replaced(changed), undoing=False)
    progress("Writing the audit trail", 0.9)
    audit.record(actor, Verb.FILE_IMPORTED, kind.about, "", {**source, **summary})
    if isinstance(prepared, ComplaintLoad):
        parts = prepared.respondents
        stored = compress(prepared.complaint_ids, parts.is_new)
        moved = dict.fromkeys(compress(parts.new_rows(RESPONDENT_KEY), stored), "added")
        auditing.record_complaints(actor, changed, parts.changes, moved, source)
    else:
        auditing.record_changes(actor, kind, changed, source)
    footprint.mark_the_moment()
