from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone
from django_filters import rest_framework as filters

from core.permissions import Can
from interventions.models import Correction, Flag, Intervention
from interventions.models.flags import FlagQuerySet, Status
from interventions.vocabulary import FOR_A_SUPERVISOR, State
from practitioners.vocabulary import PROFESSIONS
from scoring.engine.tiers import TIERS
from scoring.subjects import TABLES

WAITING = "waiting"
SHOWN: dict[str, tuple[str, Callable[[FlagQuerySet, Any], FlagQuerySet]]] = {
    WAITING: ("Waiting", lambda flags, _: flags.waiting()),
    "mine": ("Claimed by me", lambda flags, user: flags.open().filter(claimed_by=user)),
    "unclaimed": ("Unclaimed", lambda flags, _: flags.waiting().filter(claimed_by=None)),
    "held": ("Held", lambda flags, _: flags.open().exclude(held_because="")),
    "deferred": (
        "Deferred",
        lambda flags, _: flags.open().filter(deferred_until__gt=timezone.localdate()),
    ),
    "accepted": ("Accepted", lambda flags, _: flags.filter(status=Status.ACCEPTED)),
    "dismissed": ("Dismissed", lambda flags, _: flags.filter(status=Status.DISMISSED)),
}


class SubjectFilter(filters.FilterSet):
    subject = filters.CharFilter(label="Reg. number or episode", method="about")

    def about(self, rows: QuerySet[Any], name: str, key: str) -> QuerySet[Any]:
        either = Q()
        for kind, table in TABLES.items():
            either |= Q((f"{kind}__in", table.model.objects.filter((table.key, key))))
        return rows.filter(either)


class QueueFilter(SubjectFilter):
    show = filters.ChoiceFilter(
        label="Show",
        choices=[(name, label) for name, (label, _) in SHOWN.items()],
        method="shown",
        empty_label=None,
    )
    backlog = filters.TypedChoiceFilter(
        label="Raised by",
        choices=[("", "Anything"), ("false", "New work"), ("true", "An import")],
        coerce="true".__eq__,
    )
    profession = filters.ChoiceFilter(
        "practitioner__profession",
        label="Profession",
        choices=list(PROFESSIONS.items()),
        empty_label="Any",
    )

    class Meta:
        model = Flag
        fields: list[str] = []

    def shown(self, flags: FlagQuerySet, name: str, which: str) -> FlagQuerySet:
        return SHOWN[which][1](flags, getattr(self.request, "user", None))


class FlagFilter(QueueFilter):
    class Meta:
        model = Flag
        fields = ["tier", "status"]


class Worklist(NamedTuple):
    """`holds` takes the user."""

    label: str
    holds: Callable[[Any], Q]
    when_empty: str
    needs: Can = Can.VIEW_FLAGS


_LIVE = Q(ended_at=None)
_UNANSWERED = Correction.objects.filter(answered_at=None).values("intervention")
WORKLISTS = {
    "live": Worklist("Under way", lambda _: _LIVE, "One starts whenever a flag is accepted."),
    "mine": Worklist(
        "Mine", lambda user: _LIVE & Q(owner=user), "Those that are assigned to you appear here."
    ),
    "supervisor": Worklist(
        "For a supervisor",
        lambda _: _LIVE & Q(state__in=FOR_A_SUPERVISOR),
        "Nothing waits for a review, an approval or an assessment.",
        Can.VIEW_REGISTER,
    ),
    "send": Worklist(
        "To send",
        lambda _: _LIVE & Q(state__in=[State.SENDING, State.APPROVED]),
        "Every approved letter and referral has gone.",
        Can.VIEW_REGISTER,
    ),
    "overdue": Worklist(
        "Overdue",
        lambda _: _LIVE & Q(due__lt=timezone.localdate()),
        "No evidence, reply or contact is late.",
    ),
    "corrected": Worklist(
        "Corrected",
        lambda _: Q(pk__in=_UNANSWERED),
        "When a complaint or score behind an intervention changes, it appears here for review.",
        Can.VIEW_REGISTER,
    ),
    "ended": Worklist("Ended", lambda _: ~_LIVE, "Completed and cancelled ones appear here."),
}


class WorkFilter(SubjectFilter):
    tier = filters.ChoiceFilter(label="Kind", choices=list(TIERS.items()), empty_label="Any")
    state = filters.ChoiceFilter(label="Stage", choices=State.choices, empty_label="Any")

    class Meta:
        model = Intervention
        fields: list[str] = []


class InterventionFilter(WorkFilter):
    list = filters.ChoiceFilter(
        choices=[(name, each.label) for name, each in WORKLISTS.items()], method="in_worklist"
    )

    def in_worklist(self, rows: QuerySet[Any], name: str, worklist: str) -> QuerySet[Any]:
        return rows.filter(WORKLISTS[worklist].holds(getattr(self.request, "user", None)))


def as_listed(rows: QuerySet[Any], worklist: str) -> QuerySet[Any]:
    """The oldest first, but for those that have ended."""
    return rows.order_by("-id" if worklist == "ended" else "id")
