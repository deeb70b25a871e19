from typing import Any

from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from audit import reads
from audit.filters import EventFilter
from audit.models import Event
from core.api.views import ScopedView
from core.permissions import Can


class EventSerializer(serializers.ModelSerializer[Event]):
    detail = serializers.DictField(source="detail.values", allow_null=True)

    class Meta:
        model = Event
        fields = ["id", "position", "at", "actor", "verb", "about", "subject", "detail"]


class EventList(ScopedView[Event], generics.ListAPIView[Event]):
    """The audit trail, newest first."""

    permissions = {"GET": Can.VIEW_AUDIT}
    queryset = Event.objects.all()
    serializer_class = EventSerializer
    filterset_class = EventFilter

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        reads.collect()
        return super().list(request, *args, **kwargs)
