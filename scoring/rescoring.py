"""Stores a batch's scores. A snapshot is appended only where the facts have changed."""

from collections.abc import Collection
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from audit import services as audit
from audit.models import About, Verb
from core import bulk
from core.permissions import SYSTEM
from scoring import crossings, subjects
from scoring.calculation import RESULT_FIELDS, Calculation, calculate
from scoring.engine.calendar import Integers
from scoring.engine.card import Kind
from scoring.engine.practitioners import PractitionerTimeline
from scoring.models import Cause, Counted, Pattern, Points, Run, Snapshot, Version, describe
from scoring.signals import rescored

MOST_REMEMBERED = 100_000


class Stored(NamedTuple):
    """The current snapshot of each row of a calculation. Ids are 0 where there is none."""

    ids: Integers
    pattern_ids: Integers
    next_changes: NDArray[np.object_]


def stored_for(calculation: Calculation) -> Stored:
    kind, size = calculation.kind, len(calculation.ids)
    found = bulk.read_columns(
        Snapshot.objects.current(kind, calculation.wanted), [kind, "id", "pattern", "next_change"]
    )
    rows = np.searchsorted(calculation.timeline.ids, found[kind])
    stored = Stored(np.zeros(size, np.int64), np.zeros(size, np.int64), np.full(size, None))
    for column, name in zip(stored, ["id", "pattern", "next_change"], strict=True):
        column[rows] = found[name]
    return stored


class Rescorer:
    """Remembers, from batch to batch of one job, which patterns are already stored."""

    def __init__(self) -> None:
        self._versions: list[Version] = []
        self._pattern_ids: dict[tuple[Any, ...], int] = {}

    @transaction.atomic(savepoint=False)
    def rescore(self, kind: Kind, ids: Collection[int], cause: Cause) -> int:
        """Returns how many subjects' facts had changed."""
        calculation = calculate(kind, ids, lock=True)
        pattern_ids = self._store_patterns(calculation)[calculation.pattern_of]
        stored = stored_for(calculation)
        changed = pattern_ids != stored.pattern_ids
        next_changes = np.array(calculation.next_changes, object)

        schedule = next_changes.copy()
        schedule[changed] = None
        moved = (stored.ids != 0) & (schedule != stored.next_changes)
        updates = zip(schedule[moved], stored.ids[moved].tolist(), strict=True)
        bulk.update(Snapshot, ["next_change"], list(updates))

        if changed.any():
            run = Run.objects.create(
                as_of=calculation.on, cause=cause, activation_ids=calculation.activation_ids
            )
            subject_ids, patterns = calculation.timeline.ids[changed], pattern_ids[changed]
            rows = zip(
                subject_ids.tolist(), patterns.tolist(), next_changes[changed], repeat(run.pk)
            )
            bulk.insert(Snapshot, [kind, "pattern", "next_change", "run"], rows)
            if isinstance(calculation.timeline, PractitionerTimeline):
                counted = calculation.timeline.counted(changed)
                bulk.insert(Counted, ["practitioner", "complaint"], counted, skip_existing=True)
            _audit(calculation, np.flatnonzero(changed), patterns, cause)
        crossings.store(calculation, pattern_ids)
        rescored.send(Rescorer, calculation=calculation, pattern_ids=pattern_ids, cause=cause)
        return int(changed.sum())

    def _store_patterns(self, calculation: Calculation) -> Integers:
        """Make sure that each pattern and its points are stored, and give each one's id."""
        if self._versions != list(calculation.scores) or len(self._pattern_ids) > MOST_REMEMBERED:
            self._versions, self._pattern_ids = list(calculation.scores), {}
        known, rows = self._pattern_ids, calculation.pattern_rows
        new = [n for n, row in enumerate(rows) if row not in known]
        texts = [calculation.facts_json(n) for n in new]
        digests = [Pattern.digest_of(text) for text in texts]
        # Sorted, so that two workers who insert the same rows cannot deadlock.
        patterns = sorted(zip(digests, texts, strict=True))
        bulk.insert(Pattern, ["digest", "facts"], patterns, skip_existing=True)
        ids = dict(bulk.read(Pattern.objects.filter(digest__among=digests), ["digest", "id"]))
        known.update((rows[n], ids[digest]) for n, digest in zip(new, digests, strict=True))
        points = sorted(
            (ids[digest], version.pk, *result)
            for version in calculation.scores
            for digest, result in zip(digests, calculation.results(version, new), strict=True)
            if result
        )
        bulk.insert(Points, ["pattern", "version", *RESULT_FIELDS], points, skip_existing=True)
        return np.array([known[row] for row in rows], np.int64)


def _audit(calculation: Calculation, rows: Integers, pattern_ids: Integers, cause: Cause) -> None:
    audit.record_batch(
        SYSTEM,
        Verb.SCORED,
        About(calculation.kind),
        size=len(rows),
        details=lambda: _scores_in_words(calculation, rows),
        common={"cause": cause.label, "as_of": calculation.on},
        packed=[calculation.timeline.ids[rows].tobytes(), pattern_ids.tobytes()],
    )


def _scores_in_words(calculation: Calculation, rows: Integers) -> audit.Details:
    ids = calculation.timeline.ids[rows].tolist()
    keys = subjects.keys(calculation.kind, ids)
    details: dict[str, dict[str, str]] = {keys[pk]: {} for pk in ids}
    for version in calculation.scores:
        results = calculation.results(version, calculation.pattern_of[rows])
        for detail, result in zip(details.values(), results, strict=True):
            if result:
                detail[str(version)] = describe(*result[:3])
    return details.items()
