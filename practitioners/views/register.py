"""Finding, reading, adding and editing entries."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.editing import edit_page
from core.filters import blank_form
from core.forms import attempt
from core.paging import first_page, page_of
from core.permissions import Can, actor_of, allow
from core.rights import Rights, rights_of
from practitioners import names, services
from practitioners.filters import PractitionerFilter
from practitioners.forms import ChangeForm, EntryForm
from practitioners.models import DeclaredConflict, Practitioner
from practitioners.models.practitioner import PractitionerQuerySet

NAMESAKES_SHOWN = 5


def register_for(request: HttpRequest) -> PractitionerQuerySet:
    return Practitioner.objects.visible_to(actor_of(request))


def search_results(request: HttpRequest, register: PractitionerQuerySet) -> dict[str, Any]:
    found = PractitionerFilter(request.GET, register)
    page, query = page_of(found.qs, request), found.form.cleaned_data.get("search")
    return {"form": found.form, "page": page, "why": _explain(page.rows, query) if query else {}}


def _explain(found: list[Practitioner], query: str) -> dict[int, str]:
    """A note for those whom the query found by neither their own name nor number."""
    duplicates = defaultdict(list)
    for duplicate in Practitioner.objects.filter(merged_into__among=[each.pk for each in found]):
        duplicates[duplicate.scored_id].append(duplicate)
    terms = names.search_terms(query)
    return {kept.pk: _note(kept, duplicates[kept.pk], terms) for kept in found}


def _note(kept: Practitioner, duplicates: list[Practitioner], terms: list[str]) -> str:
    known = [(kept.name, ""), (kept.registration_number, "")]
    known += [(name, f"Formerly {name}") for name in kept.former_names]
    for other in duplicates:
        number = other.registration_number
        known += [(name, f"Also {name}, {number}") for name in [str(other), *other.former_names]]
        known.append((number, f"Also {other}, {number}"))
    text, note = min(known, key=lambda each: names.misfit(terms, each[0]))
    return note or ("Similar spelling" if names.misfit(terms, text) else "")


@first_page
def _whole_register(rights: Rights) -> PractitionerQuerySet:
    return Practitioner.objects.visible_to(rights)


@allow(Can.VIEW_REGISTER)
def find(request: HttpRequest) -> HttpResponse:
    if request.GET:
        context = search_results(request, register_for(request))
    else:
        page = _whole_register(rights_of(actor_of(request)))
        context = {"form": blank_form(PractitionerFilter), "page": page}
    return render(request, "practitioners/find.html", context)


@allow(Can.VIEW_REGISTER)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    practitioner = get_object_or_404(register_for(request), pk=pk)
    conflicts = DeclaredConflict.objects.visible_to(actor_of(request)).about(practitioner)
    # A declaration is on each of the person's records, and is shown once.
    this_record_last = sorted(conflicts, key=lambda conflict: conflict.practitioner_id == pk)
    context = {
        "practitioner": practitioner,
        "duplicates": practitioner.duplicates.order_by("registration_number"),
        "conflicts": {conflict.user: conflict for conflict in this_record_last}.values(),
    }
    return render(request, "practitioners/detail.html", context)


@allow(Can.CHANGE_REGISTER)
def add(request: HttpRequest) -> HttpResponse:
    form = EntryForm(request.POST if request.method == "POST" else None)
    namesakes: list[Practitioner] = []
    if form.is_valid():
        values, register = form.values(), register_for(request)
        if stored := register.filter(**values).first():  # a second submit
            messages.info(request, f"{stored} is in the register.")
            return redirect(stored)
        taken = register.filter(registration_number=values["registration_number"]).exists()
        # The button carries the name that was warned of, so that another is checked anew.
        if not taken and request.POST.get("checked") != values["name"]:
            alike = register.namesakes(values["name"], values["birth_date"])
            namesakes = list(alike[:NAMESAKES_SHOWN])
    if not namesakes and (
        added := attempt(
            form, lambda: services.add_practitioner(actor=actor_of(request), values=form.values())
        )
    ):
        messages.success(request, f"{added} was added to the register.")
        return redirect(added)
    return render(request, "practitioners/add.html", {"form": form, "namesakes": namesakes})


@allow(Can.CHANGE_REGISTER)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    def save(practitioner: Practitioner, values: dict[str, Any]) -> HttpResponse:
        typo = values.pop("name_was_typo")
        services.change_practitioner(
            actor=actor_of(request), practitioner_id=pk, values=values, name_was_typo=typo
        )
        messages.success(request, "The entry was saved.")
        return redirect(practitioner)

    return edit_page(
        request, register_for(request), pk, ChangeForm, save, "practitioners/edit.html"
    )
