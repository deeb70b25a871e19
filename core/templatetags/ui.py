from collections.abc import Mapping
from functools import cache
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.urls import reverse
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


@register.filter
def at(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key)
