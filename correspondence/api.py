from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.models import User
from core.api.serializers import RecordSerializer, valid
from core.api.views import ScopedView
from core.permissions import Can, require
from correspondence import pdf, services
from correspondence.models import LetterTemplate, Notice, reads_templates
from correspondence.sheet import Sheet

A_PDF = {(200, pdf.CONTENT_TYPE): OpenApiTypes.BINARY}


class AnswersWithPdf(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client may ask for a PDF alone, and still gets its errors as JSON."""
        return super().perform_content_negotiation(request, force=True)


class SheetSerializer(serializers.Serializer[Sheet]):
    recipient = serializers.CharField()
    address = serializers.CharField(allow_blank=True)
    subject = serializers.CharField()
    body = serializers.CharField()


class LetterTemplateSerializer(RecordSerializer[LetterTemplate]):
    kind = serializers.CharField(read_only=True)
    placeholders = serializers.SerializerMethodField()

    class Meta:
        model = LetterTemplate
        fields = ["kind", "subject", "body", "placeholders"]
        extra_kwargs = {"subject": {"required": False}, "body": {"required": False}}

    def get_placeholders(self, template: LetterTemplate) -> dict[str, str]:
        return {name: field.meaning for name, field in template.fields.items()}


class TemplateView(ScopedView[LetterTemplate]):
    permissions = {
        "GET": Can.USE_FOREWARN,
        "POST": Can.MANAGE_SETTINGS,
        "PATCH": Can.MANAGE_SETTINGS,
    }
    queryset = LetterTemplate.objects.all()
    serializer_class = LetterTemplateSerializer
    lookup_field = "kind"

    def check_permissions(self, request: Request) -> None:
        """Either of two permissions allows reading, which `permissions` cannot state."""
        super().check_permissions(request)
        if not reads_templates(self.actor):
            require(self.actor, Can.MANAGE_SETTINGS)

    def given(self) -> dict[str, Any]:
        kind, values = self.get_object().kind, valid(self.get_serializer(data=self.request.data))
        return {"actor": self.actor, "kind": kind, "values": values}


class TemplateList(TemplateView, generics.ListAPIView[LetterTemplate]):
    """The letter templates, each with the fields that it may use."""


class TemplateDetail(TemplateView, generics.RetrieveAPIView[LetterTemplate]):
    """One letter template."""

    def patch(self, request: Request, **kwargs: Any) -> Response:
        return Response(self.get_serializer(services.change_template(**self.given())).data)


class TemplatePreview(TemplateView):
    """The template, or the wording given, with sample values. Nothing is saved."""

    @extend_schema(responses=SheetSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        return Response(SheetSerializer(services.preview_template(**self.given())).data)


class TemplatePreviewPdf(AnswersWithPdf, TemplateView):
    """The same preview, as a PDF."""

    @extend_schema(responses=A_PDF)
    def post(self, request: Request, **kwargs: Any) -> HttpResponse:
        return pdf.preview(services.preview_template(**self.given()))


class NoticeSerializer(serializers.ModelSerializer[Notice]):
    reference = serializers.CharField(allow_null=True, help_text="Of the case that it is about.")

    class Meta:
        model = Notice
        fields = ["id", "text", "reference", "url", "at", "read"]


class NoticeView(ScopedView[Notice]):
    permissions = dict.fromkeys(["GET", "POST", "PATCH"], Can.USE_FOREWARN)
    queryset = Notice.objects.all()
    serializer_class = NoticeSerializer


class NoticeList(NoticeView, generics.ListAPIView[Notice]):
    """Your own notices, latest first."""

    filterset_fields = ["read"]


class NoticeRead(NoticeView):
    """Mark one notice as read."""

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, **kwargs: Any) -> Response:
        services.read_notices(actor=self.actor, notice_id=self.get_object().pk)
        return Response(status=status.HTTP_204_NO_CONTENT)


class NoticesRead(NoticeView):
    """Mark all your notices as read."""

    @extend_schema(operation_id="notices_read_all", request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        services.read_notices(actor=self.actor)
        return Response(status=status.HTTP_204_NO_CONTENT)


class DigestSerializer(RecordSerializer[User]):
    class Meta:
        model = User
        fields = ["full_name", "email"]


class DigestAddress(NoticeView):
    """The name that signs your letters, and where your daily digest goes."""

    @extend_schema(responses=DigestSerializer)
    def get(self, request: Request) -> Response:
        return Response(DigestSerializer(request.user).data)  # type: ignore[arg-type]

    @extend_schema(request=DigestSerializer, responses=DigestSerializer)
    def patch(self, request: Request) -> Response:
        if values := valid(DigestSerializer(data=request.data)):
            user = services.set_own_details(actor=self.actor, values=values)
            return Response(DigestSerializer(user).data)
        return self.get(request)
