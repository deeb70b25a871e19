"""Who may see what rests on complaints. Flags and interventions share the rule."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db import models
from django.db.models import Q, Value
from django.db.models.expressions import RawSQL

from complaints.models import Complaint
from core.permissions import Actor, Can
from core.subqueries import compiled
from practitioners.models import Practitioner
from scoring.subjects import TABLES, Subject

Rows = TypeVar("Rows", bound=models.QuerySet[Any])


@compiled
def _own_cases(username: str, hidden: RawSQL) -> models.QuerySet[Any]:
    return (
        Complaint.objects.filter(named_staff__username=username).exclude(pk__in=hidden).values("pk")
    )


def in_sight(rows: Rows, actor: Actor, resting_on: Callable[[RawSQL], RawSQL]) -> Rows:
    """`resting_on` turns complaints' ids into those of the rows that rest on them."""
    if not actor.can(Can.VIEW_FLAGS):
        return rows.annotate(withheld=Value(False)).none()
    for kind, table in TABLES.items():
        if not actor.can(table.permission):
            rows = rows.filter((kind, None))
    rows = rows.exclude(practitioner__in=Practitioner.objects.in_conflict_with(actor))
    cases = Complaint.objects.hidden_from(actor)
    hidden = Q(pk__in=resting_on(cases))
    if not actor.can(Can.DECIDE_PRACTITIONER_FLAGS):
        return rows.exclude(hidden).annotate(withheld=Value(False))
    # Two cases with no supervisor in common must not leave the work with nobody. Each one's
    # supervisors get it, without the words that might describe the other case.
    own = Q(pk__in=resting_on(_own_cases(actor.username, cases)))
    return rows.filter(~hidden | own).annotate(withheld=hidden)


def about(subject: Subject) -> Q:
    """With the records that were merged into a practitioner's."""
    if isinstance(subject, Practitioner):
        return Q(practitioner__in=Practitioner.objects.records_of([subject.pk]).values("pk"))
    return Q(episode=subject)
