"""The cases that notices are about. Their app is above this one, so it registers them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import QuerySet

from core.permissions import Actor


class Source(NamedTuple):
    at: Callable[[str], int | None]  # the id of the case that a page belongs to
    visible_to: Callable[[Actor], QuerySet[Any]]  # rows that have a `reference`


_registered: list[Source] = []


def register(cases: Source) -> None:
    _registered[:] = [cases]


def source() -> Source:
    return _registered[0]
