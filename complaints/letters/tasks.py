"""A letter's row says that it is to be emailed; a message only rings. Every task may run twice."""

from celery import shared_task
from django.conf import settings

from complaints.letters import delivery
from complaints.letters.models import Letter
from core import doorbell
from correspondence.issued import Delivery


@shared_task
def send_letter(letter_id: int) -> None:
    delivery.deliver(letter_id)


@shared_task
def sweep() -> None:
    delivery.doubt_abandoned()
    for letter_id in Letter.objects.filter(delivery=Delivery.QUEUED).values_list("pk", flat=True):
        ring(letter_id)


def ring(letter_id: int) -> None:
    doorbell.ring(send_letter, letter_id, settings.JOBS_QUEUE)
