"""The flags that a load would open. The engine and the flag rule are given supposed records."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, count
from typing import Any

from django.utils import timezone

from complaints.models import Complaint
from core import bulk
from core.permissions import Actor
from episodes.models import Episode
from episodes.vocabulary import DEATH
from exchange import changes
from exchange.changes import Row
from exchange.kinds import KINDS
from exchange.loading import ComplaintLoad, Load
from exchange.merging import Differences
from interventions.models import Ground
from interventions.planning import Situation, out_of_reach, would_open
from scoring import calculation as engine
from scoring.engine.card import Kind
from scoring.engine.episodes import EPISODE_FIELDS
from scoring.engine.practitioners import PROFILE_FIELDS, REGISTER_FIELDS
from scoring.engine.tiers import TIERS
from scoring.subjects import BATCH_SIZE, merges, with_related

BATCH = BATCH_SIZE[Kind.PRACTITIONER]


def flags_by_tier(actor: Actor, load: Load) -> dict[str, int]:
    if isinstance(load, ComplaintLoad):
        tiers = _for_complaints(_Sight(actor), load)
    elif load.records.model is Episode:
        tiers = _for_episodes(load.records)
    else:
        tiers = _for_register(_Sight(actor), load.records)
    counts = Counter(tiers)
    return {tier: counts[tier] for tier in TIERS if counts[tier]}


class _Sight:
    """Reckons as if the cases hidden from the actor did not exist, or one row could find them."""

    def __init__(self, actor: Actor) -> None:
        hidden = Complaint.objects.filter(pk__in=Complaint.objects.hidden_from(actor))
        self._cases = set(hidden.values_list("pk", flat=True))
        grounds = Ground.objects.filter(complaint__among=self._cases)
        self._flagged = set(grounds.values_list("flag__practitioner", flat=True))

    def tiers(self, rows: engine.Columns, parts: list[Row], merged: dict[int, int]) -> list[str]:
        seen = [part for part in parts if part[0] not in self._cases]
        records = engine.PractitionerRecords(rows, engine.complaint_columns(seen, merged), merged)
        calculation = engine.calculate_from(records, rows["id"])
        stored = Situation.stored(calculation)
        situation = replace(
            stored, open_flags=self._seen(stored.open_flags), decided=self._seen(stored.decided)
        )
        return list(would_open(calculation, situation).values())

    def _seen(self, by_subject: dict[int, Any]) -> dict[int, Any]:
        return {pk: each for pk, each in by_subject.items() if pk not in self._flagged}


def _for_register(sight: _Sight, entries: Differences) -> Iterator[str]:
    """A new entry has no complaint yet, and no card gives a tier without one."""
    places = sorted((change.pk, place) for place, change in entries.changed.items())
    for batch in bulk.chunks(places, BATCH):
        rows = [
            (pk, ",".join(entries.row(n, PROFILE_FIELDS)), *entries.row(n, REGISTER_FIELDS[2:]))
            for pk, n in batch
        ]
        register = bulk.as_columns(rows, REGISTER_FIELDS)
        merged = merges(register["id"])
        yield from sight.tiers(register, engine.counted_parts(register["id"], merged), merged)


def _for_complaints(sight: _Sight, load: ComplaintLoad) -> Iterator[str]:
    received: dict[int, str] = {}
    given: dict[int, dict[int, str | None]] = {}  # by record and complaint: issues, if it counts
    unused_ids: dict[str, int] = {}
    fields = ["reference", "practitioner", "received", "issues", "excluded"]
    for place in load.places:
        reference, record, day, issues, excluded = load.respondents.row(place, fields)
        pk = load.complaint_ids[place] or unused_ids.setdefault(reference, -1 - place)
        received[pk] = day
        if record:
            given.setdefault(record, {})[pk] = None if excluded else issues
    named = {*given, *KINDS["complaints"].subjects(load.changed_ids)}
    for ids in bulk.chunks(with_related(Kind.PRACTITIONER, named), BATCH):
        merged = merges(ids)
        kept = (
            (pk, record, received.get(pk, day), issues)
            for pk, record, day, issues in engine.counted_parts(ids, merged)
            if pk not in given.get(record, ())
        )
        supposed = (
            (pk, record, received[pk], issues)
            for record in {*ids, *merged}
            for pk, issues in given.get(record, {}).items()
            if issues
        )
        yield from sight.tiers(engine.read_register(ids), [*kept, *supposed], merged)


def _for_episodes(stays: Differences) -> Iterator[str]:
    fields = [*EPISODE_FIELDS, "patient_id"]
    new = ((pk, *row) for pk, row in zip(count(-1, -1), stays.new_rows(fields[1:])))
    changed = {c.pk: (c.pk, *stays.row(place, fields[1:])) for place, c in stays.changed.items()}
    # A death that is taken back frees the patient's other stays, and one that is added bars them.
    patients = {
        *chain.from_iterable(stays.new_rows(["patient_id"])),
        *(row[-1] for row in changed.values()),
        *changes.replaced(stays.changes)["patient_id"],
    }
    others = (row for row in _stays_of(patients, fields) if row[0] not in changed)
    today = timezone.localdate()
    discharged, destination = fields.index("discharged"), fields.index("destination")
    dead, in_reach = set(), []
    for row in chain(new, changed.values(), others):
        if row[destination] == DEATH:
            dead.add(row[-1])
        if not out_of_reach(row[discharged], today):  # which spares scoring years of history
            in_reach.append(row)
    for batch in bulk.chunks(sorted(in_reach), BATCH_SIZE[Kind.EPISODE]):
        rows = bulk.as_columns(batch, fields)
        calculation = engine.calculate_from(engine.EpisodeRecords(rows, {}), rows["id"], on=today)
        died = {row[0] for row in batch if row[-1] in dead}
        situation = replace(Situation.stored(calculation), died=died)
        yield from would_open(calculation, situation).values()


def _stays_of(patients: Collection[str], fields: list[str]) -> Iterator[Row]:
    for some in bulk.chunks(list(patients)):
        yield from bulk.read(Episode.objects.filter(patient_id__among=some), fields)
