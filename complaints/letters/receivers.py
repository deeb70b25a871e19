"""What the apps below need of cases and letters, which they cannot import."""

from collections.abc import Collection
from typing import Any
from urllib.parse import urlsplit

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.urls import Resolver404, resolve

from complaints.letters import delivery
from complaints.models import Complaint
from correspondence import cases
from practitioners.models import Practitioner


@receiver(post_save, sender=Practitioner)
def merge_undone(instance: Practitioner, update_fields: Collection[str] | None, **_: Any) -> None:
    if "merged_into" in (update_fields or ()) and not instance.merged_into_id:
        delivery.retract_notices(instance)


def case_at(url: str) -> int | None:
    try:
        page = resolve(urlsplit(url).path)
    except Resolver404:
        return None
    if page.route.startswith("letters/<int:pk>/"):
        return Complaint.objects.get(entries__letter=page.kwargs["pk"]).pk
    return int(page.kwargs["pk"]) if page.route.startswith("complaints/<int:pk>/") else None


cases.register(cases.Source(at=case_at, visible_to=Complaint.objects.visible_to))
