from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.models import Agency
from core.permissions import Can
from correspondence import pdf
from governance.impact.api import TriedThresholdSerializer
from governance.statement import views, wording
from governance.statement.rules import in_force
from scoring.engine.card import Threshold


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class StatedLevelSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="level.label")
    condition = serializers.CharField()
    points = serializers.IntegerField(source="level.low")
    points_max = serializers.IntegerField(source="level.high")
    provenance = serializers.CharField(source="level.provenance")


class StatedFactorSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="factor.name")
    levels = StatedLevelSerializer(many=True)


class StatedThresholdSerializer(TriedThresholdSerializer):
    follows = serializers.SerializerMethodField()

    def get_follows(self, threshold: Threshold) -> str:
        return wording.FOLLOWS[threshold.tier]


class StatedCardSerializer(serializers.Serializer[Any]):
    card = serializers.CharField(source="card.slug")
    name = serializers.CharField(source="card.name")
    version = serializers.IntegerField(source="version.number")
    subject = serializers.CharField(source="card.subject")
    since = serializers.DateField()
    citation = serializers.CharField(source="card.citation")
    origin = serializers.CharField(source="card.origin")
    leads = serializers.BooleanField()
    leads_for = _texts(help_text="Professions.")
    never_flagged = _texts(help_text="The professions that it leads for, and gives no tier.")
    applies_to = serializers.CharField()
    inputs = _texts()
    uses = serializers.DictField(source="traits", child=serializers.BooleanField())
    cutoffs = serializers.DictField(source="card.cutoffs", child=serializers.FloatField())
    factors = StatedFactorSerializer(many=True)
    thresholds = StatedThresholdSerializer(many=True, help_text="Those that can raise a flag.")


class ScoringStatementSerializer(serializers.Serializer[Any]):
    agency = serializers.CharField(allow_blank=True)
    as_of = serializers.DateField()
    cards = StatedCardSerializer(many=True)
    deciding = _texts()
    ranges = serializers.CharField()
    rights = _texts()


class ScoringStatement(APIView):
    """The agency's statement on automated scoring, from the rules in force."""

    permissions = {"GET": Can.USE_FOREWARN}
    http_method_names = ["get", "head"]

    @extend_schema(responses=ScoringStatementSerializer)
    def get(self, _: Request) -> Response:
        said = {
            "agency": Agency.objects.get().name,
            "as_of": timezone.localdate(),
            "cards": in_force(),
            "deciding": wording.DECIDING,
            "ranges": wording.RANGES,
            "rights": wording.RIGHTS,
        }
        return Response(ScoringStatementSerializer(said).data)


class ScoringStatementPdf(APIView):
    """The same, to publish."""

    permissions = {"GET": Can.USE_FOREWARN}
    http_method_names = ["get", "head"]

    @extend_schema(responses={(200, pdf.CONTENT_TYPE): bytes})
    def get(self, request: Request) -> HttpResponse:
        return views.download(request)
