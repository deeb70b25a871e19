from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from complaints.models import Complaint
from complaints.models.casework import LODGED
from complaints.models.respondent import with_practitioners
from core.api.views import ScopedView
from core.permissions import Can
from core.validators import validate_past_date
from episodes.models import Episode
from practitioners.models import Practitioner
from scoring.engine.card import Kind, Provenance
from scoring.hindsight import Reason, look_back
from scoring.selectors import changes_during, score_sheet, score_sheets


class LineSerializer(serializers.Serializer[Any]):
    factor = serializers.CharField()
    level = serializers.CharField()
    evidence = serializers.CharField()
    points = serializers.IntegerField()
    points_max = serializers.IntegerField()
    provenance = serializers.ChoiceField([p.value for p in Provenance], allow_null=True)


class RiskSerializer(serializers.Serializer[Any]):
    scores = serializers.ListField(child=serializers.IntegerField())
    percent = serializers.FloatField(source="low")
    percent_max = serializers.FloatField(source="high")
    interval = serializers.ListField(child=serializers.FloatField(), allow_null=True)
    local = serializers.BooleanField(help_text="The agency's own figure, and not the paper's.")


class ReceiptSerializer(serializers.Serializer[Any]):
    lines = LineSerializer(many=True)
    unsettled_by = serializers.ListField(child=serializers.CharField())
    no_tier_because = serializers.CharField()
    outside_population = serializers.CharField()
    risk = RiskSerializer(allow_null=True)
    predictive_value = serializers.FloatField(allow_null=True)


class ScoreSerializer(serializers.Serializer[Any]):
    card = serializers.CharField(source="version.card.slug")
    version = serializers.IntegerField(source="version.number")
    score = serializers.IntegerField(source="points.score")
    score_max = serializers.IntegerField(source="points.score_max")
    tier = serializers.CharField(source="points.tier", help_text="Blank for none.")
    may_reach = serializers.CharField(
        source="points.may_reach", help_text="A tier that only `score_max` reaches."
    )
    leads = serializers.BooleanField(help_text="Only the leading card raises flags.")
    pending = serializers.BooleanField(help_text="A rescore is on its way.")
    since = serializers.DateField(source="moment.as_of", allow_null=True)
    cause = serializers.CharField(source="moment.cause", allow_null=True)
    receipt = ReceiptSerializer(
        allow_null=True, help_text="Null, like `since` and `cause`, if a restricted case feeds it."
    )


class Scores(ScopedView[Any], generics.ListAPIView[Any]):
    serializer_class: type[serializers.Serializer[Any]] = ScoreSerializer
    filter_backends = []

    def rows(self, subject: Any) -> Sequence[Any]:
        return score_sheet(self.actor, subject).scores

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        scores = self.rows(self.get_object())
        return self.get_paginated_response(self.get_serializer(scores, many=True).data)


class PractitionerScores(Scores):
    """The stored score on each card that applies, the leading card first."""

    permissions = {"GET": Can.VIEW_REGISTER}
    queryset = Practitioner.objects.all()
    lookup_field = "registration_number"


class EpisodeScores(Scores):
    """The stored score on each card that applies, the leading card first."""

    permissions = {"GET": Can.VIEW_EPISODES}
    queryset = Episode.objects.all()
    lookup_field = "episode_id"


class DaySerializer(serializers.Serializer[Any]):
    day = serializers.DateField(validators=[validate_past_date])


class DifferenceSerializer(serializers.Serializer[Any]):
    reason = serializers.ChoiceField([reason.value for reason in Reason])
    text = serializers.CharField()
    complaints = serializers.ListField(child=serializers.CharField(), help_text="References.")


class HindsightSerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    withheld = serializers.BooleanField(help_text="A restricted case feeds the score, or once did.")
    first_scored = serializers.DateField(
        allow_null=True, help_text="Set if Forewarn first scored the record after `day`."
    )
    then = ScoreSerializer(many=True, help_text="As stored, by the versions then in force.")
    now = ScoreSerializer(many=True, help_text="By today's records and today's versions.")
    differences = DifferenceSerializer(many=True)


class PastScores(ScopedView[Practitioner]):
    """A practitioner's scores on a day: as they were known then, and as they are known now."""

    permissions = {"GET": Can.VIEW_REGISTER}
    queryset = Practitioner.objects.all()
    serializer_class = HindsightSerializer
    lookup_field = "registration_number"

    @extend_schema(parameters=[DaySerializer])
    def get(self, request: Request, **kwargs: Any) -> Response:
        practitioner, asked = self.get_object(), DaySerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        past = look_back(self.actor, practitioner, asked.validated_data["day"])
        return Response(HindsightSerializer(past).data)


class ChangeSerializer(serializers.Serializer[Any]):
    registration_number = serializers.CharField(source="practitioner.registration_number")
    at = serializers.DateTimeField(source="change.moment.at")
    scores = ScoreSerializer(source="change.scores", many=True)
    moved = serializers.DictField(source="change.moved", child=serializers.IntegerField())


class ComplaintScores(Scores):
    """The score changes in a case's timeline, and what moved each on the leading card."""

    permissions = {"GET": Can.VIEW_COMPLAINTS}
    queryset = Complaint.objects.prefetch_related(with_practitioners())
    serializer_class = ChangeSerializer
    lookup_field = "reference"

    def rows(self, case: Any) -> Sequence[Any]:
        sheets = score_sheets(self.actor, Kind.PRACTITIONER, case.practitioner_ids)
        lodged = case.entries.filter(title=LODGED).values_list("at", flat=True).first()
        return changes_during(case, lodged, sheets)
