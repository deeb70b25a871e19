from django.db.models import Q
from django_filters import rest_framework as filters

from interventions.models.flags import Flag, FlagQuerySet
from scoring.subjects import TABLES


class FlagFilter(filters.FilterSet):
    subject = filters.CharFilter(
        label="A registration number or an episode's identifier", method="about"
    )
    backlog = filters.TypedChoiceFilter(
        choices=[("true", "An import"), ("false", "New work")], coerce="true".__eq__
    )

    class Meta:
        model = Flag
        fields = ["subject", "tier", "status", "backlog"]

    def about(self, flags: FlagQuerySet, name: str, key: str) -> FlagQuerySet:
        either = Q()
        for kind, table in TABLES.items():
            either |= Q((f"{kind}__in", table.model.objects.filter((table.key, key))))
        return flags.filter(either)
