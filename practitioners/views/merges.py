"""Merging two records of one person, and undoing it."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.permissions import Can, actor_of, allow
from practitioners import services
from practitioners.models import Practitioner
from practitioners.views.reasons import reason_page
from practitioners.views.register import register_for, search_results


class Compared(NamedTuple):
    label: str
    kept: Any
    duplicate: Any


def _facts(record: Practitioner) -> dict[str, Any]:
    return {
        "Name": record.name,
        "Former names": ", ".join(record.former_names),
        "Profession": record.occupation,
        "Sex": record.get_sex_display(),
        "Born": record.born,
        "Location": record.get_location_display(),
        "Training": record.get_training_display(),
        "Registered from": record.registered_from,
        "Registered to": record.registered_to,
        "Clinical hours": record.clinical_hours,
        "Email": record.email,
        "Address": record.address,
    }


@allow(Can.CHANGE_REGISTER)
def choose(request: HttpRequest, pk: int) -> HttpResponse:
    practitioner = get_object_or_404(register_for(request), pk=pk)
    context = search_results(request, register_for(request).filter(merged_into=None).exclude(pk=pk))
    return render(request, "practitioners/choose.html", {"this": practitioner, **context})


@allow(Can.CHANGE_REGISTER)
def merge(request: HttpRequest, pk: int, duplicate_pk: int) -> HttpResponse:
    kept, duplicate = (get_object_or_404(register_for(request), pk=n) for n in (pk, duplicate_pk))
    if duplicate.merged_into_id == kept.pk:  # a second submit
        return redirect(kept)
    theirs = _facts(duplicate)
    facts = [Compared(label, value, theirs[label]) for label, value in _facts(kept).items()]
    return reason_page(
        request,
        "practitioners/merge.html",
        {"kept": kept, "duplicate": duplicate, "facts": facts},
        lambda reason: services.merge(
            actor=actor_of(request), duplicate_id=duplicate_pk, kept_id=pk, reason=reason
        ),
        done=f"{duplicate.registration_number} was merged into this record.",
        then=kept,
    )


@allow(Can.CHANGE_REGISTER)
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    duplicate = get_object_or_404(register_for(request), pk=pk)
    if not duplicate.merged_into_id:
        return redirect(duplicate)
    return reason_page(
        request,
        "practitioners/unmerge.html",
        {"practitioner": duplicate},
        lambda reason: services.undo_merge(actor=actor_of(request), duplicate_id=pk, reason=reason),
        done="The merge was undone.",
        then=duplicate,
    )
