from django import template

from core.templatetags.ui import day
from practitioners.models import Practitioner

register = template.Library()


@register.filter
def registration(practitioner: Practitioner) -> str:
    start, end = practitioner.registered_from, practitioner.registered_to
    if start:
        return f"{day(start)} to {day(end)}" if end else f"From {day(start)}"
    return f"Until {day(end)}" if end else "No dates recorded"
