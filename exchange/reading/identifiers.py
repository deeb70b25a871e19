"""Identifiers that may be what a spreadsheet or a database made of something else."""

import re
from dataclasses import dataclass, field
from typing import Any

from django.db import models

from core import bulk
from core.validators import quoted
from exchange.reading import synonyms
from exchange.reading.table import unguarded
from exchange.unpacking.unpacker import DATE_MARK, ERROR_MARK, NUMBER_MARK

WHOLE_WITH_POINT = re.compile(r"([1-9]\d*|0)[.,]0+", re.ASCII)
FRACTION = re.compile(r"\d+[.,]0*[1-9]\d*", re.ASCII)
ROUNDED = re.compile(r"\d([.,]\d+E\+?|E\+)\d+", re.ASCII | re.IGNORECASE)
TOTAL = re.compile(r"(grand |sub-? ?)?totals?(:.*| .*)?", re.IGNORECASE)
# A quick test, which each of those passes, and nearly all of a register fails.
SUSPECT = re.compile(rf"[.,+{DATE_MARK}]|(?i:total)")
AS_TEXT = "Take it from its source again, into a column that is formatted as text."


@dataclass
class Identifiers:
    """By cell: how some are to be read, and why some cannot be."""

    mended: dict[str, str] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)


def examine(key: "models.Field[Any, Any]", cells: list[str], *, guarded: bool) -> Identifiers:
    """One that is on record as it is written is that record's, whatever it looks like."""
    texts = {
        cell: unguarded(cell.strip()) if guarded else cell.strip()
        for cell in cells
        if (SUSPECT.search(cell) or cell.strip(" '").upper() in synonyms.MISSING)
        and not cell.endswith(ERROR_MARK)
    }
    # Beside 2023.1, 2023.0 is one of a series.
    is_series = any(map(FRACTION.fullmatch, texts.values()))
    found = Identifiers()
    for cell, text in texts.items():
        if reason := _why_refused(cell, text):
            found.reasons[cell] = f"{quoted(text)} {reason}"
        elif not is_series and (whole := WHOLE_WITH_POINT.fullmatch(text)):
            found.mended[cell] = whole[1]
    if written := {texts[cell] for cell in [*found.reasons, *found.mended]}:
        stored = key.model._default_manager.filter((f"{key.name}__among", written))
        known = {text for (text,) in bulk.read(stored, [key.name])}
        for cell, text in texts.items():
            if text in known and not cell.endswith((NUMBER_MARK, DATE_MARK)):
                found.reasons.pop(cell, None)
                found.mended.pop(cell, None)
    return found


def _why_refused(cell: str, text: str) -> str:
    if ROUNDED.fullmatch(text):
        return f"is a long number that a spreadsheet has rounded, so digits are lost. {AS_TEXT}"
    if cell.endswith(NUMBER_MARK):
        return f"is a number cell, in which 2024.10 and 2024.1 are the same. {AS_TEXT}"
    if cell.endswith(DATE_MARK):
        return f"is a date cell, which a spreadsheet makes of an identifier such as 3/24. {AS_TEXT}"
    if text.upper() in synonyms.MISSING:
        return "stands for a missing value, and identifies nobody."
    return "starts a row of totals. Delete the row." if TOTAL.fullmatch(text) else ""
