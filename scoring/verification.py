"""Checks the stored scores against a fresh calculation from the records."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core import bulk
from scoring.calculation import RESULT_FIELDS, Calculation, calculate
from scoring.engine.calendar import Integers, Mask
from scoring.engine.card import Kind
from scoring.models import Pattern, Pending, Points
from scoring.rescoring import stored_for


@dataclass(frozen=True)
class Comparison:
    calculation: Calculation
    pattern_ids: Integers
    waiting: Mask  # rows whose rescore is on its way, which are not judged
    wrong: Mask


def compare(kind: Kind, ids: range) -> Comparison:
    """Call it in a transaction, so that no rescore lands between the two readings."""
    calculation = calculate(kind, ids, lock=True)
    stored = stored_for(calculation)
    today = calculation.on.isoformat()
    waiting = np.isin(
        calculation.timeline.ids, list(Pending.objects.waiting(kind, ids[0], ids[-1]))
    ) | np.array([day is not None and day <= today for day in stored.next_changes], bool)

    pairs = list(zip(calculation.pattern_of.tolist(), stored.pattern_ids.tolist(), strict=True))
    mismatched = set(_mismatches(calculation, list(set(pairs))))
    wrong = np.array([pair in mismatched for pair in pairs], bool)
    wrong |= stored.next_changes != np.array(calculation.next_changes, object)
    return Comparison(calculation, stored.pattern_ids, waiting, wrong & ~waiting)


def _mismatches(
    calculation: Calculation, pairs: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """Of pairs of a fresh pattern and a stored one's id, those whose facts or points differ."""
    stored_ids = [stored for _, stored in pairs]
    facts = dict(bulk.read(Pattern.objects.filter(pk__among=stored_ids), ["id", "facts"]))
    yield from (pair for pair in pairs if facts.get(pair[1]) != calculation.facts_json(pair[0]))
    for version in calculation.scores:
        rows = Points.objects.filter(version=version, pattern__among=stored_ids)
        points = {row[0]: row[1:] for row in bulk.read(rows, ["pattern", *RESULT_FIELDS])}
        results = calculation.results(version, [fresh for fresh, _ in pairs])
        yield from (
            pair
            for pair, result in zip(pairs, results, strict=True)
            if points.get(pair[1]) != result
        )
