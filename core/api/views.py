import hashlib
from collections.abc import Callable
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils.http import parse_etags, quote_etag
from rest_framework import status
from rest_framework.generics import GenericAPIView, ListCreateAPIView, RetrieveUpdateAPIView
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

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


class AddView(ScopedView[M], ListCreateAPIView[M]):
    """A list whose POST goes to `add`, a service that takes the actor and the values."""

    add: Callable[..., M]

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = self.add(actor=self.actor, values=serializer.validated_data)


class EditView(ScopedView[M], RetrieveUpdateAPIView[M]):
    """GET gives an ETag. A PATCH with it in If-Match is refused once the record has changed."""

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return _tagged(super().retrieve(request, *args, **kwargs))

    def update(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        _ = request.data  # a slow sender must not hold the lock
        with transaction.atomic():
            if expected := request.headers.get("If-Match"):
                row = self.get_object()
                type(row)._default_manager.select_for_update(no_key=True).get(pk=row.pk)
                current = self.get_serializer(self.get_object()).data
                # A proxy that compresses the answer marks its tag as weak.
                tags = {tag.removeprefix("W/") for tag in parse_etags(expected)}
                if not tags & {"*", _tag(current)}:
                    detail = "Someone else has changed this record. `current` is how it stands."
                    body = {"detail": detail, "current": current}
                    return Response(
                        body, status.HTTP_412_PRECONDITION_FAILED, headers={"ETag": _tag(current)}
                    )
            return _tagged(super().update(request, *args, **kwargs))


def _tag(data: Any) -> str:
    return quote_etag(hashlib.sha256(JSONRenderer().render(data)).hexdigest()[:32])


def _tagged(response: Response) -> Response:
    response["ETag"] = _tag(response.data)
    return response
