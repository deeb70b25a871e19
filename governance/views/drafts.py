from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from core.errors import Refused
from core.forms import attempt
from core.permissions import Can, actor_of, allow
from governance import drafts, selectors
from governance.documents import read_card
from governance.forms import ImportForm
from governance.history import draft_history
from governance.models import Proposal, Stage
from governance.steps import obstacle, open_steps, step_named


def _proposal(request: HttpRequest, pk: int) -> Proposal:
    proposals = Proposal.objects.visible_to(actor_of(request))
    return get_object_or_404(proposals.select_related("version", "based_on"), pk=pk)


@allow(Can.USE_FOREWARN)
def proposal_page(request: HttpRequest, pk: int) -> HttpResponse:
    proposal = _proposal(request, pk)
    context = {
        "proposal": proposal,
        "card": proposal.card,
        "stages": [stage for stage in Stage if stage != Stage.DISCARDED],
        "review": selectors.review_of(proposal),
        "steps": open_steps(actor_of(request), proposal),
        "history": draft_history(proposal),
    }
    return render(request, "governance/proposal.html", context)


@allow(Can.MANAGE_SCORECARDS)
def take_step(request: HttpRequest, pk: int, step: str) -> HttpResponse:
    actor, proposal, chosen = actor_of(request), _proposal(request, pk), step_named(step)
    initial = {"on": proposal.starts_on, "reason": proposal.note if step == "submit" else ""}
    form = chosen.form(request.POST if request.method == "POST" else None, initial=initial)
    if moved := attempt(
        form, lambda: chosen.take(actor=actor, proposal_id=pk, **form.cleaned_data)
    ):
        if moved.stage != Stage.STARTED:
            return redirect(moved)
        messages.success(request, f"{moved} is now active.")
        return redirect("scorecard", moved.slug)
    context = {
        "proposal": proposal,
        "step": chosen,
        "form": form,
        "obstacle": obstacle(actor, proposal, chosen),
        "review": selectors.review_of(proposal) if chosen.forward else None,
    }
    return render(request, "governance/step.html", context)


@allow(Can.MANAGE_SCORECARDS)
@require_POST
def clone(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    actor = actor_of(request)
    version = get_object_or_404(selectors.versions_of(actor, slug), number=number)
    try:
        return redirect(drafts.clone(actor=actor, version=version))
    except Refused as error:
        messages.error(request, f"It cannot be cloned. {error}")
        return redirect("version", slug, number)


@allow(Can.MANAGE_SCORECARDS)
def import_card(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()

    def start() -> Proposal:
        card = read_card(form.cleaned_data["file"].read())
        return drafts.import_card(actor=actor_of(request), card=card)

    if draft := attempt(form, start):
        return redirect(draft)
    return render(request, "governance/import.html", {"form": form})
