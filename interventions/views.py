from typing import cast

from django.contrib import messages
from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from core.errors import Conflict
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from interventions import services
from interventions.filters import FlagFilter
from interventions.forms import DecisionForm, QueueForm
from interventions.models.flags import DECIDED_BY, Flag, Status
from scoring.engine import tiers
from scoring.subjects import TABLES


@allow(Can.VIEW_FLAGS)
def queues(request: HttpRequest, tier: str | None = None) -> HttpResponse:
    actor = actor_of(request)
    flags = Flag.objects.visible_to(actor)
    sizes = (
        flags.open().order_by().values("tier").annotate(size=Count("pk"), oldest=Min("opened_at"))
    )
    found = {row["tier"]: row for row in sizes}
    mine = [
        {"tier": name, "size": 0, **found.get(name, {})}
        for kind, table in TABLES.items()
        if actor.can(table.permission)
        for name in reversed(list(kind.tiers))
    ]
    tier = tier or str(next((queue for queue in mine if queue["size"]), mine[0])["tier"])
    if tier not in {queue["tier"] for queue in mine}:
        raise Http404
    chosen = {"status": Status.OPEN, **{k: v for k, v in request.GET.items() if v}, "tier": tier}
    context = {
        "queues": mine,
        "tier": tier,
        "label": tiers.TIERS[tier],
        "form": QueueForm(chosen),
        "page": page_of(FlagFilter(chosen, flags.with_subjects()).qs, request),
    }
    return render(request, "interventions/queues.html", context)


@allow(Can.VIEW_FLAGS)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    actor = cast("User", request.user)
    flag = get_object_or_404(Flag.objects.visible_to(actor).with_subjects(), pk=pk)
    form = DecisionForm(request.POST or None, initial={"revision": flag.revision})
    if form.is_valid():
        try:
            decided = services.decide_flag(actor=actor, flag_id=pk, **form.cleaned_data)
        except Conflict as error:
            messages.error(request, str(error))
            flag.refresh_from_db()
            form = DecisionForm(initial={**form.cleaned_data, "revision": flag.revision})
        else:
            messages.success(request, f"The flag on {flag.subject} is {decided.status}.")
            return redirect("queue", flag.tier)
    context = {"flag": flag, "form": form, "may_decide": actor.can(DECIDED_BY[flag.kind])}
    return render(request, "interventions/flag.html", context)
