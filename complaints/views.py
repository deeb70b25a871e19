from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseFormSet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from complaints.filters import ComplaintFilter
from complaints.forms import ComplaintForm, RespondentForm, RespondentFormSet, SearchForm, typed
from complaints.models import Complaint
from complaints.services import records as services
from core.errors import Conflict
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from practitioners.models import Practitioner

MATCHES_SHOWN = 8


@allow(Can.VIEW_COMPLAINTS)
def find(request: HttpRequest) -> HttpResponse:
    complaints = Complaint.objects.visible_to(actor_of(request))
    found = ComplaintFilter(request.GET, complaints.prefetch_related("respondents__practitioner"))
    context = {"form": found.form, "page": page_of(found.qs, request)}
    return render(request, "complaints/find.html", context)


@allow(Can.VIEW_COMPLAINTS)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    complaints = Complaint.objects.visible_to(actor_of(request))
    complaint = get_object_or_404(complaints.prefetch_related("respondents__practitioner"), pk=pk)
    return render(request, "complaints/detail.html", {"complaint": complaint})


@allow(Can.WORK_COMPLAINTS)
def lodge(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        named = [{"practitioner": pk} for pk in request.GET.getlist("practitioner")[:1]]
        form = ComplaintForm(initial={"reference": services.new_reference()})
        return _lodge_page(request, form, RespondentFormSet(initial=named))
    form, respondents = ComplaintForm(request.POST), RespondentFormSet(request.POST)
    if "lodge" not in request.POST:
        edited = RespondentFormSet(initial=_edited(request, respondents))
        return _lodge_page(request, ComplaintForm(initial=typed(form)), edited)
    if all([form.is_valid(), respondents.is_valid()]):
        try:
            complaint = services.lodge_complaint(
                actor=actor_of(request),
                respondents=[each.respondent() for each in respondents],
                **form.cleaned_data,
            )
        except ValidationError as error:
            form.add_error(None, error.messages)
        except Conflict as error:
            form.add_error("reference", str(error))
        else:
            return _after_lodging(request, complaint)
    return _lodge_page(request, form, respondents)


@allow(Can.WORK_COMPLAINTS)
def matches(request: HttpRequest) -> HttpResponse:
    """The live search on the lodging page."""
    return render(request, "complaints/_matches.html", _search(request))


def _edited(request: HttpRequest, respondents: BaseFormSet[RespondentForm]) -> list[dict[str, Any]]:
    """The respondents after a press of "Add" or "Remove"."""
    rows = [typed(each) for each in respondents if each.prefix != request.POST.get("remove")]
    added = request.POST.get("add")
    if added is not None and added not in {row["practitioner"] or "" for row in rows}:
        rows.append({"practitioner": added})
    return rows


def _search(request: HttpRequest) -> dict[str, Any]:
    # Adding someone ends the search for them.
    form = SearchForm(None if "add" in request.POST else request.POST)
    query = form.cleaned_data["search"] if form.is_valid() else ""
    register = Practitioner.objects.visible_to(actor_of(request))
    found = list(register.search(query)[: MATCHES_SHOWN + 1]) if query else []
    return {
        "search_form": form,
        "query": query,
        "matches": found[:MATCHES_SHOWN],
        "more_matches": len(found) > MATCHES_SHOWN,
    }


def _lodge_page(
    request: HttpRequest, form: ComplaintForm, respondents: BaseFormSet[RespondentForm]
) -> HttpResponse:
    context = {"form": form, "respondents": respondents, **_search(request)}
    return render(request, "complaints/lodge.html", context)


def _after_lodging(request: HttpRequest, complaint: Complaint) -> HttpResponse:
    if Complaint.objects.visible_to(actor_of(request)).contains(complaint):
        messages.success(request, f"Complaint {complaint} is lodged.")
        return redirect(complaint)
    messages.success(
        request,
        f"Complaint {complaint} is lodged. It is restricted, so it is with the supervisors.",
    )
    return redirect("complaints")
