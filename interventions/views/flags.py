"""The queues, and the page on which a flag is reviewed and decided."""

from typing import cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from accounts.models import User
from core.errors import Refused
from core.forms import attempt
from core.paging import CURSOR, page_of
from core.permissions import Can, actor_of, allow, require
from interventions import queues
from interventions.forms import DecisionForm
from interventions.models import Decision, Flag, Intervention, sight
from interventions.models.flags import DECIDED_BY
from interventions.services import decisions
from interventions.services.batches import IN_BULK
from scoring.engine.tiers import FOLLOW_UP, TIERS


def _filters(request: HttpRequest) -> QueryDict:
    """They travel from flag to flag, so that the next is from the list that was being worked."""
    kept = request.GET.copy()
    kept.pop(CURSOR, None)
    return kept


def _flag_url(request: HttpRequest, pk: int) -> str:
    return reverse("flag", args=[pk], query=_filters(request))


def _flag(request: HttpRequest, pk: int) -> Flag:
    return get_object_or_404(Flag.objects.visible_to(actor_of(request)).with_subjects(), pk=pk)


@allow(Can.VIEW_FLAGS)
def queue(request: HttpRequest, tier: str | None = None) -> HttpResponse:
    actor = actor_of(request)
    sizes = queues.sizes(actor)
    tier = tier or str(next((each for each in sizes if each["size"]), sizes[0])["tier"])
    found = queues.filtered(request, tier)
    if tier == FOLLOW_UP:
        del found.filters["profession"]
    context = {
        "sizes": sizes,
        "tier": tier,
        "label": TIERS[tier],
        "form": found.form,
        "page": page_of(found.qs, request),
        "filters": _filters(request).urlencode(),
        "in_bulk": tier in IN_BULK and actor.can(Can.DECIDE_PRACTITIONER_FLAGS),
    }
    return render(request, "interventions/queues.html", context)


@allow(Can.VIEW_FLAGS)
def review(request: HttpRequest, pk: int) -> HttpResponse:
    actor, flag = cast("User", request.user), _flag(request, pk)
    form = DecisionForm(request.POST or None, flag=flag, initial={"revision": flag.revision})
    if form.is_bound:
        require(actor, DECIDED_BY[flag.kind])
        if _is_stale(form, flag):
            # Its choices may be another queue's, so it is not judged. Nor is one kept.
            messages.error(request, decisions.changed_since(flag))
            typed = {"reason": request.POST.get("reason"), "revision": flag.revision}
            form = DecisionForm(flag=flag, initial=typed)
        elif made := attempt(
            form, lambda: decisions.decide_flag(actor=actor, flag_id=pk, **form.decision)
        ):
            return _onwards(request, made)
    about = sight.about(flag.subject)
    theirs = (
        Flag.objects.visible_to(actor)
        .filter(about)
        .prefetch_related("decisions__decided_by", "decisions__version")
    )
    context = {
        "flag": flag,
        "form": form,
        "may_decide": actor.can(DECIDED_BY[flag.kind]),
        "filters": _filters(request).urlencode(),
        "decisions": [
            each for one in theirs.order_by("-id") for each in [*one.decisions.all()][::-1]
        ],
        "interventions": Intervention.objects.visible_to(actor).filter(about),
    }
    return render(request, "interventions/flag.html", context)


def _is_stale(form: DecisionForm, flag: Flag) -> bool:
    return flag.is_open and form.data.get("revision") != str(flag.revision)


def _onwards(request: HttpRequest, decision: Decision) -> HttpResponse:
    flag = decision.flag
    said = format_html("The flag on {} is {}.", flag.subject, decision.outcome)
    if started := decision.interventions.first():
        link = started.get_absolute_url(), started.get_tier_display(), started.stage.lower()
        said += format_html(' <a href="{}">{}: {}</a>', *link)
    messages.success(request, said)
    return _to_the_next(request, flag)


def _to_the_next(request: HttpRequest, flag: Flag) -> HttpResponse:
    if following := queues.following(request, flag):
        return redirect(_flag_url(request, following))
    return redirect(reverse("queue", args=[flag.tier], query=_filters(request)))


@allow(Can.VIEW_FLAGS)
def skip(request: HttpRequest, pk: int) -> HttpResponse:
    return _to_the_next(request, _flag(request, pk))


@allow(Can.VIEW_FLAGS)
@require_POST
def claim(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        decisions.claim_flag(
            actor=cast("User", request.user),
            flag_id=pk,
            claimed="release" not in request.POST,
            take_over="take_over" in request.POST,
        )
    except Refused as error:
        messages.error(request, str(error))
    return redirect(_flag_url(request, pk))
