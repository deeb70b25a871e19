from typing import Any

from django import template

from interventions.models import Flag
from scoring.subjects import Subject, kind_of

register = template.Library()


@register.inclusion_tag("interventions/_flags.html", takes_context=True)
def subject_flags(context: template.Context, subject: Subject) -> dict[str, Any]:
    flags = Flag.objects.visible_to(context["user"]).filter((kind_of(subject), subject.pk))
    return {"flags": flags.order_by("-id")}


@register.inclusion_tag("interventions/_open_flag.html", takes_context=True)
def open_flag(context: template.Context, subject: Subject) -> dict[str, Any]:
    return {"flag": subject_flags(context, subject)["flags"].open().first()}
