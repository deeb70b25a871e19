"""Pages that change whom a case names, and their part in it."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from complaints.forms import case as forms
from complaints.forms.fields import with_issues
from complaints.forms.intake import SearchForm
from complaints.models import Complaint
from complaints.services import records
from complaints.views.case import open_case
from complaints.views.pages import Wording, edit_case, take_step
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from practitioners.models import Practitioner


@allow(Can.WORK_COMPLAINTS)
def edit_respondent(request: HttpRequest, pk: int, respondent_id: int) -> HttpResponse:
    complaint = open_case(request, pk)
    respondents = complaint.respondents.all()
    row = get_object_or_404(respondents, pk=respondent_id)

    def form(*args: Any, instance: Complaint, **kwargs: Any) -> forms.RespondentForm:
        # It is the case that is locked, as by every other step.
        return forms.RespondentForm(*args, instance=respondents.get(pk=row.pk), **kwargs)

    def changes(values: dict[str, Any]) -> dict[str, Any]:
        return {"respondents": [{"practitioner": row.practitioner, **with_issues(values)}]}

    wording = Wording(
        "Issues and outcome", "The changes are saved.", f"For {row.described}.", "Save"
    )
    return edit_case(request, complaint, wording, form, changes)


@allow(Can.SUPERVISE_COMPLAINTS)
def exclude(
    request: HttpRequest, pk: int, respondent_id: int, restore: bool = False
) -> HttpResponse:
    complaint = open_case(request, pk)
    row = get_object_or_404(complaint.respondents.all(), pk=respondent_id)

    def values(form: forms.CaseForm) -> dict[str, Any]:
        return {
            "respondents": [{"practitioner": row.practitioner, "excluded": "", **form.cleaned_data}]
        }

    if restore:
        lead = f"It will count again towards the score of {row.described}."
        wording = Wording("Count the complaint again", "The complaint counts again.", lead)
    else:
        lead = f"It stays on record, and stops counting for {row.described}. This can be undone."
        wording = Wording("Exclude the complaint", "The complaint is excluded.", lead, traced=True)
    form_class = forms.ReasonForm if restore else forms.ExcludeForm
    return take_step(request, complaint, wording, form_class, records.change_complaint, values)


@allow(Can.WORK_COMPLAINTS)
def choose_practitioner(request: HttpRequest, pk: int, purpose: str) -> HttpResponse:
    form, register = SearchForm(request.GET), Practitioner.objects.visible_to(actor_of(request))
    context = {
        "complaint": open_case(request, pk),
        "purpose": purpose,
        "form": form,
        "page": page_of(register.search(form.query), request) if form.query else None,
    }
    return render(request, "complaints/choose.html", context)


@allow(Can.WORK_COMPLAINTS)
def name_practitioner(
    request: HttpRequest, pk: int, purpose: str, practitioner_id: int
) -> HttpResponse:
    complaint = open_case(request, pk)
    person = get_object_or_404(
        Practitioner.objects.visible_to(actor_of(request)), pk=practitioner_id
    )
    lead = f"It will count for {person} ({person.occupation}, {person.registration_number})."
    if purpose == "identify":
        wording = Wording("Identify the practitioner", "The practitioner is identified.", lead)
        service = partial(records.identify_respondent, practitioner=person)
        return take_step(request, complaint, wording, forms.CaseForm, service)

    def values(form: forms.CaseForm) -> dict[str, Any]:
        return {"practitioner": person, **with_issues(form.cleaned_data)}

    wording = Wording("Add a practitioner", "The practitioner is added.", lead)
    return take_step(
        request, complaint, wording, forms.AddRespondentForm, records.add_respondent, values
    )
