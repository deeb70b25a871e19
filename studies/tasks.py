from celery import shared_task

from studies import monthly
from studies.services import RUNNER


@shared_task
def run(study_id: int) -> None:
    RUNNER.run(study_id)


@shared_task
def sweep() -> None:
    RUNNER.sweep()


@shared_task
def start_monthly_checks() -> None:
    monthly.start_those_due()
