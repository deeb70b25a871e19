"""The database holds the work; a message only says that it is there. Every task may run twice."""

from datetime import timedelta
from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from django.conf import settings
from django.utils import timezone

from core import doorbell
from scoring import census, services
from scoring.models import Pending, Snapshot

LONG_JOB_FROM = 1_000
SWEPT_AT_ONCE = 1_000
# The first message for a younger row is most likely still on its way.
RUNG_AGAIN_AFTER = timedelta(seconds=5)


@shared_task
def rescore(pending_id: int) -> None:
    services.rescore_pending(pending_id)


@shared_task
def nightly_pass() -> None:
    services.rescore_due()


@shared_task
def count_peers() -> None:
    if census.is_due():
        census.take()


@shared_task
def sweep(*, however_new: bool = False) -> None:
    """Ring again for whatever a lost message or a dead worker left, and start each night's pass."""
    owed, now = Pending.objects.order_by("pk"), timezone.now()
    if not however_new:
        owed = owed.exclude(since__range=(now - RUNG_AGAIN_AFTER, now))
    for pending in owed[:SWEPT_AT_ONCE]:
        ring(pending)
    if Snapshot.objects.due().exists():
        nightly_pass.apply_async(queue=settings.JOBS_QUEUE)
    if census.is_due():
        count_peers.apply_async(queue=settings.JOBS_QUEUE)


@worker_ready.connect
def sweep_on_start(**_: Any) -> None:
    sweep.delay(however_new=True)


def ring(pending: Pending) -> None:
    long_job = len(pending.subject_ids) >= LONG_JOB_FROM
    doorbell.ring(rescore, pending.pk, settings.JOBS_QUEUE if long_job else settings.SCORES_QUEUE)
