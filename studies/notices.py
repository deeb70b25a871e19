"""Who is told that a study has ended."""

from datetime import timedelta
from typing import TYPE_CHECKING

from django.utils import timezone

from accounts.models import User
from core.permissions import SYSTEM, Can
from correspondence.models import Notice
from correspondence.notices import notify

if TYPE_CHECKING:
    from studies.models import Study

# Each month's records are mostly those of the month before, so the same news would ring monthly.
WARNED_AGAIN_AFTER = timedelta(days=183)


def tell_of_end(study: "Study") -> None:
    if not study.month:
        _tell_asker(study)
    elif study.problem:
        _warn(study, f"The monthly check of {study.version} ended without a result.")
    elif study.drifted:
        _warn(study, f"The monthly check found that {study.version} has drifted.")


def _tell_asker(study: "Study") -> None:
    ended = "ended without a result" if study.problem else "has finished"
    asker = User.objects.filter(username=study.asked_by).first()
    if asker and asker.can(Can.VIEW_STUDIES):
        notify(SYSTEM, [asker], f"{study} {ended}.", study.get_absolute_url())


def _warn(study: "Study", text: str) -> None:
    told = Notice.objects.filter(text=text, at__gt=timezone.now() - WARNED_AGAIN_AFTER)
    users = User.objects.exclude(pk__in=told.values("user"))
    readers = [user for user in users if user.can(Can.MANAGE_SCORECARDS)]
    notify(SYSTEM, readers, text, study.get_absolute_url())
