from celery import shared_task

from exchange.uploads import storage
from exchange.uploads.work import RUNNER


@shared_task
def work_on_import(import_id: int) -> None:
    RUNNER.run(import_id)


@shared_task
def sweep() -> None:
    RUNNER.sweep()
    storage.tidy()
