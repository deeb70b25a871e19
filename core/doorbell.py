import logging
from typing import Any

from kombu.exceptions import KombuError

logger = logging.getLogger(__name__)


def ring(task: Any, row_id: int, queue: str) -> None:
    """Tell a worker of work that is already stored. If that fails, a sweep finds the work."""
    try:
        task.apply_async((row_id,), queue=queue)
    except (KombuError, OSError) as error:
        logger.warning("The broker is out of reach, so %s waits for a sweep: %s", task.name, error)
