"""The lists of interventions, one intervention's page, and a page for each of its steps."""

from typing import Any, cast

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from core.forms import attempt
from core.paging import page_of
from core.permissions import Can, actor_of, allow, require
from interventions import holds, progress
from interventions.filters import WORKLISTS, WorkFilter, as_listed
from interventions.forms import StepForm
from interventions.models import Intervention
from interventions.moves import MOVES, out_of_turn
from interventions.services import courses, reading


def intervention_at(request: HttpRequest, pk: int) -> Intervention:
    visible = Intervention.objects.visible_to(actor_of(request))
    return get_object_or_404(visible.with_subjects(), pk=pk)


@allow(Can.VIEW_FLAGS)
def listing(request: HttpRequest, worklist: str = "live") -> HttpResponse:
    actor = actor_of(request)
    if worklist not in WORKLISTS or not actor.can(WORKLISTS[worklist].needs):
        raise Http404
    rows = Intervention.objects.visible_to(actor).filter(WORKLISTS[worklist].holds(actor))
    found = WorkFilter(request.GET, holds.marked(as_listed(rows.with_subjects(), worklist)))
    context = {
        "name": worklist,
        "worklist": WORKLISTS[worklist],
        "form": found.form,
        "page": page_of(found.qs, request),
    }
    return render(request, "interventions/worklist.html", context)


@allow(Can.VIEW_FLAGS)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    actor, intervention = actor_of(request), intervention_at(request, pk)
    reading.audit_view(actor, intervention)
    context = {"intervention": intervention, "now": progress.Position(actor, intervention)}
    return render(request, "interventions/intervention.html", context)


@allow(Can.VIEW_FLAGS)
def step(request: HttpRequest, pk: int, action: str) -> HttpResponse:
    actor, intervention = cast("User", request.user), intervention_at(request, pk)
    if (move := MOVES.get(action)) is None:
        raise Http404
    require(actor, move.permission(intervention.kind))
    posted = request.method == "POST"
    if (problem := out_of_turn(intervention, move)) and not posted:
        messages.error(request, problem)
        return redirect(intervention)
    given: Any = (request.POST, request.FILES) if posted else ()
    form = StepForm(*given, intervention=intervention, move=move)
    if problem:
        form.add_error(None, problem)
    about: dict[str, Any] = {"actor": actor, "intervention_id": pk, "action": action}
    if done := attempt(form, lambda: courses.take_step(**about, **form.cleaned_data)):
        messages.success(request, f"That is recorded. Now: {done.stage.lower()}.")
        return redirect(done)
    intervention = intervention_at(request, pk)
    reading.audit_view(actor, intervention)
    context = {
        "intervention": intervention,
        "revision": intervention.revision,
        "now": progress.Position(actor, intervention),
        "action": action,
        "move": move,
        "form": form,
    }
    return render(request, "interventions/step.html", context)


@allow(Can.VIEW_FLAGS)
def step_file(request: HttpRequest, pk: int) -> HttpResponseBase:
    return reading.step_file(actor_of(request), pk)


@allow(Can.VIEW_COMPLAINTS)
def draft_pack(request: HttpRequest, pk: int) -> HttpResponse:
    return reading.draft_pack(actor_of(request), pk)
