from functools import cache

from django.forms import Form
from django_filters import FilterSet


@cache
def blank_form(filters: type[FilterSet]) -> Form:
    """Only for drawing, and only for filters that are the same for everyone: it is shared."""
    return filters().form
