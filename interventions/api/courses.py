from typing import Any, cast

from django.http import FileResponse, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from core.api.parsers import JSONParser
from core.api.serializers import ChoiceField, StrictMixin, valid
from core.api.views import ScopedView
from core.permissions import Can
from correspondence.api import A_PDF, AnswersWithPdf
from interventions.filters import InterventionFilter
from interventions.models import Intervention, Missive, Step
from interventions.moves import MOVES
from interventions.progress import Position
from interventions.services import courses, reading
from interventions.vocabulary import MAX_NAME_LENGTH


class InterventionSerializer(serializers.ModelSerializer[Intervention]):
    subject = serializers.CharField(source="subject_key")
    owner = serializers.CharField(allow_null=True)

    class Meta:
        model = Intervention
        fields = [
            *["id", "subject", "tier", "state", "result", "owner"],
            *["due", "started_at", "ended_at"],
        ]


class StepSerializer(serializers.ModelSerializer[Step]):
    class Meta:
        model = Step
        fields = ["id", "at", "author", "action", "title", "text", "file_name"]


class MissiveSerializer(serializers.ModelSerializer[Missive]):
    template = serializers.CharField(source="kind")
    email = serializers.CharField(allow_blank=True, help_text="Where it was last emailed.")

    class Meta:
        model = Missive
        fields = [
            *["id", "intervention", "template", "approved_at"],
            *["delivery", "email", "cause", "sent_on"],
        ]


class OfferSerializer(serializers.Serializer[Any]):
    action = serializers.CharField()
    needs = serializers.ListField(source="move.needs", child=serializers.CharField())
    may_have = serializers.ListField(source="move.may_have", child=serializers.CharField())
    obstacle = serializers.CharField(allow_null=True)


class PartSerializer(serializers.Serializer[Any]):
    reference = serializers.CharField(source="complaint.reference")
    told = serializers.BooleanField()


class PositionSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(source="intervention.revision")
    hold = serializers.CharField(allow_null=True, help_text="Why it cannot go further for now.")
    corrections = serializers.ListField(child=serializers.CharField(), help_text="Unanswered.")
    complaints = PartSerializer(source="parts", many=True)
    actions = OfferSerializer(source="offers", many=True, help_text="Those in turn for you.")
    letters = MissiveSerializer(many=True)
    steps = StepSerializer(many=True)


class WholeInterventionSerializer(InterventionSerializer):
    started_by = serializers.CharField()
    approved_by = serializers.CharField(allow_null=True)
    topic = serializers.CharField(source="shown_topic")
    now = PositionSerializer()

    class Meta(InterventionSerializer.Meta):
        fields = [
            *InterventionSerializer.Meta.fields,
            *["started_by", "approved_by", "topic", "service", "regulator", "now"],
        ]


class NewStepSerializer(StrictMixin):
    """An intervention's `now.actions` says which of these each action takes."""

    action = ChoiceField(list(MOVES))
    revision = serializers.IntegerField(
        required=False, help_text="`now.revision`, for `approve`, `review` and `confirm_told`."
    )
    text = serializers.CharField(required=False, allow_blank=True)
    file = serializers.FileField(required=False, max_length=255, help_text="Send as multipart.")
    on = serializers.DateField(required=False)
    due = serializers.DateField(required=False)
    topic = serializers.CharField(required=False, max_length=MAX_NAME_LENGTH)
    regulator = serializers.CharField(required=False, max_length=MAX_NAME_LENGTH)
    tier = serializers.CharField(required=False)
    service = serializers.CharField(required=False)
    result = serializers.CharField(required=False)
    owner = serializers.CharField(required=False, help_text="A username.")


class InterventionView(ScopedView[Intervention]):
    # The service knows who may take each step.
    permissions = dict.fromkeys(["GET", "POST"], Can.VIEW_FLAGS)
    queryset = Intervention.objects.with_subjects()
    serializer_class = InterventionSerializer

    @property
    def user(self) -> User:
        return cast("User", self.request.user)

    def whole(self, code: int = status.HTTP_200_OK) -> Response:
        intervention: Any = self.get_object()
        reading.audit_view(self.actor, intervention)
        intervention.now = Position(self.actor, intervention)
        return Response(WholeInterventionSerializer(intervention).data, code)


class InterventionList(InterventionView, generics.ListAPIView[Intervention]):
    """Reviews, letters, courses, referrals and follow-ups, latest first."""

    filterset_class = InterventionFilter


class InterventionDetail(InterventionView):
    """One intervention, with its timeline and what can be done next."""

    @extend_schema(responses=WholeInterventionSerializer)
    def get(self, request: Request, **kwargs: Any) -> Response:
        return self.whole()


class Steps(InterventionView):
    """Take a step. One that is out of turn, or held, gives 409."""

    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(request=NewStepSerializer, responses={201: WholeInterventionSerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        pk, values = self.get_object().pk, valid(NewStepSerializer(data=request.data))
        courses.take_step(actor=self.user, intervention_id=pk, **values)
        return self.whole(status.HTTP_201_CREATED)


class StepFile(AnswersWithPdf, InterventionView):
    """The file of a step. That of the step `pack` is the approved evidence pack."""

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        return reading.step_file(self.actor, pk)


class DraftPack(AnswersWithPdf, InterventionView):
    """A referral's evidence pack as it would be today, marked as a draft."""

    permissions = {"GET": Can.VIEW_COMPLAINTS}

    @extend_schema(responses=A_PDF)
    def get(self, request: Request, pk: int) -> HttpResponse:
        return reading.draft_pack(self.actor, pk)
