from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from rest_framework.generics import GenericAPIView

from core.permissions import Actor, Can, actor_of

M = TypeVar("M", bound=Model)


class ScopedView(GenericAPIView[M]):
    """Reaches rows only through their `visible_to`, the same rule that scopes the pages."""

    permissions: dict[str, Can]
    http_method_names = ["get", "head", "post", "patch"]

    @property
    def actor(self) -> Actor:
        return actor_of(self.request)

    def get_queryset(self) -> QuerySet[M]:
        rows: Any = super().get_queryset()
        visible: QuerySet[M] = rows.visible_to(self.actor)
        return visible
