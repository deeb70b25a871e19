"""A letter's row says that it is to be emailed; a message only rings. Every task may run twice."""

from celery import shared_task

from complaints.letters.delivery import courier


@shared_task
def send_letter(letter_id: int) -> None:
    courier.deliver(letter_id)


@shared_task
def sweep() -> None:
    courier.sweep()
