"""What a list shows of each case."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from complaints.filters import WORKLISTS
from complaints.models import Complaint, Respondent
from complaints.models.complaint import ComplaintQuerySet
from complaints.vocabulary import ISSUES
from core.fields import SEPARATOR
from core.subqueries import Compiled, compiled


class Row(NamedTuple):
    complaint: Complaint
    practitioner: str | None = None
    issue: str = ""
    others: int = 0


def as_listed(cases: ComplaintQuerySet) -> ComplaintQuerySet:
    """A list reads no more than it shows."""
    shown = ["reference", "received", "closed", "restricted", "urgent", "stage", "due"]
    return cases.only(*shown).annotate(
        owner=F("assignee__username"), late=WORKLISTS["overdue"].holds(None)
    )


def rows_of(cases: Sequence[Complaint]) -> list[Row]:
    """Each with its first respondent. A prefetch would take a tenth of the page's time."""
    ids, named = [case.pk for case in cases], defaultdict(list)
    for case_id, name, number, issues in Compiled(_respondents(len(ids)).sql, ids).rows():
        named[case_id].append((name or number, ISSUES.get(issues.partition(SEPARATOR)[0], "")))
    return [
        Row(case, *found[0], len(found) - 1) if (found := named[case.pk]) else Row(case)
        for case in cases
    ]


@compiled
def _respondents(cases: int) -> QuerySet[Any]:
    """Its only parameters stand in for the ids of so many cases."""
    return Respondent.objects.filter(complaint__in=range(cases)).values_list(
        "complaint", "practitioner__name", "practitioner__registration_number", "issues"
    )
