from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from complaints import search
from complaints.api.steps import CaseSerializer
from complaints.duplicates import likely_duplicates
from complaints.models import Complaint
from core.api.serializers import StrictMixin, valid
from core.api.views import ScopedView
from core.permissions import Can
from practitioners.models import Practitioner

MOST_FOUND = 20


class SearchQuery(StrictMixin):
    search = serializers.CharField(max_length=200)


class FoundCaseSerializer(CaseSerializer):
    class Meta(CaseSerializer.Meta):
        fields = [*CaseSerializer.Meta.fields, "summary"]


class FoundPractitionerSerializer(serializers.ModelSerializer[Practitioner]):
    class Meta:
        model = Practitioner
        fields = ["registration_number", "name", "profession", "specialty"]


class FoundSerializer(serializers.Serializer[Any]):
    practitioners = FoundPractitionerSerializer(many=True)
    complaints = FoundCaseSerializer(many=True)


class Search(ScopedView[Complaint]):
    """The first practitioners by name or number, and cases by reference or words."""

    permissions = {"GET": Can.VIEW_COMPLAINTS}

    @extend_schema(parameters=[SearchQuery], responses=FoundSerializer)
    def get(self, request: Request) -> Response:
        query = valid(SearchQuery(data=request.query_params))["search"]
        found = {
            "practitioners": Practitioner.objects.visible_to(self.actor).search(query)[:MOST_FOUND],
            "complaints": search.find_cases(self.actor, query, MOST_FOUND),
        }
        return Response(FoundSerializer(found).data)


class DuplicatesQuery(StrictMixin):
    received = serializers.DateField()
    practitioner = serializers.ListField(
        child=serializers.CharField(), default=list, max_length=100
    )
    patient_name = serializers.CharField(required=False)
    complainant_name = serializers.CharField(required=False)


class Duplicates(ScopedView[Complaint], generics.ListAPIView[Complaint]):
    """Cases that a complaint with these details may repeat. Ask before you lodge it."""

    permissions = {"GET": Can.WORK_COMPLAINTS}
    serializer_class = CaseSerializer
    filter_backends = []

    @extend_schema(parameters=[DuplicatesQuery])
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        details = valid(DuplicatesQuery(data=request.query_params))
        named = Practitioner.objects.filter(registration_number__in=details.pop("practitioner"))
        found = likely_duplicates(
            self.actor, practitioner_ids=[p.scored_id for p in named], **details
        )
        return self.get_paginated_response(self.get_serializer(found, many=True).data)
