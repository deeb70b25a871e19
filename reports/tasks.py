from celery import shared_task

from reports import census


@shared_task
def refresh_census() -> None:
    if census.is_due():
        census.take()
