from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import trigger_client_event

from core.permissions import Can, actor_of, allow
from practitioners.models import Practitioner
from scoring.engine.card import Kind
from scoring.forms import DayForm
from scoring.hindsight import look_back
from scoring.selectors import score_sheet
from scoring.subjects import TABLES


@allow(Can.VIEW_REGISTER)
def past_score(request: HttpRequest, pk: int) -> HttpResponse:
    actor, form = actor_of(request), DayForm(request.GET or None)
    practitioner = get_object_or_404(Practitioner.objects.visible_to(actor), pk=pk)
    past = look_back(actor, practitioner, form.cleaned_data["day"]) if form.is_valid() else None
    context = {"practitioner": practitioner, "form": form, "past": past}
    return render(request, "scoring/past.html", context)


@allow(Can.USE_FOREWARN)
def await_rescore(request: HttpRequest, kind: Kind, pk: int) -> HttpResponse:
    """What a page polls, so that waiting for a score is not a stream of audited views."""
    actor = actor_of(request)
    subject: Any = get_object_or_404(TABLES[kind].model.objects.visible_to(actor), pk=pk)
    response = HttpResponse(status=HTTPStatus.NO_CONTENT)
    if score_sheet(actor, subject).pending:
        return response
    return trigger_client_event(response, "rescored")
