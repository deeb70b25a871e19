from typing import Any

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.serializers import FloatField, StrictMixin, valid
from core.api.views import ScopedView
from core.errors import Refused
from core.permissions import Can, actor_of
from governance.editor.calculator import FactsForm, facts_of
from governance.editor.completing import Figure, Table, complete_draft
from governance.editor.controls import OFFERED, title
from governance.models import Proposal
from governance.selectors import versions_open_to
from scoring.api import ReceiptSerializer
from scoring.engine.card import Card
from scoring.engine.receipt import receipt


class RegisteredFactSerializer(serializers.Serializer[Any]):
    subject = serializers.CharField()
    name = serializers.CharField()
    title = serializers.CharField()
    shape = serializers.CharField(help_text="`category`, `number` or `codes`.")
    values = serializers.ListField(child=serializers.CharField(), help_text="Empty if open.")


class RegisteredFactsSerializer(serializers.Serializer[Any]):
    facts = RegisteredFactSerializer(many=True)


class RegisteredFacts(ScopedView[Any]):
    """What a card may test."""

    permissions = {"GET": Can.USE_FOREWARN}
    filter_backends = []
    pagination_class = None

    @extend_schema(responses=RegisteredFactsSerializer)
    def get(self, request: Request) -> Response:
        facts = [
            {
                "subject": kind,
                "name": name,
                "title": title(name, fact),
                "shape": fact.shape.name.lower(),
                "values": list(fact.choices or ()),
            }
            for kind, offered in OFFERED.items()
            for name, fact in offered.items()
        ]
        return Response(RegisteredFactsSerializer({"facts": facts}).data)


class CalculationSerializer(StrictMixin):
    facts = serializers.DictField(required=False, help_text="One left out or null is missing.")
    subject = serializers.CharField(
        required=False, max_length=200, help_text="A registration number or episode ID instead."
    )


class CalculatedReceiptSerializer(ReceiptSerializer):
    score = serializers.IntegerField()
    score_max = serializers.IntegerField()
    tier = serializers.CharField()
    may_reach = serializers.CharField()


class CalculatedSerializer(serializers.Serializer[Any]):
    applies = serializers.BooleanField()
    receipt = CalculatedReceiptSerializer(allow_null=True)


def _calculated(request: Request, card: Card) -> Response:
    asked = valid(CalculationSerializer(data=request.data))
    if len(asked) != 1:
        raise Refused("Give either facts or a subject.")
    if "subject" in asked:
        facts = facts_of(actor_of(request), card, asked["subject"])
    else:
        form = FactsForm.from_json(card, asked["facts"])
        if not form.is_valid():
            raise ValidationError(form.errors.as_data())
        facts = form.facts()
    found = receipt(card, facts)
    return Response(CalculatedSerializer({"applies": found is not None, "receipt": found}).data)


class VersionCalculator(ScopedView[Any]):
    """Scores facts, or a subject as of today, by one version. Nothing is stored."""

    permissions = {"POST": Can.USE_FOREWARN}

    @extend_schema(request=CalculationSerializer, responses=CalculatedSerializer)
    def post(self, request: Request, card: str, number: int) -> Response:
        versions = versions_open_to(actor_of(request))
        version = get_object_or_404(versions, scorecard__slug=card, number=number)
        return _calculated(request, version.card)


class DraftCalculator(ScopedView[Proposal]):
    """Scores facts, or a subject as of today, by a draft. Nothing is stored."""

    permissions = {"POST": Can.USE_FOREWARN}
    queryset = Proposal.objects.all()

    @extend_schema(request=CalculationSerializer, responses=CalculatedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        return _calculated(request, self.get_object().card)


class OpenCellSerializer(serializers.Serializer[Any]):
    cell = serializers.CharField(source="name")
    factor = serializers.CharField(source="factor.name")
    level = serializers.CharField(source="bound.label")
    reference = serializers.CharField(help_text="The level whose hazard ratio is 1.")
    at_least = serializers.IntegerField(source="bound.low")
    at_most = serializers.IntegerField(source="bound.high")
    points = serializers.IntegerField(source="completed", allow_null=True)


class CompletionSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField()
    multiplier = serializers.FloatField(source="table.scale.multiplier")
    published_maximum = serializers.IntegerField(source="table.scale.maximum")
    adds_up = serializers.BooleanField(source="table.adds_up")
    verdict = serializers.CharField(source="table.verdict")
    cells = OpenCellSerializer(many=True)


class JournalFigureSerializer(StrictMixin):
    points = serializers.IntegerField(required=False, allow_null=True)
    hazard_ratio = FloatField(required=False, allow_null=True)


class JournalFiguresSerializer(StrictMixin):
    revision = serializers.IntegerField()
    figures = serializers.DictField(
        child=JournalFigureSerializer(), help_text="By `cell`. An empty one is a bound again."
    )
    despite_maximum = serializers.BooleanField(default=False)


class Completion(ScopedView[Proposal]):
    """The cells of PRONE-HP or PRONE-Pharm that are published here only as bounds."""

    permissions = {"GET": Can.MANAGE_SCORECARDS, "POST": Can.MANAGE_SCORECARDS}
    queryset = Proposal.objects.all()
    serializer_class = CompletionSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self._shown(self.get_object())

    @extend_schema(request=JournalFiguresSerializer)
    def post(self, request: Request, pk: int) -> Response:
        asked = valid(JournalFiguresSerializer(data=request.data))
        asked["figures"] = {name: Figure(**each) for name, each in asked["figures"].items()}
        return self._shown(complete_draft(actor=self.actor, proposal_id=pk, **asked))

    def _shown(self, proposal: Proposal) -> Response:
        table = Table(proposal.card)
        shown = {"revision": proposal.revision, "table": table, "cells": table.cells.values()}
        return Response(CompletionSerializer(shown).data)
