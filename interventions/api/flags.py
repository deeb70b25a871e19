from typing import Any, cast

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from core.api.serializers import RecordSerializer, StrictMixin, valid
from core.api.views import ScopedView
from core.permissions import Can
from interventions import queues
from interventions.filters import FlagFilter
from interventions.models import Decision, Flag
from interventions.services import decisions


class DecisionSerializer(RecordSerializer[Decision]):
    revision = serializers.IntegerField(
        write_only=True, help_text="The flag's `revision` when it was read. A stale one gives 409."
    )
    decided_by = serializers.CharField(source="decided_by.username", read_only=True)
    version = serializers.IntegerField(source="version.number", read_only=True)

    class Meta:
        model = Decision
        read_only_fields = ["decided_at", "queue", "score", "score_max", "interventions"]
        fields = [
            *["revision", "outcome", "tier", "until", "reason", "decided_by", "version"],
            *read_only_fields,
        ]

    def to_representation(self, instance: Decision) -> dict[str, Any]:
        return {**super().to_representation(instance), "reason": instance.shown_reason}


class FlagSerializer(serializers.ModelSerializer[Flag]):
    subject = serializers.CharField(source="subject_key")
    kind = serializers.CharField()
    card = serializers.CharField(source="version.card.slug")
    version = serializers.IntegerField(source="version.number")
    held_because = serializers.CharField(source="hold_note")
    rests_on = serializers.CharField(help_text="If sex, age or training alone makes the tier.")
    claimed_by = serializers.CharField(allow_null=True)
    decisions = DecisionSerializer(many=True)

    class Meta:
        model = Flag
        fields = [
            *["id", "subject", "kind", "card", "version", "tier", "status", "score", "score_max"],
            *["held_because", "backlog", "opened_at", "claimed_by", "deferred_until"],
            *["rests_on", "revision", "decisions"],
        ]


class ClaimSerializer(StrictMixin):
    claimed = serializers.BooleanField(default=True, help_text="False gives it up.")
    take_over = serializers.BooleanField(default=False, help_text="Needed if a colleague has it.")


class QueueSerializer(serializers.Serializer[Any]):
    tier = serializers.CharField()
    size = serializers.IntegerField(help_text="Open, and not deferred.")
    oldest = serializers.DateTimeField(allow_null=True)


class FlagView(ScopedView[Flag]):
    # The service knows which kind of flag this is, and so who may decide it.
    permissions = dict.fromkeys(["GET", "POST"], Can.VIEW_FLAGS)
    queryset = Flag.objects.with_subjects().prefetch_related(
        "pattern", "decisions__decided_by", "decisions__version", "decisions__interventions"
    )
    serializer_class = FlagSerializer

    def act(self, service: Any, body: type[StrictMixin], code: int) -> Response:
        pk, values = self.get_object().pk, valid(body(data=self.request.data))
        service(actor=cast("User", self.request.user), flag_id=pk, **values)
        return Response(FlagSerializer(self.get_object()).data, code)


class FlagList(FlagView, generics.ListAPIView[Flag]):
    """Flags, by published risk, then score, then age."""

    filterset_class = FlagFilter


class FlagDetail(FlagView, generics.RetrieveAPIView[Flag]):
    """One flag."""


class FlagDecisions(FlagView):
    """Decide an open flag: supervisors for practitioners, coordinators for episodes.

    Accepting, raising or lowering starts an intervention, or joins the live one of that kind.
    """

    @extend_schema(request=DecisionSerializer, responses={201: FlagSerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        return self.act(decisions.decide_flag, DecisionSerializer, status.HTTP_201_CREATED)


class FlagClaim(FlagView):
    """Claim an open flag, take it over, or give it up."""

    @extend_schema(request=ClaimSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        return self.act(decisions.claim_flag, ClaimSerializer, status.HTTP_200_OK)


class QueueList(FlagView, generics.ListAPIView[Flag]):
    """Each queue's size and age."""

    serializer_class: Any = QueueSerializer
    filter_backends = []

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        sizes = QueueSerializer(queues.sizes(self.actor), many=True)
        return self.get_paginated_response(sizes.data)
