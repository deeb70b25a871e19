from http import HTTPStatus
from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.serializers import valid
from core.api.views import ScopedView
from core.permissions import Can
from governance import drafts
from governance.api import serializers
from governance.api.cards import VersionView, download
from governance.documents import read_card
from governance.models import Proposal
from governance.steps import STEPS, step_named

_CREATED = {HTTPStatus.CREATED.value: serializers.ProposalSerializer}


class ProposalView(ScopedView[Proposal]):
    permissions = {"GET": Can.USE_FOREWARN}
    queryset = Proposal.objects.select_related("version", "based_on")
    serializer_class: type[Any] = serializers.ProposalSerializer


class ProposalList(ProposalView, generics.ListAPIView[Proposal]):
    """Every draft, latest first. It is empty but for administrators and auditors."""

    serializer_class = serializers.ProposalSummarySerializer
    filterset_fields = ["stage"]


class ProposalDetail(ProposalView, generics.RetrieveAPIView[Proposal]):
    """A draft, with its difference from the active version."""


class ProposalFile(ProposalView):
    """The draft as a file that can be imported."""

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> HttpResponse:
        return download(self.get_object().card, f"draft-{pk}")


class TakeStep(ProposalView):
    """Refused with 409 if the draft has changed since `revision`."""

    permissions = {"POST": Can.MANAGE_SCORECARDS}

    @extend_schema(
        request=serializers.DraftStepSerializer,
        parameters=[OpenApiParameter("step", str, "path", enum=list(STEPS))],
    )
    def post(self, request: Request, pk: int, step: str) -> Response:
        proposal, chosen = self.get_object(), step_named(step)
        values = valid(serializers.DraftStepSerializer(data=request.data, context={"step": chosen}))
        moved = chosen.take(actor=self.actor, proposal_id=proposal.pk, **values)
        return Response(self.get_serializer(moved).data)


class Import(ProposalView):
    """Makes a draft. The body is a card's file, as `/api/v1/card-schema/` describes it."""

    permissions = {"POST": Can.MANAGE_SCORECARDS}

    @extend_schema(request=OpenApiTypes.OBJECT, responses=_CREATED)
    def post(self, request: Request) -> Response:
        draft = drafts.import_card(actor=self.actor, card=read_card(request.body))
        return Response(self.get_serializer(draft).data, HTTPStatus.CREATED)


class Clone(VersionView):
    """Makes a draft from this version."""

    permissions = {"POST": Can.MANAGE_SCORECARDS}
    serializer_class = serializers.ProposalSerializer

    @extend_schema(request=serializers.CloneSerializer, responses=_CREATED)
    def post(self, request: Request, card: str, number: int) -> Response:
        version, values = self.get_object(), valid(serializers.CloneSerializer(data=request.data))
        draft = drafts.clone(actor=self.actor, version=version, **values)
        return Response(self.get_serializer(draft).data, HTTPStatus.CREATED)
