"""The database holds the work; a message only rings. Every task may run twice."""

from celery import shared_task

from interventions.models import Batch
from interventions.services import batches, chasing
from interventions.services.sending import courier


@shared_task
def send_letter(letter_id: int) -> None:
    courier.deliver(letter_id)


@shared_task
def run_batch(batch_id: int) -> None:
    batches.run(batch_id)


@shared_task
def sweep() -> None:
    courier.sweep()
    chasing.chase_overdue()
    for batch_id in Batch.objects.filter(finished_at=None).values_list("pk", flat=True):
        batches.ring(batch_id)
