"""The two shapes of a page that changes a case: a step that adds to it, and an edit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from complaints.forms import case as forms
from complaints.models import Complaint
from complaints.services import records
from complaints.views.case import back_to, open_case, shown_again
from core.editing import EditForm, edit_page
from core.forms import attempt
from core.permissions import Can, actor_of, allow

View = Callable[..., HttpResponse]


@dataclass(frozen=True)
class Wording:
    heading: str
    done: str
    lead: str = ""
    button: str = ""
    traced: bool = False  # show what rests on the case first


def take_step(
    request: HttpRequest,
    complaint: Complaint,
    wording: Wording,
    form_class: type[forms.CaseForm],
    service: Callable[..., object],
    values: Callable[[Any], dict[str, Any]] = lambda form: form.cleaned_data,
) -> HttpResponse:
    if request.method == "POST":
        form = form_class(request.POST, request.FILES, complaint=complaint)
    else:
        form = form_class(complaint=complaint, initial=request.GET.dict())
    call = partial(service, actor=actor_of(request), complaint_id=complaint.pk)
    if attempt(form, lambda: call(**values(form))):
        return back_to(request, complaint, wording.done)
    context = {"row": complaint, "form": form, "wording": wording}
    return shown_again(request, complaint, render(request, "complaints/step.html", context))


def step(
    wording: Wording,
    form_class: type[forms.CaseForm],
    service: Callable[..., object],
    permission: Can = Can.WORK_COMPLAINTS,
) -> View:
    @allow(permission)
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        return take_step(request, open_case(request, pk), wording, form_class, service)

    return view


def edit_case(
    request: HttpRequest,
    complaint: Complaint,
    wording: Wording,
    form_class: Callable[..., EditForm[Any]],
    changes: Callable[[dict[str, Any]], dict[str, Any]] = dict,
    template: str = "complaints/step.html",
    service: Callable[..., object] = records.change_complaint,
) -> HttpResponse:
    pk = complaint.pk

    def save(complaint: Complaint, values: dict[str, Any]) -> HttpResponse:
        service(actor=actor_of(request), complaint_id=pk, **changes(values))
        return back_to(request, complaint, wording.done)

    complaints = Complaint.objects.visible_to(actor_of(request))
    page = edit_page(request, complaints, pk, form_class, save, template, {"wording": wording})
    return shown_again(request, complaint, page)


def edit(
    wording: Wording,
    form_class: type[EditForm[Complaint]],
    permission: Can = Can.WORK_COMPLAINTS,
    template: str = "complaints/step.html",
) -> View:
    @allow(permission)
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        return edit_case(request, open_case(request, pk), wording, form_class, template=template)

    return view
