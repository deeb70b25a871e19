"""Long work that a person starts on a page or by the API, and a worker carries out."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import OperationalError, models, transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.module_loading import import_string
from django_htmx.http import HttpResponseClientRefresh
from filelock import FileLock, Timeout

from core import doorbell
from core.errors import Refused
from core.progress import Progress

logger = logging.getLogger(__name__)

# Work that kills its worker, as by filling the memory, must not be taken up for ever.
MOST_ATTEMPTS = 3
PROGRESS_KEPT_SECONDS = 24 * 60 * 60
INTERRUPTED = f"The work was cut off {MOST_ATTEMPTS} times, so it was given up."
REFUSED = "The work was refused."
UNEXPECTED = "The work stopped on a fault in Forewarn. Its operator will find the cause in the log."


class Position(NamedTuple):
    step: str
    percent: int


class Job(models.Model):
    asked_by = models.CharField(max_length=150)
    asked_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    finished_at = models.DateTimeField(null=True, blank=True)
    problem = models.TextField(blank=True, help_text="Why it ended without a result.")

    _reported: Position | None = None

    class Meta:
        abstract = True

    @property
    def name_in_home(self) -> str:
        return f"{self._meta.label_lower}.{self.pk}"

    @property
    def position(self) -> Position:
        """Not in the database, where it would wait for the job's own transaction."""
        if self.finished_at:
            return Position("Finished", 100)
        return Position(*cache.get(self.name_in_home, ("Waiting for a worker", 0)))

    def report(self, step: str, done: float, /) -> None:
        """Cheap to call in a loop: the cache is written only when there is news."""
        position = Position(step, min(max(int(100 * done), 0), 100))
        if position != self._reported:
            self._reported = position
            cache.set(self.name_in_home, tuple(position), PROGRESS_KEPT_SECONDS)

    def finish(self, problem: str = "") -> None:
        """Call it in the transaction that stores the result, so the work is done only once."""
        self.finished_at, self.problem = timezone.now(), problem
        self.save()


def ended_meanwhile(request: HttpRequest, job: Job) -> HttpResponse | None:
    """The answer to `core/_job.html`, once the job that it follows has finished."""
    return (
        HttpResponseClientRefresh() if job.finished_at and "HX-Request" in request.headers else None
    )


J = TypeVar("J", bound=Job)


@dataclass(frozen=True)
class Runner(Generic[J]):
    """`work` ends by calling the job's `finish`. A refusal that it raises becomes the problem."""

    model: type[J]
    task_name: str
    work: Callable[[J, Progress], None]
    queue: str = settings.JOBS_QUEUE

    def start(self, job: J) -> None:
        """Saves the job as waiting. A job with several stages is started again for each."""
        job.attempts, job.finished_at, job.problem = 0, None, ""
        job._reported = None
        job.save()
        cache.delete(job.name_in_home)
        transaction.on_commit(partial(self._ring, job.pk))

    def run(self, pk: int) -> None:
        """May be called twice, or beside itself. A dead worker's lock goes with it."""
        lock = settings.HOME.path / "jobs" / self.model(pk=pk).name_in_home
        with suppress(Timeout), FileLock(lock, timeout=0):
            if job := self._unfinished().filter(pk=pk).first():
                self._attempt(job)

    def sweep(self) -> None:
        for pk in self._unfinished().values_list("pk", flat=True):
            self._ring(pk)

    def _attempt(self, job: J) -> None:
        if job.attempts >= MOST_ATTEMPTS:
            return job.finish(INTERRUPTED)
        job.attempts += 1
        job.save(update_fields=["attempts"])
        try:
            return self.work(job, job.report)
        except (Refused, PermissionDenied) as refusal:
            problem = str(refusal)
        except ValidationError as error:
            problem = " ".join(error.messages)
        except OperationalError:
            raise  # the database is away or busy, and the sweep tries again
        except Exception:
            logger.exception("%s failed.", job.name_in_home)
            problem = UNEXPECTED
        job.refresh_from_db()
        # What failed may have come after the commit, and then the result stands.
        return None if job.finished_at else job.finish(problem or REFUSED)

    def _unfinished(self) -> models.QuerySet[J]:
        return self.model._default_manager.filter(finished_at=None).order_by("pk")

    def _ring(self, pk: int) -> None:
        # Imported, because only a worker loads every app's tasks by itself.
        doorbell.ring(import_string(self.task_name), pk, self.queue)
