from typing import Any

from accounts import services
from accounts.models import Agency
from core.api.serializers import RecordSerializer
from core.api.views import EditView
from core.permissions import Can


class AgencySerializer(RecordSerializer[Agency]):
    takes_blanks = False  # no file holds settings, and a blank must not reset a clock unnoticed

    class Meta:
        model = Agency
        exclude = ["id"]


class Settings(EditView[Agency]):
    """The agency's name, calendar and clocks. A change moves the deadlines of open cases."""

    permissions = {"GET": Can.USE_FOREWARN, "PATCH": Can.MANAGE_SETTINGS}
    queryset = Agency.objects.all()
    serializer_class = AgencySerializer

    def get_object(self) -> Agency:
        return self.get_queryset().get()

    def perform_update(self, serializer: Any) -> None:
        serializer.instance = services.change_settings(
            actor=self.actor, values=serializer.validated_data
        )
