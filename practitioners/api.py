from typing import Any

from rest_framework import generics

from core.api.serializers import RecordSerializer
from core.api.views import ScopedView
from core.permissions import Can
from practitioners import services
from practitioners.filters import PractitionerFilter
from practitioners.models import Practitioner


class PractitionerSerializer(RecordSerializer[Practitioner]):
    class Meta:
        model = Practitioner
        exclude = ["id", "merged_into"]


class PractitionerView(ScopedView[Practitioner]):
    queryset = Practitioner.objects.all()
    serializer_class = PractitionerSerializer
    lookup_field = "registration_number"


class PractitionerList(PractitionerView, generics.ListCreateAPIView[Practitioner]):
    """The register."""

    permissions = {"GET": Can.VIEW_REGISTER, "POST": Can.CHANGE_REGISTER}
    filterset_class = PractitionerFilter

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = services.add_practitioner(
            actor=self.actor, values=serializer.validated_data
        )


class PractitionerDetail(PractitionerView, generics.RetrieveUpdateAPIView[Practitioner]):
    """One practitioner. A change is rescored."""

    permissions = {"GET": Can.VIEW_REGISTER, "PATCH": Can.CHANGE_REGISTER}

    def perform_update(self, serializer: Any) -> None:
        serializer.instance = services.change_practitioner(
            actor=self.actor,
            practitioner_id=serializer.instance.pk,
            values=serializer.validated_data,
        )
