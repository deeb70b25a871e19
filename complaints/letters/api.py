from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from complaints.letters import services
from complaints.letters.delivery import courier
from complaints.letters.drafting import Offer
from complaints.letters.models import Letter
from complaints.models import Complaint
from core.api.serializers import ChoiceField, StrictMixin, valid
from core.api.views import ScopedView
from core.permissions import Can
from core.validators import quoted
from correspondence import pdf
from correspondence.api import A_PDF, AnswersWithPdf, SheetSerializer
from correspondence.kinds import CASE_KINDS, Kind
from correspondence.sending import api as sending
from correspondence.sheet import MAX_BODY_LENGTH, MAX_SUBJECT_LENGTH


class LetterSerializer(serializers.ModelSerializer[Letter]):
    complaint = serializers.CharField(source="complaint.reference")
    template = serializers.CharField(source="kind")
    practitioner = serializers.CharField(source="respondent", allow_null=True)
    issued_by = serializers.CharField(source="entry.author")
    issued_at = serializers.DateTimeField(source="entry.at")
    email = serializers.CharField(allow_blank=True, help_text="Where it was last emailed.")

    class Meta:
        model = Letter
        fields = [
            *["id", "complaint", "template", "practitioner", "issued_by", "issued_at"],
            *["delivery", "email", "cause", "sent_on"],
        ]


class WholeLetterSerializer(LetterSerializer):
    objection = serializers.SerializerMethodField(help_text="Why it can no longer be sent.")

    class Meta(LetterSerializer.Meta):
        fields = [
            *LetterSerializer.Meta.fields,
            *["recipient", "address", "subject", "body", "objection"],
        ]

    def get_objection(self, letter: Letter) -> str | None:
        return courier.standing_objection(letter)


class LetterChoiceSerializer(StrictMixin):
    complaint = serializers.CharField(max_length=64, help_text="The case's reference.")
    template = ChoiceField(list(CASE_KINDS.items()))
    practitioner = serializers.CharField(
        max_length=64, required=False, help_text="A registration number, for a letter to them."
    )


class LetterTextSerializer(LetterChoiceSerializer):
    """The template gives the subject or the body where it is left out."""

    subject = serializers.CharField(max_length=MAX_SUBJECT_LENGTH, required=False)
    body = serializers.CharField(max_length=MAX_BODY_LENGTH, required=False)


class NewLetterSerializer(LetterTextSerializer):
    by_email = serializers.BooleanField(default=False)


class LetterFilter(filters.FilterSet):
    complaint = filters.CharFilter("entry__complaint__reference", label="The case's reference")

    class Meta:
        model = Letter
        fields = ["complaint", "delivery"]


class LetterView(ScopedView[Letter]):
    permissions = {"GET": Can.VIEW_COMPLAINTS, "POST": Can.WORK_COMPLAINTS}
    queryset = Letter.objects.all()
    serializer_class = LetterSerializer

    def chosen(self, shape: type[LetterChoiceSerializer]) -> tuple[Offer, dict[str, Any]]:
        """The letter that the request names, and the rest of its values."""
        values = valid(shape(data=self.request.data))
        reference, number = values.pop("complaint"), values.pop("practitioner", None)
        case = Complaint.objects.visible_to(self.actor).filter(reference=reference).first()
        if case is None:
            raise serializers.ValidationError({"complaint": [f"No case is {quoted(reference)}."]})
        rows = case.respondents.filter(practitioner__registration_number=number or "")
        if (row := rows.first()) is None and number:
            problem = f"The case does not name {quoted(number)}."
            raise serializers.ValidationError({"practitioner": [problem]})
        return Offer(case, Kind(values.pop("template")), row), values


class LetterList(LetterView, generics.ListAPIView[Letter]):
    """Issued letters, latest first, without their text."""

    filterset_class = LetterFilter

    def get_queryset(self) -> QuerySet[Letter]:
        # Joined to the cases, SQLite reads them all while there are too few letters to analyse.
        letters = super().get_queryset().select_related(None)
        return letters.select_related("entry", "respondent__practitioner").prefetch_related(
            "entry__complaint"
        )

    @extend_schema(
        request=NewLetterSerializer, responses={201: LetterSerializer, 200: LetterSerializer}
    )
    def post(self, request: Request) -> Response:
        """Issue a letter. The same one again within a day gives the first, with 200."""
        offer, values = self.chosen(NewLetterSerializer)
        letter, new = services.issue_letter(actor=self.actor, offer=offer, **values)
        code = status.HTTP_201_CREATED if new else status.HTTP_200_OK
        return Response(LetterSerializer(letter).data, code)


class LetterDraft(LetterView):
    """The template filled in for a case, to edit. It is not checked, and nothing is kept."""

    @extend_schema(request=LetterChoiceSerializer, responses=SheetSerializer)
    def post(self, request: Request) -> Response:
        offer, _ = self.chosen(LetterChoiceSerializer)
        return Response(SheetSerializer(services.draft_letter(actor=self.actor, offer=offer)).data)


class LetterPreview(AnswersWithPdf, LetterView):
    """The PDF that issuing would make, or the reason that it would be refused."""

    @extend_schema(request=LetterTextSerializer, responses=A_PDF)
    def post(self, request: Request) -> HttpResponse:
        offer, text = self.chosen(LetterTextSerializer)
        draft = services.draft_letter(actor=self.actor, offer=offer)
        text = {"subject": draft.subject, "body": draft.body, **text}
        return pdf.preview(services.preview_letter(actor=self.actor, offer=offer, **text))


issued = sending.routes(courier, LetterView, WholeLetterSerializer)
