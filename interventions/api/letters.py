from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.serializers import StrictMixin, valid
from core.api.views import ScopedView
from core.permissions import Can
from correspondence import pdf
from correspondence.api import A_PDF, AnswersWithPdf
from correspondence.sending import api as sending
from correspondence.sheet import MAX_BODY_LENGTH, MAX_SUBJECT_LENGTH
from interventions.api.courses import InterventionView, MissiveSerializer
from interventions.drafting import Draft
from interventions.models import Missive
from interventions.services import letters, reading
from interventions.services.sending import courier


class WordingSerializer(StrictMixin):
    """What is left out is the saved draft's, or the template's. `{fields}` are filled in."""

    subject = serializers.CharField(max_length=MAX_SUBJECT_LENGTH, required=False)
    body = serializers.CharField(max_length=MAX_BODY_LENGTH, required=False)


class SeenWordingSerializer(WordingSerializer):
    revision = serializers.IntegerField(help_text="As it was read. A stale one gives 409.")


class ApprovalSerializer(SeenWordingSerializer):
    by_email = serializers.BooleanField(default=False)


class DraftSerializer(serializers.Serializer[Draft]):
    revision = serializers.IntegerField(source="intervention.revision")
    template = serializers.CharField(source="kind")
    subject = serializers.CharField(source="wording.subject")
    body = serializers.CharField(source="wording.body")
    obstacle = serializers.CharField(allow_null=True, help_text="Why it cannot be approved yet.")


class WholeMissiveSerializer(MissiveSerializer):
    approved_by = serializers.CharField()
    objection = serializers.SerializerMethodField(help_text="Why it can no longer be sent.")

    class Meta(MissiveSerializer.Meta):
        fields = [
            *MissiveSerializer.Meta.fields,
            *["approved_by", "recipient", "address", "subject", "body", "objection"],
        ]

    def get_objection(self, letter: Missive) -> str | None:
        return courier.standing_objection(letter)


class DraftView(InterventionView):
    permissions = dict.fromkeys(["GET", "PATCH", "POST"], Can.CARRY_OUT)

    def draft(self) -> Draft:
        draft = letters.draft_for(self.actor, self.get_object())
        reading.audit_view(self.actor, draft.intervention)
        return draft

    def arguments(self, body: type[StrictMixin]) -> dict[str, Any]:
        pk, values = self.get_object().pk, valid(body(data=self.request.data))
        return {"actor": self.user, "intervention_id": pk, **values}


class Letter(DraftView):
    """The letter that an intervention needs now. PATCH saves a draft, and POST approves it."""

    @extend_schema(responses=DraftSerializer)
    def get(self, request: Request, **kwargs: Any) -> Response:
        return Response(DraftSerializer(self.draft()).data)

    @extend_schema(request=SeenWordingSerializer, responses=DraftSerializer)
    def patch(self, request: Request, **kwargs: Any) -> Response:
        letters.save_draft(**self.arguments(SeenWordingSerializer))
        return self.get(request)

    @extend_schema(request=ApprovalSerializer, responses={201: MissiveSerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        letter = letters.approve_letter(**self.arguments(ApprovalSerializer))
        return Response(MissiveSerializer(letter).data, status.HTTP_201_CREATED)


class Preview(AnswersWithPdf, DraftView):
    """The PDF that approval would make, or what is wrong with its wording."""

    @extend_schema(request=WordingSerializer, responses=A_PDF)
    def post(self, request: Request, **kwargs: Any) -> HttpResponse:
        draft, wording = self.draft(), valid(WordingSerializer(data=request.data))
        return pdf.preview(letters.preview_letter(actor=self.actor, draft=draft, **wording))


class MissiveView(ScopedView[Missive]):
    permissions = {"GET": Can.VIEW_COMPLAINTS, "POST": Can.CARRY_OUT}
    queryset = Missive.objects.all()
    serializer_class = MissiveSerializer


issued = sending.routes(courier, MissiveView, WholeMissiveSerializer)
