import django_filters

from practitioners.models import DeclaredConflict, Practitioner
from practitioners.models.practitioner import PractitionerQuerySet


class PractitionerFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(
        label="Name or registration number", method="find", max_length=200
    )

    class Meta:
        model = Practitioner
        fields = ["search"]

    def find(self, register: PractitionerQuerySet, name: str, query: str) -> PractitionerQuerySet:
        return register.search(query)


class ConflictFilter(django_filters.FilterSet):
    registration_number = django_filters.CharFilter("practitioner__registration_number")
    username = django_filters.CharFilter("user__username")

    class Meta:
        model = DeclaredConflict
        fields = ["registration_number", "username"]
