import django_filters
from django.db.models import Q

from episodes.models import Episode, EpisodeQuerySet


class EpisodeFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(label="Episode or patient number", method="find")

    class Meta:
        model = Episode
        fields = ["search"]

    def find(self, episodes: EpisodeQuerySet, name: str, number: str) -> EpisodeQuerySet:
        spellings = {number, number.upper()}
        return episodes.filter(Q(episode_id__in=spellings) | Q(patient_id__in=spellings))
