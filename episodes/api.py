from typing import Any

from core.api.serializers import RecordSerializer
from core.api.views import AddView, EditView, ScopedView
from core.permissions import Can
from episodes import services
from episodes.filters import EpisodeFilter
from episodes.models import Episode


class EpisodeSerializer(RecordSerializer[Episode]):
    class Meta:
        model = Episode
        exclude = ["id"]


class EpisodeView(ScopedView[Episode]):
    queryset = Episode.objects.all()
    serializer_class = EpisodeSerializer
    lookup_field = "episode_id"


class EpisodeList(EpisodeView, AddView[Episode]):
    """Inpatient episodes, latest admission first."""

    permissions = {"GET": Can.VIEW_EPISODES, "POST": Can.CHANGE_EPISODES}
    filterset_class = EpisodeFilter
    add = staticmethod(services.add_episode)


class EpisodeDetail(EpisodeView, EditView[Episode]):
    """One episode. PATCH records the discharge, and is rescored."""

    permissions = {"GET": Can.VIEW_EPISODES, "PATCH": Can.CHANGE_EPISODES}

    def perform_update(self, serializer: Any) -> None:
        serializer.instance = services.change_episode(
            actor=self.actor, episode_pk=serializer.instance.pk, values=serializer.validated_data
        )
