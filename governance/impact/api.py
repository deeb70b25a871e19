from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api.serializers import StrictMixin, valid
from core.errors import Refused
from core.permissions import Can, actor_of
from governance.drafts import change_draft
from governance.impact import services
from governance.impact.thresholds import ThresholdsForm
from governance.impact.views import card_in, tried
from reports.api import TableSerializer

TRIED = OpenApiParameter(
    "threshold_1",
    int,
    description="Tries the card's first threshold at this score. `threshold_2` is the second.",
)
AFRESH = OpenApiParameter("afresh", bool, description="Count the register again.")


class TriedThresholdSerializer(serializers.Serializer[Any]):
    tier = serializers.CharField()
    at_least = serializers.IntegerField()
    professions = serializers.ListField(child=serializers.CharField(), allow_null=True)


class ImpactSerializer(serializers.Serializer[Any]):
    as_of = serializers.DateTimeField(source="summary.at")
    in_shadow = serializers.BooleanField()
    lead = serializers.CharField()
    thresholds = TriedThresholdSerializer(source="card.thresholds", many=True)
    totals = serializers.DictField(child=serializers.IntegerField())
    tables = serializers.DictField(child=TableSerializer())


class KeptThresholdsSerializer(StrictMixin):
    revision = serializers.IntegerField(help_text="The draft's, as you last saw it.")
    thresholds = serializers.ListField(
        child=serializers.IntegerField(), help_text="A score for each, in the card's order."
    )


class MoverSerializer(serializers.Serializer[Any]):
    subject = serializers.CharField(source="key")
    before = serializers.CharField(allow_blank=True)
    after = serializers.CharField(allow_blank=True)


class Impact(APIView):
    """What starting a draft would do. It leaves out anyone in a case that you may not see."""

    permissions = {"GET": Can.USE_FOREWARN}
    http_method_names = ["get", "head"]

    @extend_schema(parameters=[TRIED, AFRESH], responses=ImpactSerializer)
    def get(self, request: Request, pk: int) -> Response:
        proposal, card = tried(request, pk)
        afresh = request.query_params.get("afresh") in serializers.BooleanField.TRUE_VALUES
        preview = services.preview(actor_of(request), proposal, card, afresh=afresh)
        return Response(ImpactSerializer(preview).data)


class Thresholds(APIView):
    """Keeps thresholds in a draft."""

    permissions = {"POST": Can.MANAGE_SCORECARDS}
    http_method_names = ["post"]

    @extend_schema(request=KeptThresholdsSerializer, responses=KeptThresholdsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        actor = actor_of(request)
        card = services.proposal_for(actor, pk).card
        given = valid(KeptThresholdsSerializer(data=request.data))
        if len(given["thresholds"]) != len(card.thresholds):
            raise Refused(f"thresholds: the draft has {len(card.thresholds)}. Give each a score.")
        scores = {f"threshold_{n}": score for n, score in enumerate(given["thresholds"], 1)}
        card = card_in(ThresholdsForm(card, scores))
        draft = change_draft(actor=actor, proposal_id=pk, revision=given["revision"], card=card)
        return Response({**given, "revision": draft.revision})


class MoverList(GenericAPIView[Any]):
    """Those whose tier would change. It also takes a role that may see them."""

    permissions = {"GET": Can.USE_FOREWARN}
    http_method_names = ["get", "head"]
    serializer_class = MoverSerializer
    filter_backends = ()

    @extend_schema(parameters=[TRIED], responses=MoverSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        found = services.movers(actor_of(request), *tried(request, pk))
        rows = found.among(list(self.paginate_queryset(found.subjects) or []))
        return self.get_paginated_response(MoverSerializer(rows, many=True).data)
