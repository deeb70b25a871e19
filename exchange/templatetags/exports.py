from functools import cache
from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse

from core.permissions import Can
from core.templatetags.ui import export_links
from exchange.exports import EXPORTS
from exchange.exports.work import EXPORTED_BY, AboutSubjects

register = template.Library()


@register.simple_tag(takes_context=True)
def export(context: template.Context, kind: str, label: str = "Export", **fixed: Any) -> str:
    """Links to the list that is shown: with what its filter form holds, and with `fixed`."""
    listing, form = EXPORTS[kind], context.get("form")
    needs: set[Can] = set(listing.needs)
    if issubclass(listing, AboutSubjects):
        needs |= {EXPORTED_BY[row.kind] for row in context["page"].rows}
    if any(can.name.lower() not in context["may"] for can in needs):
        return ""
    typed = {name: form.data.get(name) for name in form.fields} if form else {}
    query = urlencode({name: value for name, value in (typed | fixed).items() if value})
    return export_links(_address(kind), query, label)


@cache
def _address(kind: str) -> str:
    return reverse("export", args=[kind, "csv"]).removesuffix(".csv")
