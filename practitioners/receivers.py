"""Keeps the search index in step with the register."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from core.signals import bulk_saved
from practitioners import indexing, renaming
from practitioners.models import Practitioner

INDEXED_FIELDS = {"name", "former_names", "merged_into"}


@receiver(post_save, sender=Practitioner)
def practitioner_saved(
    instance: Practitioner, update_fields: Collection[str] | None, **_: Any
) -> None:
    if update_fields is None or INDEXED_FIELDS.intersection(update_fields):
        indexing.index([instance.pk])


@receiver(bulk_saved, sender=Practitioner)
def practitioners_imported(
    ids: Sequence[int], replaced: Mapping[str, list[Any]], undoing: bool, **_: Any
) -> None:
    if not undoing:
        renaming.keep_replaced_names(ids, replaced.get("name", []))
    indexing.index(ids)
