"""Keeps the search index in step with the register."""

from collections.abc import Collection
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from core import bulk
from core.signals import bulk_saved
from practitioners import names
from practitioners.models import NameKey, Practitioner


@receiver(post_save, sender=Practitioner)
def index_one(instance: Practitioner, **_: Any) -> None:
    index_many(ids=[instance.pk])


@receiver(bulk_saved, sender=Practitioner)
def index_many(ids: Collection[int], **_: Any) -> None:
    NameKey.objects.filter(practitioner__among=ids).delete()
    named = bulk.read(Practitioner.objects.filter(pk__among=ids), ["id", "name"])
    rows = ((pk, key) for pk, name in named for key in names.keys(name))
    bulk.insert(NameKey, ["practitioner", "key"], rows)
