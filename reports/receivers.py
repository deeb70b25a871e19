from typing import Any

from django.dispatch import receiver

from core.signals import bulk_saved
from practitioners.models import Practitioner
from reports.models import Census


@receiver(bulk_saved, sender=Practitioner)
def register_imported(**_: Any) -> None:
    """A file can change any number of entries, so reports count afresh until the next census."""
    Census.objects.all().delete()
