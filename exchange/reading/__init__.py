"""The one reader: from a file's bytes to a checked `Sheet`."""

from exchange.reading.findings import Category, Column, Survey
from exchange.reading.limits import MAX_BYTES, MAX_ROWS
from exchange.reading.options import IGNORE, Misfit, Options, Question, Unanswered
from exchange.reading.reader import original_rows, read, survey

__all__ = [
    "IGNORE",
    "MAX_BYTES",
    "MAX_ROWS",
    "Category",
    "Column",
    "Misfit",
    "Options",
    "Question",
    "Survey",
    "Unanswered",
    "original_rows",
    "read",
    "survey",
]
