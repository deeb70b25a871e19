"""Checks that decisions are as the audit trail has them, and that nothing else closed a flag."""

from collections.abc import Iterator

from django.db.models import Case, F, OuterRef, Subquery, Value, When
from django.db.models.functions import Coalesce

from audit.models import Detail, Verb
from interventions.models.flags import STATUS_AFTER, Decision, Flag, Status


def problems() -> Iterator[str]:
    # Read before and after the events, so that a decision made meanwhile is no mismatch.
    before = _digests()
    details = Detail.objects.filter(event__verb=Verb.FLAG_DECIDED).order_by("pk")
    recorded = {str(detail.values.get("digest")): detail.pk for detail in details.iterator()}
    for digest, flag_id in before.items():
        if digest not in recorded:
            yield f"A decision on flag {flag_id} was edited or forged."
    if unmatched := recorded.keys() - before.keys():
        for event_id in sorted(recorded[digest] for digest in unmatched - _digests().keys()):
            yield f"The decision in audit event {event_id} was edited or removed."

    closing = Decision.objects.filter(flag=OuterRef("pk")).order_by("-id")
    status = Case(*(When(outcome=each, then=Value(s.value)) for each, s in STATUS_AFTER.items()))
    statuses = closing.values(status=status)
    flags = Flag.objects.alias(decided=Coalesce(Subquery(statuses[:1]), Value(Status.OPEN.value)))
    for flag in flags.exclude(status=F("decided")).with_subjects():
        yield (
            f"The flag of {flag.kind} {flag.subject_key} is {flag.status},"
            " which does not follow from its decisions."
        )


def _digests() -> dict[str, int]:
    decisions = Decision.objects.select_related("flag").iterator()
    return {decision.digest: decision.flag_id for decision in decisions}
