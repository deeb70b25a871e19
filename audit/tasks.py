from celery import shared_task

from audit import services


@shared_task
def seal() -> None:
    """Seal what a process that died just after its commit left behind."""
    services.seal()
