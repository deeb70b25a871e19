from celery import shared_task

from complaints.letters.workload import count_work
from correspondence import digest


@shared_task
def send_digests() -> None:
    digest.send_due(count_work)
