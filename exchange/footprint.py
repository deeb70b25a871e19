"""What an import added and overwrote. It says where a record came from, and makes undo possible."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from django.db.models import Max, Model, Q, QuerySet

from audit.models import Event
from complaints.models import Complaint, Respondent
from complaints.services.access import Staff, staff_on
from core import bulk
from episodes.models import Episode
from episodes.vocabulary import DEATH
from exchange.kinds import KINDS
from exchange.loading import Ids, Load
from exchange.models import Added, Import, Overwritten
from exchange.models.imports import table_of
from interventions import withdrawing
from interventions.models import Flag
from interventions.models.flags import FlagQuerySet
from scoring.models import Counted, Run
from scoring.subjects import with_related

Values = dict[str, Any]

STAFF = "staff"  # kept beside a complaint's fields: who had it, since an import may drop them


class Footprint:
    def __init__(self, record: Import) -> None:
        self.record, self.kind = record, KINDS[record.kind]

    def keep_overwritten(self, load: Load) -> None:
        """Before the load is written. A complaint is kept too when only a respondent changes."""
        model, follows = self.kind.model, self.kind.follows
        changes = {change.pk: change for change in load.records.changes}
        for ids in bulk.chunks(load.changed_ids):
            rows = bulk.read(model._default_manager.filter(pk__among=ids), ["id", *follows])
            before = {pk: dict(zip(follows, values, strict=True)) for pk, *values in rows}
            for pk in before.keys() & changes.keys():
                before[pk] |= changes[pk].overwritten
            for pk, staff in staff_on(ids if model is Complaint else []).items():
                before[pk][STAFF] = staff
            self._keep(model, before)
        for parts in load.differences[1:]:
            for some in bulk.chunks(parts.changes):
                self._keep(parts.model, {change.pk: change.overwritten for change in some})

    def keep_added(self, added: Ids, records: Sequence[int]) -> None:
        """With the open flags that rescoring these records could move, which is yet to come."""
        stretches = (
            (self.record.pk, table_of(model), *stretch)
            for model, ids in added.items()
            for stretch in _stretches(ids)
        )
        bulk.insert(Added, ["source", "table", "first_id", "last_id"], stretches)
        self._keep(Flag, withdrawing.states(self._flags(self.kind.subjects(records)).open()))

    def mark_the_moment(self) -> None:
        record = self.record
        record.last_event_id, record.last_run_id = _last_id(Event), _last_id(Run)
        record.last_flag_id, record.last_respondent_id = _last_id(Flag), _last_id(Respondent)

    def added(self, model: type[Model]) -> Sequence[int]:
        rows = self.record.added.filter(table=table_of(model)).order_by("first_id")
        stretches = [range(a, b + 1) for a, b in rows.values_list("first_id", "last_id")]
        return stretches[0] if len(stretches) == 1 else list(chain.from_iterable(stretches))

    def overwritten(self, model: type[Model]) -> Iterator[dict[int, Values]]:
        """A chunk at a time: by id, the values to put back."""
        for ids in bulk.chunks(self.overwritten_ids(model)):
            rows = Overwritten.objects.filter(table=table_of(model), record_id__among=ids)
            found = bulk.read(rows, ["source", "record_id", "before"])
            yield {pk: json.loads(was) for source, pk, was in found if source == self.record.pk}

    def overwritten_ids(self, model: type[Model]) -> list[int]:
        rows = self.record.overwritten.filter(table=table_of(model))
        return sorted(pk for (pk,) in bulk.read(rows, ["record_id"]))

    def earlier_staff(self) -> dict[int, Staff]:
        cases = chain.from_iterable(chunk.items() for chunk in self.overwritten(Complaint))
        return {pk: Staff(*values[STAFF]) for pk, values in cases if STAFF in values}

    def earlier_flags(self) -> Iterator[dict[int, Values]]:
        """Without those that `hand_on` has left with no earlier state."""
        for chunk in self.overwritten(Flag):
            yield {pk: state for pk, state in chunk.items() if state}

    def stays_of_the_dead(self) -> list[int]:
        """Every stay of the patients who die in one of its own."""
        deaths = Episode.objects.filter(pk__among=self.records, destination=DEATH)
        stays = Episode.objects.filter(patient_id__in=deaths.values("patient_id"))
        return list(stays.values_list("pk", flat=True))

    @cached_property
    def records(self) -> Sequence[int]:
        return joined(self.overwritten_ids(self.kind.model), self.added(self.kind.model))

    @cached_property
    def subjects(self) -> Collection[int]:
        return self.kind.subjects(self.records)

    def to_rescore(self) -> list[int]:
        """With those for whom one of its complaints once counted, whose history may lose scores."""
        counted = Counted.objects.filter(complaint__id__among=self.added(Complaint))
        once = (pk for (pk,) in bulk.read(counted, ["practitioner"]))
        return with_related(self.kind.subject, [*self.subjects, *once])

    def flags_since(self) -> QuerySet[Flag]:
        flags = self._flags(self.subjects)
        if self.kind.model is Episode:
            # A death that it took back may have freed the patient's other stays.
            flags |= Flag.objects.filter(backlog=True, episode__in=self._other_stays)
        inherited = self.record.overwritten.filter(table=table_of(Flag), before=json.dumps({}))
        since = Q(pk__gt=self.record.last_flag_id) | Q(pk__in=inherited.values("record_id"))
        return flags.filter(since)

    @cached_property
    def _other_stays(self) -> QuerySet[Episode]:
        patients = set()
        for earlier in self.overwritten(Episode):
            stays = Episode.objects.filter(pk__among=earlier.keys())
            for pk, patient in bulk.read(stays, ["id", "patient_id"]):
                patients.add(earlier[pk].get("patient_id", patient))
        return Episode.objects.filter(patient_id__among=patients)

    def hand_on(self, flags: Mapping[int, Values]) -> None:
        """A later import saw these flags as this one left them, and must not bring that back.

        One with no values would not have been open, so it counts as the later import's own.
        """
        theirs = Overwritten.objects.filter(
            table=table_of(Flag),
            record_id__among=flags.keys(),
            source__last_event_id__gt=self.record.last_event_id,
        )
        rows = [
            (json.dumps(flags[flag]), pk) for pk, flag in bulk.read(theirs, ["id", "record_id"])
        ]
        bulk.update(Overwritten, ["before"], rows)

    def forget(self) -> None:
        bulk.delete(self.record.overwritten.all())
        bulk.delete(self.record.added.all())

    def _flags(self, subjects: Collection[int]) -> FlagQuerySet:
        kind = self.kind.subject
        return Flag.objects.filter((f"{kind}__id__among", subjects), (f"{kind}__isnull", False))

    def _keep(self, model: type[Model], before: Mapping[int, Values]) -> None:
        source, table = self.record.pk, table_of(model)
        rows = ((source, table, pk, json.dumps(values)) for pk, values in before.items())
        bulk.insert(Overwritten, ["source", "table", "record_id", "before"], rows)


def joined(changed: Sequence[int], added: Sequence[int]) -> Sequence[int]:
    return bulk.compact(sorted([*changed, *added])) if changed else added


def _stretches(ids: Sequence[int]) -> list[tuple[int, int]]:
    if not ids or isinstance(ids, range):
        return [(ids[0], ids[-1])] if ids else []
    runs = np.split(ids, np.flatnonzero(np.diff(ids) > 1) + 1)
    return [(int(run[0]), int(run[-1])) for run in runs]


def _last_id(model: type[Model]) -> int:
    return model._default_manager.aggregate(last=Max("pk"))["last"] or 0
