from typing import Any

from rest_framework import generics, serializers

from accounts.models import User
from complaints.filters import ComplaintFilter
from complaints.models import Complaint, Respondent
from complaints.models.respondent import MAX_RESPONDENTS
from complaints.services import records as services
from core.api.serializers import KeyRelatedField, RecordSerializer
from core.api.views import ScopedView
from core.permissions import Can
from practitioners.models import Practitioner


class RespondentSerializer(RecordSerializer[Respondent]):
    registration_number = KeyRelatedField(
        source="practitioner",
        slug_field="registration_number",
        queryset=Practitioner.objects.all(),
        allow_null=True,
        help_text="Null for a practitioner who is not identified yet.",
        error_messages={"does_not_exist": "{value} is not in the register."},
    )

    reason = serializers.CharField(
        write_only=True, required=False, help_text="Needed with any change to `excluded`."
    )

    class Meta:
        model = Respondent
        fields = ["registration_number", "issues", "excluded", "reason", "outcome", "notified"]

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if "practitioner" not in values:  # PATCH makes every field optional
            raise serializers.ValidationError({"registration_number": "This field is required."})
        return values


class ComplaintSerializer(RecordSerializer[Complaint]):
    respondents = RespondentSerializer(many=True, max_length=MAX_RESPONDENTS)  # type: ignore[call-arg]
    named_staff = KeyRelatedField(
        slug_field="username",
        queryset=User.objects.all(),
        many=True,
        required=False,
        help_text="Who may see a restricted case. With nobody named, every supervisor may.",
    )

    class Meta:
        model = Complaint
        fields = [
            "reference",
            "received",
            "closed",
            "summary",
            "restricted",
            "named_staff",
            "respondents",
        ]
        extra_kwargs = {"reference": {"required": False}}


class ComplaintView(ScopedView[Complaint]):
    queryset = Complaint.objects.prefetch_related("named_staff", "respondents__practitioner")
    serializer_class = ComplaintSerializer
    lookup_field = "reference"


class ComplaintList(ComplaintView, generics.ListCreateAPIView[Complaint]):
    """Complaints, latest first. POST lodges one; a reference that exists gives 409."""

    permissions = {"GET": Can.VIEW_COMPLAINTS, "POST": Can.WORK_COMPLAINTS}
    filterset_class = ComplaintFilter

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = services.lodge_complaint(
            actor=self.actor, **serializer.validated_data
        )


class ComplaintDetail(ComplaintView, generics.RetrieveUpdateAPIView[Complaint]):
    """One complaint. PATCH adds or changes the respondents that it lists, and leaves the rest."""

    permissions = {"GET": Can.VIEW_COMPLAINTS, "PATCH": Can.WORK_COMPLAINTS}

    def perform_update(self, serializer: Any) -> None:
        serializer.instance = services.change_complaint(
            actor=self.actor, complaint_id=serializer.instance.pk, **serializer.validated_data
        )
