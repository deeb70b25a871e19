from typing import Any

from django import template

from core.models import Record
from exchange.models import Import, State
from exchange.reading import Survey

register = template.Library()

STAGES = ["Upload", "Columns and values", "Dry run", "Load"]
REACHED: dict[str, int] = {State.CHECKING: 1, State.ASKING: 1, State.READY: 2, State.LOADING: 3}


@register.inclusion_tag("exchange/_last_import.html", takes_context=True)
def last_import(context: template.Context, record: Record) -> dict[str, Any]:
    return {"job": Import.objects.last_to_change(record), "may": context["may"]}


@register.inclusion_tag("exchange/_stages.html")
def import_stages(state: str = "") -> dict[str, Any]:
    return {"stages": STAGES, "reached": REACHED.get(state) if state else 0}


@register.filter
def their_heading(field: str, survey: Survey) -> str:
    return next((each.header for each in survey.columns if field and each.field == field), field)
