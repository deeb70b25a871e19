from typing import Any, cast

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from core.api.serializers import StrictMixin, valid
from core.api.views import ScopedView
from core.permissions import Can
from correspondence.api import AnswersWithPdf
from correspondence.sending.api import LetterPostingSerializer
from interventions.models import Batch, BatchItem
from interventions.models.batches import MOST_IN_A_BATCH
from interventions.models.flags import MAX_REASON_LENGTH
from interventions.services import batches


class SeenSerializer(StrictMixin):
    id = serializers.IntegerField()
    revision = serializers.IntegerField()


class NewBatchSerializer(StrictMixin):
    flags = serializers.ListField(child=SeenSerializer(), max_length=MOST_IN_A_BATCH)
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH)
    approve = serializers.BooleanField(default=False, help_text="Each one's standard letter.")
    by_email = serializers.BooleanField(default=False, help_text="Where there is an address.")
    confirm_told = serializers.BooleanField(
        default=False, help_text="That each was told of their imported complaints."
    )


class ProblemSerializer(serializers.ModelSerializer[BatchItem]):
    class Meta:
        model = BatchItem
        fields = ["flag", "intervention", "problem"]


class BatchSerializer(serializers.ModelSerializer[Batch]):
    size = serializers.IntegerField(source="tally.size")
    done = serializers.IntegerField(source="tally.done")
    accepted = serializers.IntegerField(source="tally.accepted")
    approved = serializers.IntegerField(source="tally.approved")
    problems = serializers.SerializerMethodField()

    class Meta:
        model = Batch
        fields = [
            *["id", "asked_at", "finished_at", "reason"],
            *["size", "done", "accepted", "approved", "problems"],
        ]

    @extend_schema_field(ProblemSerializer(many=True))
    def get_problems(self, batch: Batch) -> Any:
        return ProblemSerializer(batch.problems_seen_by(batch.asked_by), many=True).data


class PostedSerializer(serializers.Serializer[Any]):
    posted = serializers.IntegerField()
    left = serializers.IntegerField(help_text="Held, out of date, or never in the ZIP file.")


class BatchView(ScopedView[Batch]):
    permissions = dict.fromkeys(["GET", "POST"], Can.DECIDE_PRACTITIONER_FLAGS)
    queryset = Batch.objects.all()
    serializer_class = BatchSerializer

    @property
    def user(self) -> User:
        return cast("User", self.request.user)


class BatchStart(BatchView):
    """Accept letter and CME flags in the background. GET the batch for its progress."""

    @extend_schema(request=NewBatchSerializer, responses={202: BatchSerializer})
    def post(self, request: Request) -> Response:
        values = valid(NewBatchSerializer(data=request.data))
        seen = {flag["id"]: flag["revision"] for flag in values.pop("flags")}
        batch = batches.start_batch(actor=self.user, seen=seen, **values)
        return Response(BatchSerializer(batch).data, status.HTTP_202_ACCEPTED)


class BatchDetail(BatchView, generics.RetrieveAPIView[Batch]):
    """A bulk acceptance of your own."""


class BatchLetters(AnswersWithPdf, BatchView):
    """Its letters that are to be posted, as a ZIP file."""

    @extend_schema(responses={(200, batches.ZIP): OpenApiTypes.BINARY})
    def get(self, request: Request, **kwargs: Any) -> HttpResponse:
        return batches.bundle(actor=self.user, batch=self.get_object())


class BatchPosting(BatchView):
    """Record that the letters in its ZIP file were posted."""

    @extend_schema(request=LetterPostingSerializer, responses=PostedSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        batch, values = self.get_object(), valid(LetterPostingSerializer(data=request.data))
        posted, left = batches.record_posted(actor=self.user, batch=batch, **values)
        return Response({"posted": posted, "left": left})
