from typing import Any, TypeVar, cast

from django.db.models import Model
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.models import User
from complaints.models import Complaint
from core.api.serializers import valid
from core.api.views import ScopedView
from core.permissions import Can
from correspondence import pdf
from correspondence.api import A_PDF, AnswersWithPdf
from interventions.challenges import disputes, statements
from interventions.challenges import serializers as shapes
from interventions.challenges.standing import standing_of
from interventions.challenges.trace import trace
from interventions.models import Dispute, Statement
from practitioners.models import Practitioner

M = TypeVar("M", bound=Model)


class ChallengeView(ScopedView[M]):
    permissions = {"GET": Can.VIEW_COMPLAINTS, "POST": Can.CARRY_OUT}

    @property
    def user(self) -> User:
        return cast("User", self.request.user)

    def given(self, shape: type[BaseSerializer[Any]], data: Any) -> dict[str, Any]:
        return valid(shape(data=data, context=self.get_serializer_context()))


def _made(data: Any, *, new: bool) -> Response:
    return Response(data, status.HTTP_201_CREATED if new else status.HTTP_200_OK)


class PersonFilter(filters.FilterSet):
    practitioner = filters.CharFilter(label="A registration number", method="about")

    def about(self, rows: Any, name: str, number: str) -> Any:
        record = Practitioner.objects.filter(registration_number=number).first()
        return rows.about(record) if record else rows.none()


class DisputeFilter(PersonFilter):
    answered = filters.TypedChoiceFilter(
        "answered_at",
        "isnull",
        choices=[("true", "Answered"), ("false", "Unanswered")],
        coerce="false".__eq__,
    )


class StatementView(ChallengeView[Statement]):
    queryset = Statement.objects.in_full()
    serializer_class = shapes.StatementSerializer


class StatementList(StatementView, generics.ListAPIView[Statement]):
    """Issued statements, latest first."""

    filterset_class = PersonFilter

    @extend_schema(
        request=shapes.ForPractitionerSerializer,
        responses={201: shapes.StatementSerializer, 200: shapes.StatementSerializer},
    )
    def post(self, request: Request) -> Response:
        """Issue a statement. One that would say the same as today's gives that, with 200."""
        person = self.given(shapes.ForPractitionerSerializer, request.data)["practitioner"]
        statement, new = statements.issue_statement(actor=self.user, practitioner_id=person.pk)
        return _made(self.get_serializer(statement).data, new=new)


class StatementDetail(StatementView, generics.RetrieveAPIView[Statement]):
    """One statement, and whether it still holds."""

    serializer_class = shapes.CheckedStatementSerializer


class StatementPdf(AnswersWithPdf, StatementView):
    """The statement as it was issued."""

    @extend_schema(responses=A_PDF)
    def get(self, request: Request, **kwargs: Any) -> HttpResponse:
        statement = self.get_object()
        copy = statements.read_copy(actor=self.actor, statement=statement)
        return pdf.download(copy, statement.file_name)


class StatementReadiness(StatementView):
    """Whether a statement can be issued now, and the complaints that it would list."""

    permissions = {"GET": Can.CARRY_OUT}

    @extend_schema(
        parameters=[shapes.ForPractitionerSerializer], responses=shapes.ReadinessSerializer
    )
    def get(self, request: Request) -> Response:
        asked = {"practitioner": request.query_params.get("practitioner")}
        person = self.given(shapes.ForPractitionerSerializer, asked)["practitioner"]
        return Response(shapes.ReadinessSerializer(standing_of(self.actor, person)).data)


class StatementConfirmation(StatementView):
    """Confirm that a practitioner was told of these imported complaints."""

    permissions = {"POST": Can.DECIDE_PRACTITIONER_FLAGS}

    @extend_schema(request=shapes.ToldSerializer, responses=shapes.ReadinessSerializer)
    def post(self, request: Request) -> Response:
        values = self.given(shapes.ToldSerializer, request.data)
        person, references = values["practitioner"], values["complaints"]
        statements.confirm_told(actor=self.user, practitioner_id=person.pk, references=references)
        return Response(shapes.ReadinessSerializer(standing_of(self.actor, person)).data)


class DisputeView(ChallengeView[Dispute]):
    queryset = Dispute.objects.with_people()
    serializer_class: type[shapes.DisputeSerializer] = shapes.WholeDisputeSerializer


class DisputeList(DisputeView, generics.ListAPIView[Dispute]):
    """Disputes, latest first, without their text."""

    serializer_class = shapes.DisputeSerializer
    filterset_class = DisputeFilter

    @extend_schema(
        request=shapes.NewDisputeSerializer,
        responses={201: shapes.DisputeSerializer, 200: shapes.DisputeSerializer},
    )
    def post(self, request: Request) -> Response:
        """Record a dispute. The same again, while it is unanswered, gives the first, with 200."""
        values = self.given(shapes.NewDisputeSerializer, request.data)
        pk = values.pop("practitioner").pk
        dispute, new = disputes.record_dispute(actor=self.user, practitioner_id=pk, **values)
        return _made(self.get_serializer(dispute).data, new=new)


class DisputeDetail(DisputeView):
    """One dispute, with its text and its answer."""

    def get(self, request: Request, **kwargs: Any) -> Response:
        disputes.read_dispute(actor=self.actor, dispute=(dispute := self.get_object()))
        return Response(self.get_serializer(dispute).data)


class DisputeAnswer(DisputeView):
    """Answer a dispute. A second answer gives 409."""

    permissions = {"POST": Can.DECIDE_PRACTITIONER_FLAGS}

    @extend_schema(request=shapes.DisputeAnswerSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        pk, values = self.get_object().pk, self.given(shapes.DisputeAnswerSerializer, request.data)
        dispute = disputes.answer_dispute(actor=self.user, dispute_id=pk, **values)
        return Response(self.get_serializer(dispute).data)


class Trace(ChallengeView[Complaint]):
    """Every flag, decision, intervention, letter and statement that rests or rested on a case."""

    queryset = Complaint.objects.all()

    @extend_schema(parameters=[shapes.TraceQuerySerializer], responses=shapes.TraceSerializer)
    def get(self, request: Request) -> Response:
        reference = self.given(shapes.TraceQuerySerializer, request.query_params)["complaint"]
        complaint = get_object_or_404(self.get_queryset(), reference=reference)
        found = {"complaint": complaint.reference, "results": trace(self.actor, complaint)}
        return Response(shapes.TraceSerializer(found).data)
