from functools import cache

from django.urls import reverse


def address_of(page: str, pk: int) -> str:
    """The same as `reverse(page, args=[pk])`, which is too slow for each row of a list."""
    start, _, end = _around_key(page)
    return f"{start}{pk}{end}"


@cache
def _around_key(page: str) -> tuple[str, str, str]:
    return reverse(page, args=[0]).rpartition("0")
