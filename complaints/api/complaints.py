import hashlib
from typing import Any

from django.db import transaction
from rest_framework import generics, serializers
from rest_framework.request import Request

from accounts.models import User
from complaints.filters import ApiComplaintFilter
from complaints.forms.fields import DETAIL_FIELDS
from complaints.models import Complaint, Respondent
from complaints.models.respondent import MAX_RESPONDENTS, with_practitioners
from complaints.reads import audit_listing, audit_view
from complaints.services import records
from complaints.statuses import Status
from core.api.serializers import KeyRelatedField, RecordSerializer
from core.api.views import EditView, ScopedView
from core.errors import Conflict
from core.permissions import Can
from practitioners.models import Practitioner

SET_ELSEWHERE = {
    "status": "POST the new status to `status/`.",
    "urgent": "It follows from `concerns` and the issues.",
    "acknowledged": "POST the acknowledgement to `clocks/`.",
    "assessed": "It follows from the status.",
}


def practitioner_field(**options: Any) -> KeyRelatedField:
    return KeyRelatedField(
        source="practitioner",
        slug_field="registration_number",
        queryset=Practitioner.objects.all(),
        error_messages={"does_not_exist": "{value} is not in the register."},
        **options,
    )


def _staff_field(**options: Any) -> Any:
    return KeyRelatedField(
        slug_field="username", queryset=User.objects.all(), required=False, **options
    )


class RespondentSerializer(RecordSerializer[Respondent]):
    registration_number = practitioner_field(
        allow_null=True, help_text="Null for a practitioner who is not identified yet."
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
    status = serializers.ChoiceField(Status.choices, read_only=True)
    due = serializers.DateField(source="deadline", read_only=True, allow_null=True)
    assignee = _staff_field(allow_null=True)
    named_staff = _staff_field(
        many=True,
        help_text="Who may see a restricted case. With nobody named, every supervisor may.",
    )

    class Meta:
        model = Complaint
        read_only_fields = ["urgent", "acknowledged", "assessed"]
        fields = [
            "reference",
            *DETAIL_FIELDS,
            *("respondents", "concerns", "status", "due", "assignee", "closed"),
            *("restricted", "named_staff"),
            *read_only_fields,
        ]
        extra_kwargs = {"reference": {"required": False}}

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        # DRF drops a read-only field in silence, and a caller might think that it had been set.
        case = self.instance if isinstance(self.instance, Complaint) else Complaint()
        for name, advice in SET_ELSEWHERE.items():
            now = getattr(case, name)
            if str(self.initial_data.get(name, now)) != str(now):
                raise serializers.ValidationError({name: advice})
        return values

    def to_representation(self, instance: Complaint) -> dict[str, Any]:
        data = super().to_representation(instance)
        return {**data, "named_staff": sorted(data["named_staff"])}  # for a steady ETag


class ComplaintView(ScopedView[Any]):
    queryset = Complaint.objects.select_related("assignee").prefetch_related(
        "named_staff", with_practitioners()
    )
    serializer_class: type[serializers.BaseSerializer[Any]] = ComplaintSerializer
    lookup_field = "reference"

    def view_case(self) -> Complaint:
        complaint: Complaint = self.get_object()
        audit_view(self.actor, complaint)
        return complaint


class ComplaintList(ComplaintView, generics.ListCreateAPIView[Complaint]):
    """Complaints, latest first. POST lodges one.

    A reference that exists gives 409, and so does an `Idempotency-Key` header that was sent before.
    """

    permissions = {"GET": Can.VIEW_COMPLAINTS, "POST": Can.WORK_COMPLAINTS}
    filterset_class = ApiComplaintFilter

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset) or []
        audit_listing(self.actor, page)
        return page

    def perform_create(self, serializer: Any) -> None:
        submission = ""
        if key := self.request.headers.get("Idempotency-Key"):
            submission = hashlib.sha256(f"{self.actor.username} {key}".encode()).hexdigest()
        with transaction.atomic():
            if submission:
                # The user's row is the lock that makes a second sending wait for the first.
                User.objects.select_for_update(no_key=True).get(username=self.actor.username)
                if first := Complaint.objects.filter(submission=submission).first():
                    raise Conflict(f"This Idempotency-Key has already lodged complaint {first}.")
            serializer.instance = records.lodge_complaint(
                actor=self.actor, submission=submission, **serializer.validated_data
            )


class ComplaintDetail(ComplaintView, EditView[Complaint]):
    """One complaint. PATCH adds or changes the respondents that it lists, and leaves the rest."""

    permissions = {"GET": Can.VIEW_COMPLAINTS, "PATCH": Can.WORK_COMPLAINTS}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.view_case()  # a PATCH answers with the whole case too

    def perform_update(self, serializer: Any) -> None:
        serializer.instance = records.change_complaint(
            actor=self.actor, complaint_id=serializer.instance.pk, **serializer.validated_data
        )
