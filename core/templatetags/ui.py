from collections.abc import Mapping
from functools import cache
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

from core.dates import day

register = template.Library()


@register.simple_tag
@cache
def icon(name: str, size: int = 16) -> SafeString:
    """Decoration only: there is always text beside it."""
    return mark_safe(lucide(name, size=size, aria_hidden="true", **{"class": "icon"}))  # noqa: S308


register.filter(day)


@register.simple_tag
@cache
def address(page: str, *fixed: str) -> str:
    """`url` for the links that every visit draws. It keeps each answer, so pass it no record."""
    return reverse(page, args=fixed)


@register.simple_tag
def draw_rows(name: str, /, **values: Any) -> SafeString:
    """With a Jinja template from `templates/rows`, which escapes as Django's do."""
    return mark_safe(render_to_string(name, values, using="rows"))  # noqa: S308


@register.simple_tag
def export_links(address: str, query: str, label: str = "Export", of: str = "") -> SafeString:
    """`address` has no suffix. Not a template, because every list draws it."""
    return format_html(
        '<span class="exports unprinted">{icon} {label}'
        ' <a href="{address}.xlsx{query}" download aria-label="{label}{of}: Excel">Excel</a>'
        ' <a href="{address}.csv{query}" download aria-label="{label}{of}: CSV">CSV</a></span>',
        icon=icon("download"),
        label=label,
        of=f" {of}" if of else "",
        address=address,
        query=f"?{query}" if query else "",
    )


@register.filter
def at(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key)
