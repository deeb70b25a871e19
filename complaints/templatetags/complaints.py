from typing import Any

from django import template

from complaints.models import Respondent
from practitioners.models import Practitioner

register = template.Library()


@register.inclusion_tag("complaints/_history.html", takes_context=True)
def complaint_history(context: template.Context, practitioner: Practitioner) -> dict[str, Any]:
    responses = Respondent.objects.visible_to(context["user"]).about([practitioner.pk])
    return {
        "responses": responses.select_related("complaint").order_by("-complaint__received", "-id")
    }
