from typing import Any

from django import template
from django.db.models import Count

from complaints.models import Complaint
from interventions import queues
from interventions.filters import WORKLISTS
from interventions.models import Dispute, Flag, Intervention, sight
from scoring.subjects import Subject

register = template.Library()

UNCOUNTED = "ended"


@register.inclusion_tag("interventions/_flags.html", takes_context=True)
def subject_flags(context: template.Context, subject: Subject) -> dict[str, Any]:
    user, about = context["user"], sight.about(subject)
    return {
        "flags": Flag.objects.visible_to(user).filter(about).order_by("-id"),
        "interventions": Intervention.objects.visible_to(user).filter(about),
    }


@register.simple_tag(takes_context=True)
def respondents_flags(context: template.Context, complaint: Complaint) -> dict[int | None, Flag]:
    flags = Flag.objects.visible_to(context["user"]).open()
    return {f.practitioner_id: f for f in flags.filter(practitioner__in=complaint.practitioner_ids)}


@register.simple_tag(takes_context=True)
def queue_sizes(context: template.Context) -> list[dict[str, Any]]:
    return context.get("sizes") or queues.sizes(context["user"])


@register.simple_tag(takes_context=True)
def worklist_sizes(context: template.Context) -> list[tuple[str, str, int | None]]:
    user = context["user"]
    mine = {name: each for name, each in WORKLISTS.items() if user.can(each.needs)}
    tests = {name: each.holds(user) for name, each in mine.items() if name != UNCOUNTED}
    current = WORKLISTS["live"].holds(user) | WORKLISTS["corrected"].holds(user)
    counts = {name: Count("pk", filter=test) for name, test in tests.items()}
    sizes = Intervention.objects.visible_to(user).filter(current).aggregate(**counts)
    return [(name, each.label, sizes.get(name)) for name, each in mine.items()]


@register.simple_tag(takes_context=True)
def unanswered_disputes(context: template.Context) -> int:
    return Dispute.objects.visible_to(context["user"]).filter(answered_at=None).count()
