from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api.serializers import ChoiceField, StrictMixin, valid
from core.permissions import Can, actor_of
from governance.calibration import percentiles, services
from scoring.models import Version


class CalibratingSerializer(StrictMixin):
    include = serializers.ListField(
        child=ChoiceField(list(percentiles.weakly_predicted())),
        required=False,
        help_text="For PRONE-HP: the professions of low predictive value that are to have a tier."
        " By default, those that have one now.",
    )


class PercentileSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="A measure or a profession.")
    count = serializers.IntegerField()
    before = serializers.FloatField(allow_null=True)
    after = serializers.FloatField(allow_null=True)
    why_not = serializers.CharField(allow_blank=True, help_text="Why it was not calibrated.")


class CalibrationSerializer(serializers.Serializer[Any]):
    draft = serializers.IntegerField(source="proposal.pk")
    revision = serializers.IntegerField(source="proposal.revision")
    findings = PercentileSerializer(many=True)


class Calibrate(APIView):
    """Drafts a version from the active one, with this agency's own percentiles."""

    permissions = {"POST": Can.MANAGE_SCORECARDS}
    http_method_names = ["post"]

    @extend_schema(request=CalibratingSerializer, responses={201: CalibrationSerializer})
    def post(self, request: Request, card: str) -> Response:
        actor = actor_of(request)
        version = get_object_or_404(Version.objects.visible_to(actor), scorecard__slug=card)
        given = valid(CalibratingSerializer(data=request.data))
        done = services.calibrate(actor=actor, version=version, **given)
        return Response(CalibrationSerializer(done).data, status.HTTP_201_CREATED)
