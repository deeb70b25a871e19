from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from core.paging import page_of
from core.permissions import Can, actor_of, allow
from exchange import forms, mappings
from exchange.models import Mapping


@allow(Can.IMPORT)
def list_mappings(request: HttpRequest) -> HttpResponse:
    page = page_of(Mapping.objects.visible_to(actor_of(request)), request)
    lines = [
        (each, each.ours or forms.BLANK, forms.meanings(each.kind, each.field))
        for each in page.rows
    ]
    return render(request, "exchange/mappings.html", {"page": page, "lines": lines})


@allow(Can.IMPORT)
@require_POST
def change_mapping(request: HttpRequest, pk: int) -> HttpResponse:
    actor = actor_of(request)
    if kept := Mapping.objects.visible_to(actor).filter(pk=pk).first():
        chosen = request.POST.get("ours") or kept.ours
        ours = None if "forget" in request.POST else forms.meaning(chosen)
        entry = mappings.Entry(kept.field, kept.theirs, ours)
        try:
            mappings.change(actor=actor, kind=kept.kind, entries=[entry])
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        else:
            messages.success(request, f"“{kept}” is {'forgotten' if ours is None else 'saved'}.")
    else:
        messages.warning(request, "That is already forgotten.")
    return redirect(reverse("mappings", query=request.GET))
