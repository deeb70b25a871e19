from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.views import ScopedView
from core.permissions import Can
from interventions.insight.course import course_of
from interventions.insight.crossing import CrossingFilter
from interventions.insight.issues import issues_of
from interventions.insight.peers import peers_of
from interventions.insight.traits import rests_on
from practitioners.models import Practitioner
from scoring.engine.card import Kind
from scoring.engine.gaps import Lack
from scoring.engine.tiers import TIERS
from scoring.models import Crossing
from scoring.selectors import score_sheet


class CourseStepSerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    score = serializers.IntegerField(allow_null=True, help_text="Null while no card applied.")
    score_max = serializers.IntegerField(allow_null=True)
    tier = serializers.CharField()


class CourseThresholdSerializer(serializers.Serializer[Any]):
    tier = serializers.CharField()
    at_least = serializers.IntegerField()


class CourseInterventionSerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    tier = serializers.CharField()


class ScoreCourseSerializer(serializers.Serializer[Any]):
    card = serializers.CharField(source="version.card.slug")
    version = serializers.IntegerField(source="version.number")
    steps = CourseStepSerializer(many=True)
    thresholds = CourseThresholdSerializer(many=True)
    complaints = serializers.ListField(child=serializers.DateField())
    interventions = CourseInterventionSerializer(many=True)


class IssueCountSerializer(serializers.Serializer[Any]):
    issue = serializers.CharField()
    complaints = serializers.IntegerField()
    as_primary = serializers.IntegerField()
    recent = serializers.IntegerField(help_text="In the last two years.")
    latest = serializers.DateField()


class PeerStandingSerializer(serializers.Serializer[Any]):
    complaints = serializers.IntegerField()
    more_than_percent = serializers.FloatField(help_text="The share with fewer, rounded down.")
    mean = serializers.FloatField()


class PeersSerializer(serializers.Serializer[Any]):
    group = serializers.CharField()
    size = serializers.IntegerField()
    counted_at = serializers.DateTimeField()
    recent = PeerStandingSerializer(allow_null=True, help_text="Null in too small a group.")
    ever = PeerStandingSerializer(allow_null=True)


class CounterfactualSerializer(serializers.Serializer[Any]):
    traits = serializers.ListField(child=serializers.CharField())
    score = serializers.IntegerField()
    score_max = serializers.IntegerField()
    tier = serializers.CharField()
    sentence = serializers.CharField()


class RestsOnSerializer(serializers.Serializer[Any]):
    summary = serializers.CharField(source="label")
    counterfactuals = CounterfactualSerializer(many=True)


class ExplanationSerializer(serializers.Serializer[Any]):
    course = ScoreCourseSerializer(allow_null=True)
    issues = IssueCountSerializer(many=True, allow_null=True)
    peers = PeersSerializer(allow_null=True)
    rests_on = RestsOnSerializer(allow_null=True)


class Explanation(ScopedView[Practitioner]):
    """What explains the leading score. A part is null if there is none, or if it is withheld."""

    permissions = {"GET": Can.VIEW_REGISTER}
    queryset = Practitioner.objects.all()
    serializer_class = ExplanationSerializer
    lookup_field = "registration_number"

    def get(self, request: Request, **kwargs: Any) -> Response:
        practitioner = self.get_object()
        sheet = score_sheet(self.actor, practitioner)
        parts = {
            "course": course_of(self.actor, sheet),
            "issues": issues_of(sheet),
            "peers": peers_of(self.actor, practitioner, sheet),
            "rests_on": rests_on(sheet),
        }
        return Response(ExplanationSerializer(parts).data)


class GapSerializer(serializers.Serializer[Any]):
    lack = serializers.ChoiceField([lack.value for lack in Lack])
    fact = serializers.CharField(help_text="For a missing input, its name on the card.")
    text = serializers.CharField()


class CrossingSerializer(serializers.Serializer[Crossing]):
    subject = serializers.CharField(source="subject_key")
    kind = serializers.CharField()
    card = serializers.CharField(source="version.card.slug")
    version = serializers.IntegerField(source="version.number")
    score = serializers.IntegerField(source="receipt.score")
    score_max = serializers.IntegerField(source="receipt.score_max")
    tier = serializers.CharField(source="receipt.tier")
    may_reach = serializers.CharField()
    unsettled_by = GapSerializer(source="receipt.gaps", many=True)


@extend_schema(
    parameters=[
        OpenApiParameter("kind", enum=[kind.value for kind in Kind]),
        OpenApiParameter("lacks", enum=[lack.value for lack in Lack]),
        OpenApiParameter("may_reach", enum=list(TIERS)),
    ]
)
class MayCross(ScopedView[Crossing], generics.ListAPIView[Crossing]):
    """Subjects of one kind whose leading card reaches a higher tier only at its high end."""

    permissions = {"GET": Can.VIEW_FLAGS}
    queryset = Crossing.objects.none()
    serializer_class = CrossingSerializer
    filter_backends = []

    def get_queryset(self) -> QuerySet[Crossing]:
        form = CrossingFilter(self.actor, self.request.query_params)
        if not form.is_valid():
            raise ValidationError(form.errors.as_data())
        return form.rows()
