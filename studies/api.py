from http import HTTPStatus
from typing import Any

import django_filters
from django.db.models import Q
from django.http import HttpResponse
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.serializers import StrictMixin, valid
from core.api.views import ScopedView
from core.permissions import Can
from correspondence import pdf
from studies import services, views
from studies.models import Study, StudyQuerySet
from studies.options import plan_from
from studies.selectors import card_named
from studies.serializers import StudyAskingSerializer, StudySerializer, StudySummarySerializer

_ACCEPTED = {HTTPStatus.ACCEPTED.value: StudySerializer}


class StudyFilter(django_filters.FilterSet):
    card = django_filters.CharFilter(method="of_card")
    recipe = django_filters.CharFilter()
    draft = django_filters.NumberFilter(min_value=1, max_value=2**31, decimal_places=0)

    def of_card(self, studies: StudyQuerySet, _: str, slug: str) -> StudyQuerySet:
        return studies.filter(Q(version__scorecard__slug=slug) | Q(version=None, draft__slug=slug))


class StudyView(ScopedView[Study]):
    permissions = {"GET": Can.VIEW_STUDIES, "POST": Can.MANAGE_SCORECARDS}
    queryset = Study.objects.all()
    serializer_class: type[Any] = StudySerializer

    def start(self, study: Study) -> Response:
        study = services.start(actor=self.actor, study=study)
        headers = {"Location": reverse("api-study", args=[study.pk])}
        return Response(StudySerializer(study).data, HTTPStatus.ACCEPTED, headers=headers)


class StudyList(StudyView, generics.ListAPIView[Study]):
    """Validations and derivations, latest first."""

    queryset = Study.objects.in_brief()
    serializer_class = StudySummarySerializer
    filterset_class = StudyFilter

    @extend_schema(request=StudyAskingSerializer, responses=_ACCEPTED)
    def post(self, request: Request) -> Response:
        """Starts one. Ask at `Location` until its status is no longer `running`."""
        asked = valid(StudyAskingSerializer(data=request.data))
        recipe = asked.get("recipe", "")
        plan = plan_from(asked, recipe)
        if recipe:
            return self.start(services.derivation(recipe, plan))
        tested = card_named(self.actor, asked["card"], asked.get("version"), asked.get("draft"))
        return self.start(services.validation(tested, plan))


class StudyDetail(StudyView, generics.RetrieveAPIView[Study]):
    """A study, with its progress or its findings."""


class RepeatStudy(StudyView):
    """Starts another with the same settings, on the records as they are now."""

    @extend_schema(request=None, responses=_ACCEPTED)
    def post(self, request: Request, pk: int) -> Response:
        valid(StrictMixin(data=request.data))
        return self.start(services.repetition(self.get_object()))


class StudyPdf(StudyView):
    """The report of a study that has finished."""

    @extend_schema(responses={(200, pdf.CONTENT_TYPE): bytes})
    def get(self, request: Request, pk: int) -> HttpResponse:
        return views.download(request, pk)
