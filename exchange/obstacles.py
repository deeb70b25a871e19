"""Why an import can no longer be undone: someone has built on it."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import ManyToOneRel, Model, QuerySet

from audit.models import Event, Verb
from complaints.models import Complaint, Respondent, Word
from core.permissions import SYSTEM
from episodes.models import Episode
from exchange.auditing import IMPORT
from exchange.footprint import Footprint
from exchange.kinds import KINDS, RecordKind
from exchange.models import Added, Import, Overwritten
from exchange.models.imports import table_of
from interventions.models import Flag, Ground
from practitioners.models import NameKey, Practitioner
from scoring.models import CensusEntry, Counted, Crossing, Snapshot

NAMED_AT_MOST = 5
CASEWORK = "There has been casework since, on its records or on their flags."
# These follow from a record, and are deleted with it.
DERIVED: set[type[Model]] = {NameKey, Word, CensusEntry, Counted, Crossing, Ground}

LOOKING = {
    Verb.COMPLAINT_VIEWED,
    Verb.FILE_DOWNLOADED,
    Verb.INTERVENTION_VIEWED,
    Verb.DISPUTE_VIEWED,
}
# What says nothing of any complaint.
CLERICAL = {
    Verb.PRACTITIONER_CHANGED,
    Verb.PRACTITIONERS_MERGED,
    Verb.MERGE_UNDONE,
    Verb.EPISODE_CHANGED,
}
# What happens to a practitioner without resting on their complaints.
ASIDE = {Verb.PRACTITIONER_CHANGED, Verb.CONFLICT_DECLARED, Verb.CONFLICT_LIFTED}


class Obstacle(NamedTuple):
    what: str
    is_casework: bool  # so it could tell of a case, or of whom a case is about


def in_words(footprint: Footprint, *, with_casework: bool) -> str:
    """Empty if there are none. Without casework, it names no case and counts none."""
    found = list(_obstacles(footprint)) or list(_dependants(footprint))
    told = (CASEWORK if each.is_casework and not with_casework else each.what for each in found)
    return " ".join(islice(dict.fromkeys(told), NAMED_AT_MOST))


def _obstacles(footprint: Footprint) -> Iterator[Obstacle]:
    kind = footprint.kind
    yield from _later_imports(footprint)
    yield from _work(footprint, kind, footprint.records, LOOKING)
    if kind.model is Complaint:
        people = KINDS["practitioners"]
        for each in _work(footprint, people, footprint.subjects, LOOKING | ASIDE):
            yield each._replace(is_casework=True)
    if kind.model is Practitioner:
        yield from _later_complaints(footprint)
    if kind.model is Episode:
        # A death holds the flags of the patient's other stays, and may be why one was dismissed.
        all_but_decisions = set(Verb) - {Verb.FLAG_DECIDED}
        yield from _work(footprint, kind, footprint.stays_of_the_dead(), all_but_decisions)


def _later_imports(footprint: Footprint) -> Iterator[Obstacle]:
    later = Import.objects.in_force().filter(last_event_id__gt=footprint.record.last_event_id)
    same = Overwritten.objects.filter(
        table=table_of(footprint.kind.model), record_id__among=footprint.records
    )
    for each in later.filter(pk__in=same.values("source")).reverse():
        yield Obstacle(f"{each} has changed some of its records: undo that first.", False)


def _work(
    footprint: Footprint, kind: RecordKind, ids: Collection[int], aside: set[Verb]
) -> Iterator[Obstacle]:
    """Every service audits, so the trail knows of work that leaves no other mark."""
    keys = kind.model._default_manager.filter(pk__among=ids).values(kind.key)
    since = Event.objects.filter(pk__gt=footprint.record.last_event_id, about=kind.about)
    events = since.filter(subject__in=keys).exclude(verb__in=aside).exclude(actor=SYSTEM.username)
    by_hand = (
        event
        for event in events.select_related("detail").order_by("pk").iterator()
        if IMPORT not in event.detail.values
    )
    for event in islice(by_hand, NAMED_AT_MOST):
        what = f"{event.subject}: {event.get_verb_display().lower()}."
        yield Obstacle(what, event.verb not in CLERICAL)


def _later_complaints(footprint: Footprint) -> Iterator[Obstacle]:
    naming = Respondent.objects.filter(
        pk__gt=footprint.record.last_respondent_id, practitioner__id__among=footprint.records
    )
    for part in naming.select_related("complaint", "practitioner")[:NAMED_AT_MOST]:
        if added := Added.objects.holding(part).select_related("source").first():
            yield Obstacle(
                f"{added.source} names some of its practitioners: undo that first.", False
            )
        else:
            yield Obstacle(f"{part}: named in complaint {part.complaint}.", True)


def _dependants(footprint: Footprint) -> Iterator[Obstacle]:
    """Whatever else points at a row that would go, such as a bulk acceptance still in its queue."""
    model = footprint.kind.model
    own: set[type[Model]] = {Snapshot, Flag, Respondent}  # which the undoing sees to
    going: dict[type[Model], Collection[int]] = {
        model: footprint.added(model),
        Respondent: footprint.added(Respondent),
        Flag: list(footprint.flags_since().values_list("pk", flat=True)),
    }
    if footprint.flags_since().exclude(claimed_by=None).exists():
        yield Obstacle("One of its flags is claimed.", True)
    for target, ids in going.items():
        for rows in pointing_at(target, ids):
            if rows.model not in DERIVED | own and rows.exists():
                what = f"{rows.model._meta.verbose_name_plural}".capitalize()
                whose = target._meta.verbose_name_plural
                yield Obstacle(f"{what} rest on its {whose}.", rows.model is not Practitioner)


def pointing_at(model: type[Model], ids: Collection[int]) -> Iterator[QuerySet[Any]]:
    for relation in model._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):  # many-to-many too, by its hidden table
            field = relation.field
            rows = field.model._base_manager
            yield rows.filter((f"{field.name}__id__among", ids), (f"{field.name}__isnull", False))
