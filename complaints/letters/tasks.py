"""A letter's row says that it is to be emailed; a message only rings. Every task may run twice."""

import logging

from celery import shared_task
from django.conf import settings
from kombu.exceptions import KombuError

from complaints.letters import delivery
from complaints.letters.models import Delivery, Letter

logger = logging.getLogger(__name__)


@shared_task
def send_letter(letter_id: int) -> None:
    delivery.deliver(letter_id)


@shared_task
def sweep() -> None:
    delivery.doubt_abandoned()
    for letter_id in Letter.objects.filter(delivery=Delivery.QUEUED).values_list("pk", flat=True):
        ring(letter_id)


def ring(letter_id: int) -> None:
    try:
        send_letter.apply_async((letter_id,), queue=settings.JOBS_QUEUE)
    except (KombuError, OSError) as error:
        logger.warning("The broker is out of reach, so the email waits for the sweep: %s", error)
