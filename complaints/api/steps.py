"""A case's parts, and the steps that change them."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Agency
from complaints.api.complaints import ComplaintSerializer, ComplaintView, practitioner_field
from complaints.clocks import ClockName, clocks
from complaints.downloads import download
from complaints.models import Attachment, Complaint, Entry
from complaints.services import records, timeline, timing, workflow
from complaints.statuses import Status
from core.api.parsers import JSONParser
from core.api.serializers import ChoiceField, StrictMixin, valid
from core.api.views import ScopedView
from core.permissions import Can

READ_AND_WORK = {"GET": Can.VIEW_COMPLAINTS, "POST": Can.WORK_COMPLAINTS}


class AttachmentSerializer(serializers.ModelSerializer[Attachment]):
    class Meta:
        model = Attachment
        fields = ["id", "name", "size", "sha256"]


class EntrySerializer(serializers.ModelSerializer[Entry]):
    attachment = AttachmentSerializer(allow_null=True)

    class Meta:
        model = Entry
        fields = ["id", "at", "author", "kind", "title", "text", "attachment"]


class NoteSerializer(StrictMixin):
    text = serializers.CharField(required=False, allow_blank=True)
    file = serializers.FileField(required=False, max_length=255, help_text="Send as multipart.")


class ReplySerializer(NoteSerializer):
    sender = serializers.CharField(help_text="A registration number, `complainant` or `other`.")
    received = serializers.DateField()


class MoveSerializer(StrictMixin):
    status = ChoiceField(Status.choices)
    reason = serializers.CharField(required=False, allow_blank=True)


class IdentifySerializer(StrictMixin):
    registration_number = practitioner_field()


class LinkSerializer(StrictMixin):
    reference = serializers.CharField()
    linked = serializers.BooleanField(default=True, help_text="False removes the link.")


class ClockSerializer(serializers.Serializer[Any]):
    name = serializers.ChoiceField(ClockName.choices)
    due = serializers.DateField()
    running = serializers.BooleanField()
    met = serializers.DateField(allow_null=True)
    paused = serializers.BooleanField()
    late = serializers.BooleanField()
    extended_by = serializers.IntegerField()


CLOCK_ACTIONS: dict[str, tuple[Any, set[str]]] = {
    "pause": (timing.pause_clocks, {"reason"}),
    "resume": (timing.resume_clocks, set()),
    "extend": (timing.extend_clock, {"clock", "working_days", "reason"}),
    "acknowledge": (timing.record_acknowledgement, {"on", "how"}),
}


class ClockActionSerializer(StrictMixin):
    action = ChoiceField(list(CLOCK_ACTIONS))
    reason = serializers.CharField(required=False, help_text="To pause or extend.")
    clock = ChoiceField(ClockName.choices, required=False, help_text="To extend.")
    working_days = serializers.IntegerField(required=False, help_text="To extend.")
    on = serializers.DateField(required=False, help_text="To acknowledge.")
    how = serializers.CharField(required=False, max_length=200, help_text="To acknowledge.")

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        action = values["action"]
        if wrong := CLOCK_ACTIONS[action][1] ^ (values.keys() - {"action"}):
            raise serializers.ValidationError(
                {n: f"This is {'not for' if n in values else 'needed to'} {action}." for n in wrong}
            )
        return values


class CasePart(ComplaintView):
    permissions = {"POST": Can.WORK_COMPLAINTS}
    filter_backends = []

    def arguments(self, body: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        """For a service, from the address and the body."""
        complaint, given = self.get_object(), valid(body(data=self.request.data))
        return {"actor": self.actor, "complaint_id": complaint.pk, **given}

    def listed(self, rows: Any) -> Response:
        return self.get_paginated_response(self.get_serializer(rows, many=True).data)

    def as_it_stands(self) -> Response:
        return Response(ComplaintSerializer(self.view_case()).data)


class Timeline(CasePart, generics.ListAPIView[Any]):
    """Everything that has happened to a case, latest first. POST adds a note, a file or both."""

    permissions = READ_AND_WORK
    serializer_class = EntrySerializer
    parser_classes = [JSONParser, MultiPartParser]

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        entries = Entry.objects.visible_to(self.actor).filter(complaint=self.view_case())
        return self.listed(self.paginate_queryset(entries.select_related("attachment")))

    @extend_schema(request=NoteSerializer, responses={201: EntrySerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        entry = timeline.add_note(**self.arguments(NoteSerializer))
        return Response(EntrySerializer(entry).data, status.HTTP_201_CREATED)


class Replies(CasePart):
    """Record a reply."""

    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(request=ReplySerializer, responses={201: EntrySerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        entry = timeline.record_reply(**self.arguments(ReplySerializer))
        return Response(EntrySerializer(entry).data, status.HTTP_201_CREATED)


class Move(CasePart):
    """Change the status, close or reopen. A move that the table lacks gives 409."""

    @extend_schema(request=MoveSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        workflow.move_case(**self.arguments(MoveSerializer))
        return self.as_it_stands()


class Identify(CasePart):
    """Say who the unidentified practitioner is."""

    @extend_schema(request=IdentifySerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        records.identify_respondent(**self.arguments(IdentifySerializer))
        return self.as_it_stands()


class CaseSerializer(serializers.ModelSerializer[Complaint]):
    """Enough to tell one case from another, and no narrative."""

    status = serializers.ChoiceField(Status.choices)

    class Meta:
        model = Complaint
        fields = ["reference", "received", "status"]


class Links(CasePart, generics.ListAPIView[Complaint]):
    """The linked cases. POST adds or removes one."""

    permissions = READ_AND_WORK
    serializer_class = CaseSerializer

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        linked = Complaint.objects.visible_to(self.actor).filter(linked=self.get_object())
        return self.listed(self.paginate_queryset(linked))

    @extend_schema(request=LinkSerializer, responses={204: None})
    def post(self, request: Request, **kwargs: Any) -> Response:
        workflow.link_cases(**self.arguments(LinkSerializer))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Clocks(CasePart, generics.ListAPIView[Complaint]):
    """The case's deadlines. POST pauses, resumes or extends them, or records an acknowledgement."""

    permissions = READ_AND_WORK
    serializer_class = ClockSerializer

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return self.listed(clocks(self.get_object(), Agency.objects.get()))

    @extend_schema(request=ClockActionSerializer, responses=ComplaintSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        arguments = self.arguments(ClockActionSerializer)
        CLOCK_ACTIONS[arguments.pop("action")][0](**arguments)
        return self.as_it_stands()


class Download(ScopedView[Attachment]):
    """An attachment's bytes."""

    permissions = {"GET": Can.VIEW_COMPLAINTS}

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        return download(self.actor, pk)
