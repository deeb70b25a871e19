from typing import Any, cast

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from core.forms import attempt
from core.permissions import Can, actor_of, allow
from correspondence import mail
from correspondence.sending.pages import PostingForm
from interventions import queues
from interventions.forms import BatchForm
from interventions.models import Batch
from interventions.models.batches import MOST_IN_A_BATCH
from interventions.services import batches
from scoring.engine.tiers import TIERS


@allow(Can.DECIDE_PRACTITIONER_FLAGS)
def choose(request: HttpRequest, tier: str) -> HttpResponse:
    if tier not in batches.IN_BULK:
        raise Http404
    actor, form = cast("User", request.user), BatchForm(request.POST or None)
    if not mail.available():
        del form.fields["by_email"]
    if batch := attempt(form, lambda: _start(actor, **form.cleaned_data)):
        return redirect(batch)
    queue: Any = queues.filtered(request, tier).qs
    flags = list(queue.plain_for(actor)[:MOST_IN_A_BATCH])
    ticked = set(request.POST.getlist("flags"))
    context = {
        "tier": tier,
        "label": TIERS[tier],
        "form": form,
        "most": MOST_IN_A_BATCH,
        "rows": [(f, not form.is_bound or f"{f.pk}:{f.revision}" in ticked) for f in flags],
    }
    return render(request, "interventions/bulk.html", context)


def _start(actor: User, flags: dict[int, int], **options: Any) -> Batch:
    return batches.start_batch(actor=actor, seen=flags, **options)


def _batch(request: HttpRequest, pk: int) -> Batch:
    return get_object_or_404(Batch.objects.visible_to(actor_of(request)), pk=pk)


@allow(Can.DECIDE_PRACTITIONER_FLAGS)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    """A POST records that the letters which were downloaded have been posted."""
    actor, batch = cast("User", request.user), _batch(request, pk)
    form = PostingForm(request.POST or None)
    if counts := attempt(
        form, lambda: batches.record_posted(actor=actor, batch=batch, **form.cleaned_data)
    ):
        messages.success(request, "Recorded as posted: {}. Left for attention: {}.".format(*counts))
        return redirect(batch)
    context: dict[str, Any] = {"batch": batch, "tally": batch.tally, "form": form}
    if batch.finished_at:
        context["to_post"] = batches.to_post(actor, batch).count()
        context["left"] = batch.problems_seen_by(actor)
    return render(request, "interventions/batch.html", context)


@allow(Can.DECIDE_PRACTITIONER_FLAGS)
def letters(request: HttpRequest, pk: int) -> HttpResponse:
    return batches.bundle(actor=cast("User", request.user), batch=_batch(request, pk))
