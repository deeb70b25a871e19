"""The API's routes for sending an issued letter."""

from typing import Any

from django.http import HttpResponse
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.serializers import StrictMixin, valid
from core.api.views import ScopedView
from correspondence.api import A_PDF, AnswersWithPdf
from correspondence.sending.courier import MAX_CAUSE_LENGTH, Courier


class LetterEmailSerializer(StrictMixin):
    even_if_twice = serializers.BooleanField(
        default=False, help_text="Needed when `delivery` is `uncertain`."
    )


class LetterPostingSerializer(StrictMixin):
    on = serializers.DateField()


class LetterWithdrawalSerializer(StrictMixin):
    reason = serializers.CharField(max_length=MAX_CAUSE_LENGTH)


def routes(
    courier: Courier[Any], view: type[ScopedView[Any]], whole: type[serializers.Serializer[Any]]
) -> list[URLPattern]:
    """`view` has the permissions, the letters and their serializer, and `whole` adds their text."""
    brief = view.serializer_class

    class Action(ScopedView[Any]):
        permissions, queryset, serializer_class = view.permissions, view.queryset, brief

        def act(self, service: Any, body: type[StrictMixin], code: int = 200) -> Response:
            pk, values = self.get_object().pk, valid(body(data=self.request.data))
            letter = service(actor=self.actor, letter_id=pk, **values)
            return Response(self.get_serializer(letter).data, code)

    class Detail(Action):
        """One letter, with its text."""

        @extend_schema(responses=whole)
        def get(self, request: Request, **kwargs: Any) -> Response:
            courier.read(self.actor, letter := self.get_object())
            return Response(whole(letter).data)

    class Pdf(AnswersWithPdf, Action):
        """The letter as it was issued."""

        @extend_schema(responses=A_PDF)
        def get(self, request: Request, **kwargs: Any) -> HttpResponse:
            return courier.download(self.actor, self.get_object())

    class Email(Action):
        """Queue an unsent letter for email, or try again."""

        @extend_schema(request=LetterEmailSerializer, responses={202: brief})
        def post(self, request: Request, **kwargs: Any) -> Response:
            return self.act(courier.email, LetterEmailSerializer, status.HTTP_202_ACCEPTED)

    class Posting(Action):
        """Record that the letter was posted."""

        @extend_schema(request=LetterPostingSerializer)
        def post(self, request: Request, **kwargs: Any) -> Response:
            return self.act(courier.record_posting, LetterPostingSerializer)

    class Withdrawal(Action):
        """Withdraw a letter that has not gone."""

        @extend_schema(request=LetterWithdrawalSerializer)
        def post(self, request: Request, **kwargs: Any) -> Response:
            return self.act(courier.withdraw, LetterWithdrawalSerializer)

    return [
        path("", Detail.as_view()),
        path("pdf/", Pdf.as_view()),
        path("email/", Email.as_view()),
        path("posted/", Posting.as_view()),
        path("withdraw/", Withdrawal.as_view()),
    ]
