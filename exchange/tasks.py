from celery import shared_task

from core.jobs import Runner
from exchange.models import ImportJob
from exchange.uploads import storage, work

RUNNER = Runner(ImportJob, f"{__name__}.work_on_import", work.carry_on)


@shared_task
def work_on_import(import_id: int) -> None:
    RUNNER.run(import_id)


@shared_task
def sweep() -> None:
    RUNNER.sweep()
    storage.tidy()
