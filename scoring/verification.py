"""Checks the stored scores against a fresh calculation from the records."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from django.utils import timezone

from audit.models import About, Detail, Verb
from core import bulk
from scoring.calculation import RESULT_FIELDS, Calculation, calculate
from scoring.engine.calendar import Integers, Mask, days
from scoring.engine.card import Kind
from scoring.models import Activation, Pattern, Pending, Points, RetiredSnapshot, Snapshot, Version
from scoring.rescoring import stored_for
from scoring.retiring import RETIRED
from scoring.services import digest_of

PENDING_GRACE = timedelta(hours=1)
# Long enough for a home that only commands use, and so has no nightly pass.
DUE_GRACE = timedelta(days=7)
REMEDY = "Run `forewarn rescore`, or start the worker with `forewarn serve`."
_VERSION_VERBS = [Verb.PROPOSAL_MOVED, Verb.VERSION_ACTIVATED, Verb.VERSION_ROLLED_BACK]


@dataclass(frozen=True)
class Comparison:
    calculation: Calculation
    pattern_ids: Integers
    waiting: Mask  # rows whose rescore is on its way, which are not judged
    wrong: Mask


def problems() -> Iterator[str]:
    """What comparing the current scores would not show."""
    now = timezone.now()
    recent = (now - PENDING_GRACE, now + PENDING_GRACE)
    if late := Pending.objects.exclude(since__range=recent).count():
        yield f"Rescores that have been owed for over an hour: {late:,}. {REMEDY}"
    if stale := Snapshot.objects.filter(next_change__lt=timezone.localdate() - DUE_GRACE).count():
        yield f"Scores that have been out of date for over a week: {stale:,}. {REMEDY}"
    for pk, digest, facts in Pattern.objects.values_list("pk", "digest", "facts").iterator():
        if Pattern.digest_of(facts) != digest:
            yield f"The stored facts of pattern {pk} were edited."
    # Read on both sides of the count, so that an undo made meanwhile is no mismatch.
    if not _recorded_as_retired() <= RetiredSnapshot.objects.count() <= _recorded_as_retired():
        yield "Scores were taken out of a history, other than by an import's undoing."


def _recorded_as_retired() -> int:
    undos = Detail.objects.filter(event__verb=Verb.IMPORT_UNDONE, event__subject="")
    counts = (detail.values.get(RETIRED) for detail in undos)
    return sum(count for count in counts if isinstance(count, int))


def version_problems() -> Iterator[str]:
    """Each document, and each card's order of activations, against the audit trail."""
    versions = list(Version.objects.values_list("scorecard__slug", "number", "document"))
    before = _activated()
    digests, recorded = defaultdict(set), defaultdict(list)
    details = Detail.objects.filter(event__verb__in=_VERSION_VERBS, event__about=About.SCORECARD)
    for detail in details.select_related("event").order_by("pk"):
        slug, values = detail.event.subject, detail.values
        number = str(values.get("version"))
        digests[slug, number].add(str(values.get("digest")))
        if detail.event.verb != Verb.PROPOSAL_MOVED:
            recorded[slug].append(number)
    for slug, stored, document in versions:
        if digests[slug, str(stored)] != {digest_of(document)}:
            yield f"Version {stored} of {slug} is not the document that the audit trail records."
    # Read on both sides of the events, so that an activation made meanwhile is no mismatch.
    after = _activated()
    for slug in sorted({*before, *recorded}):
        if recorded[slug] not in (before[slug], after[slug]):
            yield f"The activations of {slug} are not those that the audit trail records."


def _activated() -> dict[str, list[str]]:
    numbers = defaultdict(list)
    activations = Activation.objects.order_by("pk")
    for slug, number in activations.values_list("scorecard__slug", "version__number"):
        numbers[slug].append(str(number))
    return numbers


def compare(kind: Kind, ids: range) -> Comparison:
    """Call it in a transaction, so that no rescore lands between the two readings."""
    calculation = calculate(kind, ids, lock=True)
    stored = stored_for(calculation)
    # A score that awaits the nightly pass is judged as of the last day on which it held.
    as_of = np.fmin(calculation.timeline.on, days(stored.next_changes.tolist()) - 1)
    if (as_of != calculation.timeline.on).any():
        calculation = calculate(kind, calculation.ids, days=as_of)
    owed = Pending.objects.waiting(kind, ids[0], ids[-1])
    waiting = np.isin(calculation.timeline.ids, list(owed))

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
