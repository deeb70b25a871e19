"""Keeps what is derived from a case in step with it: its deadline, its words and its assignee."""

from collections.abc import Collection
from typing import Any

from django.db.models import Q
from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import Agency
from complaints import search
from complaints.models import ClockChange, Complaint, Respondent
from complaints.services.access import release_unseen
from complaints.services.timing import refresh_deadlines
from core.signals import bulk_saved
from practitioners.models import DeclaredConflict, Practitioner


@receiver(post_save, sender=Complaint)
def complaint_saved(instance: Complaint, update_fields: Collection[str] | None, **_: Any) -> None:
    if update_fields is None or set(search.INDEXED_FIELDS) & set(update_fields):
        search.index([instance.pk])
    refresh_deadlines(Complaint.objects.filter(pk=instance.pk))
    instance.refresh_from_db(fields=["due"])


@receiver(post_save, sender=ClockChange)
def clock_changed(instance: ClockChange, **_: Any) -> None:
    refresh_deadlines(Complaint.objects.filter(pk=instance.complaint_id))


@receiver(bulk_saved, sender=Complaint)
def complaints_imported(ids: Collection[int], **_: Any) -> None:
    search.index(ids)
    imported = Complaint.objects.filter(pk__among=ids)
    imported.filter(respondents__in=Respondent.objects.grave()).update(urgent=True)
    refresh_deadlines(imported)
    release_unseen(imported.filter(Q(assignee__isnull=False) | Q(restricted=True)))


@receiver(post_save, sender=Agency)
def settings_changed(**_: Any) -> None:
    refresh_deadlines(Complaint.objects.open())


@receiver(post_save, sender=DeclaredConflict)
def conflict_declared(instance: DeclaredConflict, **_: Any) -> None:
    hidden = Complaint.objects.hidden_from(instance.user)
    theirs = Q(assignee=instance.user) | Q(named_staff=instance.user)
    release_unseen(Complaint.objects.filter(theirs, pk__in=hidden).distinct())


@receiver(post_save, sender=Practitioner)
def records_merged(instance: Practitioner, **_: Any) -> None:
    """A conflict with one record of a person now covers the other's cases."""
    if kept := instance.merged_into_id:
        either = Q(practitioner=kept) | Q(practitioner__merged_into=kept)
        for conflict in DeclaredConflict.objects.filter(either):
            conflict_declared(conflict)
