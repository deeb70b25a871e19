from typing import Any, cast

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from core.api.serializers import RecordSerializer
from core.api.views import ScopedView
from core.permissions import Can
from interventions import services
from interventions.filters import FlagFilter
from interventions.models import Decision, Flag


class DecisionSerializer(RecordSerializer[Decision]):
    revision = serializers.IntegerField(
        write_only=True, help_text="The flag's `revision` when it was read. A stale one gives 409."
    )
    decided_by = serializers.CharField(source="decided_by.username", read_only=True)

    class Meta:
        model = Decision
        fields = ["revision", "outcome", "reason", "decided_by", "decided_at"]
        read_only_fields = ["decided_at"]

    def to_representation(self, instance: Decision) -> dict[str, Any]:
        return {**super().to_representation(instance), "reason": instance.shown_reason}


class FlagSerializer(serializers.ModelSerializer[Flag]):
    subject = serializers.CharField(source="subject_key")
    kind = serializers.CharField()
    card = serializers.CharField(source="version.card.slug")
    version = serializers.IntegerField(source="version.number")
    held_because = serializers.CharField(source="hold_note")
    decisions = DecisionSerializer(many=True)

    class Meta:
        model = Flag
        fields = [
            "id",
            "subject",
            "kind",
            "card",
            "version",
            "tier",
            "status",
            "score",
            "score_max",
            "held_because",
            "backlog",
            "opened_at",
            "revision",
            "decisions",
        ]


class FlagView(ScopedView[Flag]):
    permissions = {"GET": Can.VIEW_FLAGS}
    queryset = Flag.objects.with_subjects().prefetch_related("decisions__decided_by")
    serializer_class = FlagSerializer


class FlagList(FlagView, generics.ListAPIView[Flag]):
    """Flags, by published risk, then score, then age."""

    filterset_class = FlagFilter


class FlagDetail(FlagView, generics.RetrieveAPIView[Flag]):
    """One flag."""


class FlagDecisions(FlagView):
    """Accept or dismiss an open flag: supervisors for practitioners, coordinators for episodes."""

    permissions = {"POST": Can.VIEW_FLAGS}  # the service knows which kind of flag this is

    @extend_schema(request=DecisionSerializer, responses={201: FlagSerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        flag = self.get_object()
        decision = DecisionSerializer(data=request.data)
        decision.is_valid(raise_exception=True)
        decided = services.decide_flag(
            actor=cast("User", request.user), flag_id=flag.pk, **decision.validated_data
        )
        return Response(FlagSerializer(decided).data, status.HTTP_201_CREATED)
