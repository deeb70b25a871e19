from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from core.charts import svg_response
from core.errors import Conflict
from core.forms import as_bad_request, attempt
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from core.spreadsheets import attachment, spreadsheet
from exchange.exports.work import EXPORTED_BY
from governance.drafts import change_draft
from governance.impact import services
from governance.impact.thresholds import ThresholdsForm
from governance.models import Proposal, Stage
from scoring.engine.card import Card
from scoring.subjects import TABLES

TEMPLATES = "governance/impact"


@allow(Can.USE_FOREWARN)
def impact(request: HttpRequest, pk: int) -> HttpResponse:
    actor = actor_of(request)
    proposal = services.proposal_for(actor, pk)
    form = ThresholdsForm(proposal.card, request.GET)
    if "afresh" in request.GET and proposal.stage not in services.OVER:
        services.preview(actor, proposal, proposal.card, afresh=True)
        return redirect(f"{request.path}?{urlencode(form.data)}")
    return _page(request, proposal, form)


@allow(Can.MANAGE_SCORECARDS)
@require_POST
def keep_thresholds(request: HttpRequest, pk: int) -> HttpResponse:
    actor = actor_of(request)
    proposal = services.proposal_for(actor, pk)
    form = ThresholdsForm(proposal.card, request.POST)

    def keep() -> Proposal:
        revision = forms.IntegerField().clean(request.POST.get("revision"))
        return change_draft(actor=actor, proposal_id=pk, revision=revision, card=form.card)

    if attempt(form, keep):
        messages.success(request, "The draft has these thresholds now.")
        return redirect(reverse("impact", args=[pk]))
    return _page(request, proposal, form)


def _page(request: HttpRequest, proposal: Proposal, form: ThresholdsForm) -> HttpResponse:
    actor = actor_of(request)
    is_live = request.headers.get("HX-Target") == "effects"
    context: dict[str, Any] = {
        "proposal": proposal,
        "form": form,
        "may_keep": proposal.stage == Stage.DRAFT and actor.can(Can.MANAGE_SCORECARDS),
        # A move leaves the fields as they were opened, so keeping them must speak for that draft.
        "revision": request.GET.get("revision", "") if is_live else proposal.revision,
    }
    if over := services.OVER.get(proposal.stage):
        context["over"] = over
    elif form.is_valid():
        preview = services.preview(actor, proposal, form.card)
        context |= {
            "preview": preview,
            "query": urlencode(form.data),
            "is_trial": form.card.thresholds != proposal.card.thresholds,
            "may_name": actor.can(TABLES[form.card.subject].permission),
        }
    return render(request, f"{TEMPLATES}/{'_effects' if is_live else 'impact'}.html", context)


def tried(request: HttpRequest, pk: int) -> tuple[Proposal, Card]:
    """A proposal, and its card with the thresholds in the address."""
    proposal = services.proposal_for(actor_of(request), pk)
    return proposal, card_in(ThresholdsForm(proposal.card, request.GET))


def card_in(form: ThresholdsForm) -> Card:
    if not form.is_valid():
        problems = [
            f"{name}: {problem}" if name in form.fields else str(problem)
            for name, errors in form.errors.items()
            for problem in errors
        ]
        raise BadRequest(" ".join(problems))
    return form.card


@allow(Can.USE_FOREWARN)
def chart(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        drawn = services.preview(actor_of(request), *tried(request, pk)).months().chart
    except Conflict:
        drawn = None
    if drawn is None:
        raise Http404
    return svg_response(drawn)


@allow(Can.USE_FOREWARN)
def movers(request: HttpRequest, pk: int) -> HttpResponse:
    proposal, card = tried(request, pk)
    if proposal.stage in services.OVER:
        return redirect(reverse("impact", args=[pk]))
    found = services.movers(actor_of(request), proposal, card)
    page = page_of(found.subjects, request)
    context = {
        "proposal": proposal,
        "page": page,
        "movers": found.among(page.rows),
        "at": found.at,
        "query": urlencode(ThresholdsForm(proposal.card, request.GET).data),
        "may_export": actor_of(request).can(EXPORTED_BY[card.subject]),
    }
    return render(request, f"{TEMPLATES}/movers.html", context)


@allow(Can.USE_FOREWARN)
def export_movers(request: HttpRequest, pk: int, file_type: str) -> StreamingHttpResponse:
    actor, (proposal, card) = actor_of(request), tried(request, pk)
    with as_bad_request():
        rows = services.export_movers(actor, proposal, card, file_type)
    return attachment(f"movers-{pk}", file_type, spreadsheet(rows, file_type, "Who moves"))
