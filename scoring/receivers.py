"""Any change that can move a score or a flag writes a pending row, in the same transaction."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_delete, post_save, pre_save
from django.dispatch import receiver

from complaints.models import Complaint, Respondent
from core import bulk
from core.signals import bulk_saved
from episodes.models import Episode
from practitioners.models import Practitioner
from scoring import tasks
from scoring.engine.card import Kind
from scoring.models import Activation, Cause, Pending
from scoring.subjects import BATCH_SIZE, TABLES, merges, with_related


def owe_rescore(kind: Kind, ids: Iterable[int | None], cause: Cause) -> None:
    for batch in bulk.chunks(sorted(filter(None, set(ids))), BATCH_SIZE[kind]):
        pending = Pending.objects.create(
            kind=kind, subject_ids=batch, first_id=batch[0], last_id=batch[-1], cause=cause
        )
        transaction.on_commit(partial(tasks.ring, pending))


def _owe_for_practitioners(ids: Iterable[int | None], cause: Cause) -> None:
    """A duplicate's kept record too, because that is where its complaints count."""
    owe_rescore(Kind.PRACTITIONER, with_related(Kind.PRACTITIONER, set(filter(None, ids))), cause)


def _owe_for_respondents(respondents: QuerySet[Respondent], cause: Cause) -> None:
    _owe_for_practitioners(respondents.values_list("practitioner", flat=True), cause)


def _owe_for_patients(patient_ids: Collection[str], cause: Cause) -> None:
    """All of a patient's stays, because a death in one bars the flags of the others."""
    stays = Episode.objects.filter(patient_id__among=patient_ids)
    owe_rescore(Kind.EPISODE, stays.values_list("pk", flat=True), cause)


@receiver(pre_save, sender=Practitioner)
def practitioner_changing(instance: Practitioner, **_: Any) -> None:
    if instance.pk:
        before, after = merges([instance.pk]).get(instance.pk), instance.merged_into_id
        cause = Cause.REGISTER if before == after else Cause.MERGE if after else Cause.MERGE_UNDONE
        owe_rescore(Kind.PRACTITIONER, [instance.pk, before, after], cause)


@receiver(post_save, sender=Practitioner)
def practitioner_added(instance: Practitioner, created: bool, **_: Any) -> None:
    if created:
        owe_rescore(Kind.PRACTITIONER, [instance.pk], Cause.REGISTER)


@receiver(post_save, sender=Complaint)
def complaint_saved(
    instance: Complaint, created: bool, update_fields: Collection[str] | None, **_: Any
) -> None:
    if not created and (update_fields is None or "received" in update_fields):
        _owe_for_respondents(instance.respondents.all(), Cause.COMPLAINT_CHANGED)


@receiver(pre_save, sender=Respondent)
def respondent_leaving_practitioner(instance: Respondent, **_: Any) -> None:
    if instance.pk:
        before = Respondent.objects.filter(pk=instance.pk).exclude(
            practitioner=instance.practitioner
        )
        _owe_for_respondents(before, Cause.COMPLAINT_CHANGED)


@receiver([post_save, post_delete], sender=Respondent)
def respondent_changed(instance: Respondent, created: bool = False, **_: Any) -> None:
    cause = Cause.COMPLAINT_LODGED if created else Cause.COMPLAINT_CHANGED
    _owe_for_practitioners([instance.practitioner_id], cause)


@receiver(pre_save, sender=Episode)
def episode_leaving_patient(instance: Episode, **_: Any) -> None:
    if instance.pk:
        before = Episode.objects.filter(pk=instance.pk).exclude(patient_id=instance.patient_id)
        _owe_for_patients(list(before.values_list("patient_id", flat=True)), Cause.EPISODE)


@receiver([post_save, post_delete], sender=Episode)
def episode_changed(instance: Episode, **_: Any) -> None:
    _owe_for_patients([instance.patient_id], Cause.EPISODE)


@receiver(post_save, sender=Activation)
def version_activated(instance: Activation, **_: Any) -> None:
    kind = Kind(instance.version.scorecard.kind)
    owe_rescore(kind, TABLES[kind].model.objects.values_list("pk", flat=True), Cause.VERSION)


def _cause_of_bulk(undoing: bool) -> Cause:
    return Cause.IMPORT_UNDONE if undoing else Cause.IMPORT


@receiver(bulk_saved, sender=Practitioner)
def practitioners_imported(ids: Collection[int], undoing: bool, **_: Any) -> None:
    owe_rescore(Kind.PRACTITIONER, ids, _cause_of_bulk(undoing))


@receiver(bulk_saved, sender=Complaint)
def complaints_imported(ids: Collection[int], undoing: bool, **_: Any) -> None:
    _owe_for_respondents(
        Respondent.objects.filter(complaint__id__among=ids), _cause_of_bulk(undoing)
    )


@receiver(bulk_saved, sender=Episode)
def episodes_imported(
    ids: Collection[int], replaced: Mapping[str, list[Any]], undoing: bool, **_: Any
) -> None:
    patients = Episode.objects.filter(pk__among=ids).values_list("patient_id", flat=True)
    _owe_for_patients({*patients, *replaced.get("patient_id", ())}, _cause_of_bulk(undoing))
