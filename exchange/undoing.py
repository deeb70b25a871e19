"""Takes an import back: its rows, the values that it overwrote, and its flags.

Evidence is never destroyed. The trail keeps every event, a subject who stays keeps their history,
and the scores of one who goes are moved to an archive.
"""

from collections.abc import Collection, Iterator, Sequence

from django.db import connection

from audit import services as audit
from audit.models import Verb
from complaints.models import Complaint, Respondent
from complaints.services.access import give_back
from core import bulk
from core.models import Record
from core.permissions import Actor
from core.signals import bulk_saved
from exchange import auditing, changes
from exchange.changes import Change
from exchange.footprint import STAFF, Footprint
from exchange.loading import RESPONDENT_KEY
from exchange.obstacles import DERIVED, pointing_at
from interventions import withdrawing
from interventions.services import corrections
from scoring import retiring
from scoring.engine.card import Kind
from scoring.models import Cause, Census, Counted, Snapshot
from scoring.receivers import owe_rescore
from scoring.subjects import TABLES


def lock(footprint: Footprint) -> None:
    """Fully, so that nothing can come to point at a row between the check and its removal."""
    if connection.features.has_select_for_update:
        if footprint.kind.model is Complaint:
            _lock(Complaint, footprint.records)
        # All at once and in order, as a rescore does, so that the two cannot deadlock.
        _lock(TABLES[footprint.kind.subject].model, bulk.compact(footprint.to_rescore()))


def _lock(model: type[Record], ids: Collection[int]) -> None:
    rows = model._default_manager.filter(pk__among=ids)
    bulk.read(rows.order_by("pk").select_for_update(), ["id"])


class Undoing:
    def __init__(self, actor: Actor, footprint: Footprint) -> None:
        self._actor, self._footprint, self._kind = actor, footprint, footprint.kind
        self._source = auditing.source(footprint.record, undoing=True)
        self._added = footprint.added(footprint.kind.model)
        # The subjects that go. A complaint is none.
        self._gone = () if self._kind.model is Complaint else self._added

    def carry_out(self) -> audit.Values:
        """Gives the counts for its audit event."""
        footprint, kind, model = self._footprint, self._kind.subject, self._kind.model
        gone = self._gone if isinstance(self._gone, range) else set(self._gone)
        staying = [pk for pk in footprint.to_rescore() if pk not in gone]
        flags = footprint.flags_since()
        theirs = flags.filter((f"{kind}__id__among", self._gone)).values_list("pk", flat=True)
        withdrawn = withdrawing.withdraw(self._actor, kind, list(theirs), self._source)
        retired = self._retire_scores()
        cancelled = corrections.ended_by_death(staying if kind is Kind.EPISODE else [])

        restored = list(self._reversed(model, [self._kind.key]))
        changes.write(model, restored)
        if model is Complaint:
            self._restore_respondents(restored)
        else:
            auditing.record_changes(self._actor, self._kind, restored, self._source)
        self._remove_records()
        changed = footprint.overwritten_ids(model)
        bulk_saved.send(model, ids=changed, replaced=changes.replaced(restored), undoing=True)
        give_back(footprint.earlier_staff())
        corrections.resume_for_the_living(cancelled)

        for earlier in footprint.earlier_flags():
            withdrawing.put_back(self._actor, kind, earlier, self._source)
            footprint.hand_on(earlier)
        withdrawn += withdrawing.reconsider(self._actor, kind, flags, self._source)
        footprint.hand_on({pk: {} for pk in flags.values_list("pk", flat=True)})
        owe_rescore(kind, staying, Cause.IMPORT_UNDONE)
        footprint.forget()
        return {
            "removed": len(self._added),
            "restored": len(changed),
            "flags_withdrawn": withdrawn,
            retiring.RETIRED: retired,
        }

    def _retire_scores(self) -> int:
        """Also those that told of a restricted case, which nothing would hide once it has gone."""
        kind, record = self._kind.subject, self._footprint.record
        scores = Snapshot.objects.filter((f"{kind}__isnull", False))
        if self._kind.model is not Complaint:
            return retiring.retire(scores.filter((f"{kind}__id__among", self._gone)))
        secret = Counted.objects.filter(
            complaint__id__among=self._added, complaint__restricted=True
        )
        told = scores.filter(practitioner__in=secret.values("practitioner"))
        return retiring.retire(told.filter(run__gt=record.last_run_id))

    def _reversed(self, model: type[Record], key: Sequence[str]) -> Iterator[Change]:
        for earlier in self._footprint.overwritten(model):
            fields = sorted({name for values in earlier.values() for name in values} - {STAFF})
            rows = model._default_manager.filter(pk__among=earlier.keys()).order_by("pk")
            for row in bulk.read(rows, ["id", *key, *fields]):
                pk, now = row[0], row[1 + len(key) :]
                then = tuple(map(earlier[pk].get, fields, now))
                if then != now:
                    yield Change.between(pk, row[1 : 1 + len(key)], fields, now, then)

    def _restore_respondents(self, complaints: list[Change]) -> None:
        restored = list(self._reversed(Respondent, RESPONDENT_KEY))
        changes.write(Respondent, restored)
        added = Respondent.objects.filter(pk__among=self._footprint.added(Respondent))
        joined = bulk.read(added.exclude(complaint__id__among=self._added), RESPONDENT_KEY)
        moved = dict.fromkeys(joined, "removed")
        auditing.record_complaints(self._actor, complaints, restored, moved, self._source)
        bulk.delete(added)

    def _remove_records(self) -> None:
        kind, ids = self._kind, self._added
        records = kind.model._default_manager.filter(pk__among=ids)
        audit.record_batch(
            self._actor,
            Verb.IMPORT_UNDONE,
            kind.about,
            size=len(ids),
            details=lambda: (
                (key, {"removed": pk})
                for some in bulk.chunks(ids)
                for key, pk in bulk.read(records.filter(pk__among=some), [kind.key, "id"])
            ),
            common=self._source,
        )
        if kind.subject is Kind.PRACTITIONER:
            Census.objects.all().delete()  # the next sweep counts afresh
        for rows in pointing_at(kind.model, ids):
            if rows.model in DERIVED:
                bulk.delete(rows)
        bulk.delete(records)
