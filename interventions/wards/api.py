from typing import Any

from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.views import ScopedView
from core.permissions import Can
from episodes.api import EpisodeSerializer
from episodes.models import Episode
from interventions.wards.filters import WardFilter
from interventions.wards.selectors import stays
from scoring.api import ScoreSerializer


class MissingSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(help_text="The episode's field. PATCH the episode to give it.")
    alone = serializers.BooleanField(help_text="It can raise the tier without the others.")
    adds_up_to = serializers.IntegerField(help_text="The most that it can add to `score`.")


class StaySerializer(serializers.Serializer[Any]):
    episode = EpisodeSerializer()
    provisional = serializers.BooleanField(help_text="The patient is still in.")
    pending = serializers.BooleanField(source="sheet.pending", help_text="A rescore is on its way.")
    pca = ScoreSerializer(allow_null=True)
    charlson = ScoreSerializer(allow_null=True)
    disagrees = serializers.BooleanField(help_text="`judged_complex` differs from PCA's tier.")
    missing = MissingSerializer(
        many=True, help_text="The inputs that can change the tier, the most decisive first."
    )
    unset_cutoffs = serializers.ListField(
        child=serializers.CharField(), help_text="What only calibration can settle."
    )
    flag = serializers.IntegerField(source="flag.pk", allow_null=True, help_text="The open one.")


class StayView(ScopedView[Episode]):
    permissions = {"GET": Can.VIEW_EPISODES}
    queryset = Episode.objects.all()
    serializer_class = StaySerializer
    lookup_field = "episode_id"


class WardList(StayView, generics.ListAPIView[Episode]):
    """A day's discharges, today's by default, and the patients still in, by ward."""

    filterset_class = WardFilter

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return stays(self.actor, super().paginate_queryset(queryset) or [])


class StayDetail(StayView):
    """Any episode, as the ward list would give it."""

    def get(self, request: Request, episode_id: str) -> Response:
        (stay,) = stays(self.actor, [self.get_object()])
        return Response(self.get_serializer(stay).data)
