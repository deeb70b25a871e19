from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_list_or_404, get_object_or_404, redirect, render

from core.errors import Conflict
from core.forms import attempt
from core.permissions import Can, actor_of, allow
from governance import approval, selectors
from governance.calibration.percentiles import can_calibrate
from governance.difference import difference
from governance.forms import PairForm, ReasonForm
from governance.history import card_history
from governance.leads import leads
from governance.models import Proposal
from scoring.models import Version


@allow(Can.USE_FOREWARN)
def scorecards(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    versions = Version.objects.visible_to(actor)
    drafts = Proposal.objects.visible_to(actor).under_way().select_related("version")
    context = {"versions": versions, "leads": leads(versions), "drafts": drafts}
    return render(request, "governance/scorecards.html", context)


@allow(Can.USE_FOREWARN)
def scorecard(request: HttpRequest, slug: str, number: int | None = None) -> HttpResponse:
    """With no number, the active version, or else the latest of a card that has yet to start."""
    actor = actor_of(request)
    versions: list[Any] = get_list_or_404(selectors.versions_of(actor, slug))
    active = next((each for each in versions if each.status == selectors.ACTIVE), None)
    numbered = {None: active or versions[0], **{each.number: each for each in versions}}
    if (version := numbered.get(number)) is None:
        raise Http404
    manages = actor.can(Can.MANAGE_SCORECARDS)
    context = {
        "version": version,
        "card": version.card,
        "versions": versions,
        "active": active,
        "history": card_history(actor, slug),
        "proposal": Proposal.objects.visible_to(actor).filter(version=version).first(),
    }
    if version == active:
        context |= {
            "leads": leads(Version.objects.active()),
            "rescored": selectors.percent_rescored(version.card.subject),
            "can_roll_back": manages and selectors.can_roll_back(version),
            "can_calibrate": manages and can_calibrate(version.card),
        }
    return render(request, "governance/scorecard.html", context)


@allow(Can.USE_FOREWARN)
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    versions = get_list_or_404(selectors.versions_of(actor_of(request), slug))
    latest_two = {"before": versions[:2][-1].number, "after": versions[0].number}
    form = PairForm(latest_two | request.GET.dict(), versions)
    context: dict[str, Any] = {"form": form, "card": versions[0].card}
    if form.is_valid():
        cards = {each.number: each.card for each in versions}
        pair = form.cleaned_data
        context |= {**pair, "changes": difference(cards[pair["before"]], cards[pair["after"]])}
    return render(request, "governance/difference.html", context)


@allow(Can.MANAGE_SCORECARDS)
def roll_back(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    actor = actor_of(request)
    version = get_object_or_404(selectors.versions_of(actor, slug), number=number)
    form = ReasonForm(request.POST if request.method == "POST" else None)
    if done := attempt(
        form, lambda: approval.roll_back(actor=actor, version=version, **form.cleaned_data)
    ):
        messages.success(request, f"{done.version} is active again.")
        return redirect("scorecard", slug)
    context: dict[str, Any] = {"version": version, "form": form}
    try:
        context["rollback"] = selectors.rollback_from(version)
    except Conflict as error:
        context["obstacle"] = str(error)
    return render(request, "governance/roll_back.html", context)
