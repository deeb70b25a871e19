from celery import shared_task

from governance import approval


@shared_task
def start_those_due() -> None:
    approval.start_those_due()
