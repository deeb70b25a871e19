import django_filters

from practitioners.models import Practitioner, PractitionerQuerySet


class PractitionerFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(
        label="Name or registration number", method="find", max_length=200
    )

    class Meta:
        model = Practitioner
        fields = ["search"]

    def find(self, register: PractitionerQuerySet, name: str, query: str) -> PractitionerQuerySet:
        return register.search(query)
