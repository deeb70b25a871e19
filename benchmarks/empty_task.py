"""The floor for lodging to flag: stock Celery on the same broker, with an empty task."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from celery import Celery

app = Celery("empty", set_as_current=False)
app.conf.update(task_ignore_result=True, worker_enable_remote_control=False)


def configure(folder, redis_url):
    folders = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], folder)
    app.conf.broker_url = redis_url or "filesystem://localhost"
    app.conf.broker_transport_options = {} if redis_url else {**folders, "polling_interval": 0.02}


@app.task(name="finish")
def finish(marker):
    """Leaves a file, which is how the sender sees that it has run."""
    Path(marker).touch()


@contextmanager
def worker(folder, redis_url):
    configure(str(folder), redis_url)
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-m", __name__, str(folder), redis_url]
    with subprocess.Popen(
        command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as child:
        try:
            yield
        finally:
            child.terminate()


if __name__ == "__main__":
    configure(*sys.argv[1:])
    app.worker_main(["worker", "--pool=solo", "--without-gossip", "--without-mingle"])
