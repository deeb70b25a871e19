from celery import shared_task

from audit import reads, services


@shared_task
def seal() -> None:
    """Take in the reads, and seal what a process that died just after its commit left behind."""
    reads.collect()
    services.seal()
