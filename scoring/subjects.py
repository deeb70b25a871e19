"""Where the two kinds of subject differ, outside the engine."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db.models import Q

from core import bulk
from core.permissions import Can
from episodes.models import Episode
from practitioners.models import Practitioner
from scoring.engine.card import Kind

# The most subjects in one transaction: large enough to be quick, and small enough that nobody
# waits long for SQLite's one write lock.
BATCH_SIZE = {Kind.PRACTITIONER: 100_000, Kind.EPISODE: 5_000}
# For more subjects than this, it is quicker to read every duplicate than to look each subject up.
FEW = 1_000

Subject = Practitioner | Episode


@dataclass(frozen=True)
class SubjectTable:
    model: type[Subject]
    key: str
    permission: Can


TABLES = {
    Kind.PRACTITIONER: SubjectTable(Practitioner, "registration_number", Can.VIEW_REGISTER),
    Kind.EPISODE: SubjectTable(Episode, "episode_id", Can.VIEW_EPISODES),
}


def kind_of(subject: Subject) -> Kind:
    return Kind.PRACTITIONER if isinstance(subject, Practitioner) else Kind.EPISODE


def key_of(subject: Subject) -> str:
    return str(getattr(subject, TABLES[kind_of(subject)].key))


def keys(kind: Kind, ids: Collection[int]) -> dict[int, str]:
    table = TABLES[kind]
    return dict(bulk.read(table.model.objects.filter(pk__among=ids), ["id", table.key]))


def merges(ids: Collection[int]) -> dict[int, int]:
    """Each duplicate and its kept record, where either is one of these practitioners."""
    duplicates = Practitioner.objects.filter(merged_into__isnull=False)
    if len(ids) < FEW:
        duplicates = duplicates.filter(Q(pk__among=ids) | Q(merged_into__among=ids))
    found = dict(bulk.read(duplicates, ["id", "merged_into"]))
    wanted = ids if isinstance(ids, range) or not found else set(ids)
    return {pk: kept for pk, kept in found.items() if pk in wanted or kept in wanted}


def with_related(kind: Kind, ids: Collection[int]) -> list[int]:
    """Add those whom a change to these can move: a duplicate's kept record, a patient's stays."""
    if kind is Kind.PRACTITIONER:
        return sorted({*ids, *merges(ids).values()})
    patients = Episode.objects.filter(pk__among=ids).values("patient_id")
    stays = Episode.objects.filter(patient_id__in=patients)
    return sorted({*ids, *stays.values_list("pk", flat=True)})


def every_batch(kind: Kind) -> Iterator[range]:
    ids = TABLES[kind].model.objects.values_list("pk", flat=True).order_by("pk")
    first = ids.first()
    while first is not None:
        yield range(first, first + BATCH_SIZE[kind])
        first = ids.filter(pk__gte=first + BATCH_SIZE[kind]).first()
