from collections.abc import Callable
from typing import Any, NamedTuple

import django_filters
from django import forms
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from complaints import search, vocabulary
from complaints.models import Complaint, Respondent
from complaints.models.complaint import ComplaintQuerySet
from complaints.statuses import Status
from practitioners.models import Practitioner


class Worklist(NamedTuple):
    """A part of the open cases. `holds` takes the user."""

    label: str
    holds: Callable[[Any], Q]
    when_empty: str


WORKLISTS = {
    "mine": Worklist(
        "My cases",
        lambda user: Q(assignee=user),
        "Cases that you lodge or take, or that a supervisor gives you, appear here.",
    ),
    "urgent": Worklist(
        "Urgent", lambda _: Q(urgent=True), "No open case has a concern from the urgency screen."
    ),
    "overdue": Worklist(
        "Overdue",
        lambda _: Q(due__lt=timezone.localdate()),
        "Every open case is within its clocks.",
    ),
    "unassigned": Worklist(
        "Unassigned", lambda _: Q(assignee=None), "Every open case has an owner."
    ),
    "open": Worklist("All open", lambda _: Q(closed=None), "Every case is closed."),
}


def _day(lookup: str, label: str) -> django_filters.DateFilter:
    widget = forms.DateInput({"type": "date"})
    return django_filters.DateFilter("received", lookup, label=label, widget=widget)


class ComplaintFilter(django_filters.FilterSet):
    words = django_filters.CharFilter(label="With the words", method="with_words", max_length=200)
    status = django_filters.ChoiceFilter(
        label="Status", choices=Status.choices, method="with_status", empty_label="Any"
    )
    issue = django_filters.ChoiceFilter(
        label="Issue",
        choices=list(vocabulary.ISSUES.items()),
        method="with_issue",
        empty_label="Any",
    )
    assignee = django_filters.CharFilter("assignee__username", "iexact", label="Assigned to")
    practitioner = django_filters.CharFilter(label="Reg. number", method="about")
    received_from = _day("gte", "Received from")
    received_to = _day("lte", "Received to")

    class Meta:
        model = Complaint
        fields: list[str] = []

    def with_words(self, cases: ComplaintQuerySet, name: str, words: str) -> ComplaintQuerySet:
        return search.with_words(cases, words)

    def with_status(self, cases: ComplaintQuerySet, name: str, status: str) -> ComplaintQuerySet:
        closed = status == Status.CLOSED
        return cases.exclude(closed=None) if closed else cases.open().filter(stage=status)

    def with_issue(self, cases: ComplaintQuerySet, name: str, issue: str) -> ComplaintQuerySet:
        raised = Respondent.objects.filter(complaint=OuterRef("pk"), issues__contains=issue)
        return cases.filter(Exists(raised))

    def about(self, cases: ComplaintQuerySet, name: str, number: str) -> ComplaintQuerySet:
        found = Practitioner.objects.filter(registration_number__in={number, number.upper()})
        ids = [each.scored_id for each in found]
        return cases.filter(pk__in=Respondent.objects.about(ids).values("complaint"))


class ApiComplaintFilter(ComplaintFilter):
    reference = django_filters.CharFilter()
    list = django_filters.ChoiceFilter(
        label="Open cases only, the most urgent first and then by deadline",
        choices=[(name, each.label) for name, each in WORKLISTS.items()],
        method="in_worklist",
    )

    def in_worklist(self, cases: ComplaintQuerySet, name: str, worklist: str) -> ComplaintQuerySet:
        return in_worklist(cases, worklist, getattr(self.request, "user", None))


def in_worklist(cases: ComplaintQuerySet, name: str, user: Any) -> ComplaintQuerySet:
    return cases.open().filter(WORKLISTS[name].holds(user)).order_by("-urgent", "due", "id")
