"""How long work tells whoever waits for it how far it has come."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class Progress(Protocol):
    def __call__(self, step: str, done: float, /) -> None:
        """`done` is the share of the whole work, from 0 to 1."""


def unwatched(step: str, done: float, /) -> None:
    """For work that nobody follows."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """For a step that reports on itself alone, and fills this stretch of the whole."""
    return lambda step, done: progress(step, start + (end - start) * done)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(
        *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda step, done: bar.update(task, description=step, completed=done)
