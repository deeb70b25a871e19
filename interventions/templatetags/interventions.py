from typing import Any

from django import template

from complaints.models import Complaint
from interventions.models import Flag
from scoring.subjects import Subject, kind_of

register = template.Library()


@register.inclusion_tag("interventions/_flags.html", takes_context=True)
def subject_flags(context: template.Context, subject: Subject) -> dict[str, Any]:
    flags = Flag.objects.visible_to(context["user"]).filter((kind_of(subject), subject.pk))
    return {"flags": flags.order_by("-id")}


@register.simple_tag(takes_context=True)
def respondents_flags(context: template.Context, complaint: Complaint) -> dict[int | None, Flag]:
    flags = Flag.objects.visible_to(context["user"]).open()
    return {f.practitioner_id: f for f in flags.filter(practitioner__in=complaint.practitioner_ids)}
