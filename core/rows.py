"""The rows of the lists that are open all day. Jinja draws them far faster than Django does."""

from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from jinja2 import Environment, StrictUndefined

from core.dates import day


@lru_cache(maxsize=256)
def partial(template: str, name: str, **values: Any) -> str:
    """A Django template that needs only these few values, as the attributes of `name`."""
    return render_to_string(template, {name: values})


def environment(**options: Any) -> Environment:
    jinja = Environment(**options | {"undefined": StrictUndefined})  # noqa: S701 - Django escapes
    jinja.filters["day"] = day
    jinja.globals.update(partial=partial, url=reverse)
    return jinja
