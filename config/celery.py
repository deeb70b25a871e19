"""The Celery application: `celery --app config worker`."""

import os
from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("forewarn")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@signals.task_prerun.connect
def replace_broken_connections(task: Any, **_: Any) -> None:
    """Workers keep their connection between tasks, as the web server does between requests."""
    if not task.request.is_eager:
        close_old_connections()
