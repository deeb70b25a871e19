from typing import Any

from django import template

from complaints.models import Complaint
from interventions.challenges.standing import checked
from interventions.challenges.trace import anything_rests_on, trace
from interventions.models import Dispute, Statement
from practitioners.models import Practitioner

MOST_IN_THE_PANEL = 6

register = template.Library()


@register.inclusion_tag("interventions/challenges/_panel.html", takes_context=True)
def challenges(context: template.Context, practitioner: Practitioner) -> dict[str, Any]:
    actor = context["user"]
    statements = Statement.objects.visible_to(actor).about(practitioner).in_full()
    disputes = Dispute.objects.visible_to(actor).about(practitioner).defer("text", "answer")
    return {
        "practitioner": practitioner,
        "statements": checked(actor, statements),
        "disputes": disputes.unanswered_first(),
        "may": context["may"],
    }


@register.inclusion_tag("interventions/challenges/_trace.html", takes_context=True, name="trace")
def trace_panel(context: template.Context, complaint: Complaint) -> dict[str, Any]:
    found = trace(context["user"], complaint) if anything_rests_on(complaint) else []
    pressing_first = sorted(
        found, key=lambda e: (e.live or bool(e.corrections), e.at), reverse=True
    )
    return {"complaint": complaint, "shown": pressing_first[:MOST_IN_THE_PANEL], "size": len(found)}
