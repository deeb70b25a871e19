from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.serializers import valid
from core.api.views import ScopedView
from core.permissions import Can
from governance import approval, selectors
from governance.api import serializers
from governance.difference import difference
from governance.files import card_file, card_schema
from governance.history import card_history
from governance.leads import leads
from scoring.engine.card import Card
from scoring.models import Version


def download(card: Card, ending: str) -> HttpResponse:
    disposition = content_disposition_header(True, f"{card.slug}-{ending}.json")
    headers = {"Content-Disposition": disposition}
    return HttpResponse(card_file(card), "application/json", headers=headers)


class ScorecardView(ScopedView[Version]):
    permissions = {"GET": Can.USE_FOREWARN}
    queryset = Version.objects.all()
    serializer_class: type[Any] = serializers.ScorecardSerializer
    lookup_field = "scorecard__slug"
    lookup_url_kwarg = "card"


class ScorecardList(ScorecardView, generics.ListAPIView[Version]):
    """Each card's active version."""


class ScorecardDetail(ScorecardView, generics.RetrieveAPIView[Version]):
    """One card's active version."""


class Leads(ScorecardView, generics.ListAPIView[Version]):
    """Which card raises the flags for each profession, and which run in shadow."""

    serializer_class = serializers.LeadSerializer

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        rows = leads(self.get_queryset())
        return self.get_paginated_response(self.get_serializer(rows, many=True).data)


class CardHistory(ScorecardView, generics.ListAPIView[Version]):
    """Who drafted, approved, activated or rolled back each version, latest first."""

    serializer_class = serializers.HappeningSerializer

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        rows = card_history(self.actor, self.get_object().card.slug)
        return self.get_paginated_response(self.get_serializer(rows, many=True).data)


class RescoreProgress(ScorecardView):
    """How far the rescore after an activation or a rollback has got."""

    serializer_class = serializers.RescoreSerializer

    def get(self, request: Request, card: str) -> Response:
        return Response({"percent": selectors.percent_rescored(self.get_object().card.subject)})


class CardSchema(ScorecardView):
    """The JSON Schema of a card's file."""

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        return Response(card_schema())


class VersionView(ScopedView[Version]):
    permissions = {"GET": Can.USE_FOREWARN}
    serializer_class: type[Any] = serializers.VersionSerializer
    lookup_field = "number"

    def get_queryset(self) -> QuerySet[Version]:
        if getattr(self, "swagger_fake_view", False):
            return Version.objects.none()
        return selectors.versions_of(self.actor, self.kwargs["card"])


class VersionList(VersionView, generics.ListAPIView[Version]):
    """A card's versions, latest first. Only administrators and auditors see those yet to start."""

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        get_object_or_404(self.get_queryset()[:1])
        return super().list(request, *args, **kwargs)


class VersionDetail(VersionView, generics.RetrieveAPIView[Version]):
    """One version."""


class VersionFile(VersionView):
    """The version as a file that can be imported."""

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, card: str, number: int) -> HttpResponse:
        return download(self.get_object().card, f"version-{number}")


class VersionDifference(VersionView):
    """What changes from version `number` to version `other`."""

    serializer_class = serializers.CardDifferenceSerializer

    def get(self, request: Request, card: str, number: int, other: int) -> Response:
        after = get_object_or_404(self.get_queryset(), number=other)
        changes = difference(self.get_object().card, after.card)
        return Response(self.get_serializer({"changes": changes}).data)


class RollBack(VersionView):
    permissions = {"GET": Can.MANAGE_SCORECARDS, "POST": Can.MANAGE_SCORECARDS}

    @extend_schema(responses=serializers.RollbackSerializer)
    def get(self, request: Request, card: str, number: int) -> Response:
        """What rolling back from this version would change."""
        rollback = selectors.rollback_from(self.get_object())
        return Response(serializers.RollbackSerializer(rollback).data)

    @extend_schema(request=serializers.RollbackReasonSerializer)
    def post(self, request: Request, card: str, number: int) -> Response:
        """Rolls back from this version, if it is still active. Gives the one that now is."""
        version = self.get_object()
        values = valid(serializers.RollbackReasonSerializer(data=request.data))
        restored = approval.roll_back(actor=self.actor, version=version, **values).version
        return Response(self.get_serializer(self.get_queryset().get(pk=restored.pk)).data)
