from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from core.errors import Conflict, Refused
from core.permissions import Actor, Can, require
from core.saving import save
from core.validators import require_reason
from practitioners import indexing, renaming
from practitioners.models import DeclaredConflict, Practitioner


@transaction.atomic
def add_practitioner(*, actor: Actor, values: Mapping[str, Any]) -> Practitioner:
    return _save(actor, Practitioner(), values, Verb.PRACTITIONER_ADDED)


@transaction.atomic
def change_practitioner(
    *, actor: Actor, practitioner_id: int, values: Mapping[str, Any], name_was_typo: bool = False
) -> Practitioner:
    """A name that is replaced becomes a former name, unless it was a typo."""
    [practitioner] = _locked(actor, practitioner_id)
    name = values.get("name", practitioner.name)
    if name != practitioner.name:
        former = values.get("former_names", practitioner.former_names)
        old = "" if name_was_typo else practitioner.name
        values = {**values, "former_names": renaming.former_names(former, old, name)}
    return _save(actor, practitioner, values, Verb.PRACTITIONER_CHANGED)


def _save(
    actor: Actor, practitioner: Practitioner, values: Mapping[str, Any], verb: Verb
) -> Practitioner:
    require(actor, Can.CHANGE_REGISTER)
    if changes := save(practitioner, values, key="registration_number"):
        _record(actor, verb, [practitioner], changes)
    return practitioner


@transaction.atomic
def merge(*, actor: Actor, duplicate_id: int, kept_id: int, reason: str) -> Practitioner:
    """Point a duplicate at the record to keep. Nothing else moves, so it can be undone."""
    require(actor, Can.CHANGE_REGISTER)
    duplicate, kept = _locked(actor, duplicate_id, kept_id)
    if duplicate == kept:
        raise Refused("A record cannot be merged into itself.")
    for record in [duplicate, kept]:
        if other := record.merged_into:
            raise Conflict(
                f"{record.registration_number} is already merged into {other.registration_number}."
            )
    if duplicate.duplicates.exists():
        raise Conflict(
            f"{duplicate.registration_number} has duplicates of its own."
            " Keep it instead, or undo those merges first."
        )
    _point(actor, Verb.PRACTITIONERS_MERGED, duplicate, kept, reason)
    return duplicate


@transaction.atomic
def undo_merge(*, actor: Actor, duplicate_id: int, reason: str) -> Practitioner:
    require(actor, Can.CHANGE_REGISTER)
    [duplicate] = _locked(actor, duplicate_id)
    if not (kept := duplicate.merged_into):
        raise Conflict(f"{duplicate.registration_number} is not merged into another record.")
    _point(actor, Verb.MERGE_UNDONE, duplicate, kept, reason)
    indexing.index([kept.pk])
    return duplicate


def _point(
    actor: Actor, verb: Verb, duplicate: Practitioner, kept: Practitioner, reason: str
) -> None:
    numbers = {"duplicate": duplicate.registration_number, "kept": kept.registration_number}
    _record(actor, verb, [duplicate, kept], numbers | _given(reason))
    duplicate.merged_into = kept if verb == Verb.PRACTITIONERS_MERGED else None
    duplicate.save(update_fields=["merged_into"])


@transaction.atomic
def declare_conflict(*, actor: User, practitioner_id: int, reason: str) -> DeclaredConflict:
    """It is put on each of the person's records, so that undoing a merge frees none of them."""
    require(actor, Can.WORK_COMPLAINTS)
    [practitioner] = _locked(actor, practitioner_id)
    records = list(Practitioner.objects.records_of([practitioner.scored_id]).order_by("pk"))
    conflicts = {record: DeclaredConflict(user=actor, practitioner=record) for record in records}
    _record(actor, Verb.CONFLICT_DECLARED, records, _given(reason))
    for conflict in conflicts.values():
        save(conflict, {"reason": reason})
    return conflicts[practitioner]


@transaction.atomic
def lift_conflict(*, actor: Actor, conflict_id: int, reason: str) -> None:
    require(actor, Can.SUPERVISE_COMPLAINTS)
    conflicts = DeclaredConflict.objects.visible_to(actor)
    conflict = get_object_or_404(conflicts.select_for_update(of=["self"]), pk=conflict_id)
    if conflict.user.username == actor.username:
        raise Refused("Only another supervisor can lift your conflict.")
    lifted = DeclaredConflict.objects.about(conflict.practitioner).filter(user=conflict.user)
    records = [each.practitioner for each in lifted]
    _record(actor, Verb.CONFLICT_LIFTED, records, {"user": conflict.user.username} | _given(reason))
    lifted.delete()


def _locked(actor: Actor, *ids: int) -> list[Practitioner]:
    """Their kept records are locked too, since those hold their names, and all in one order."""
    kept = Practitioner.objects.filter(pk__in=ids).values_list("merged_into", flat=True)
    rows = Practitioner.objects.filter(pk__in=[*ids, *kept]).order_by("pk")
    list(rows.select_for_update(no_key=True).values("pk"))
    # Read afresh: a merge or a conflict may have been committed during the wait.
    return [get_object_or_404(Practitioner.objects.visible_to(actor), pk=pk) for pk in ids]


def _given(reason: str) -> dict[str, str]:
    require_reason(reason)
    return {"reason": reason}


def _record(actor: Actor, verb: Verb, records: list[Practitioner], detail: audit.Values) -> None:
    details = {record.registration_number: detail for record in records}
    audit.record_each(actor, verb, About.PRACTITIONER, details.items())
