"""The lodging page."""

import uuid
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.forms import BaseFormSet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from django_htmx.http import replace_url

from accounts.models import User
from complaints.drafts import Ticket
from complaints.duplicates import likely_duplicates
from complaints.forms.fields import with_issues
from complaints.forms.intake import (
    ComplaintForm,
    RespondentForm,
    RespondentFormSet,
    SearchForm,
    readable,
    typed,
)
from complaints.models import Complaint, Draft
from complaints.services.records import lodge_complaint
from complaints.views.case import back_to
from core.forms import attempt
from core.permissions import Can, actor_of, allow
from practitioners.models import Practitioner

MATCHES_SHOWN = 8

Respondents = BaseFormSet[RespondentForm]


def _keep_draft(request: HttpRequest) -> str | None:
    """Gives the draft's address, if the request has a good ticket."""
    ticket = Ticket.read(request.POST.get("ticket", ""))
    if ticket is None:
        return None
    with transaction.atomic():
        ticket.keep(request.POST)
        if ticket.is_spent(request.POST):
            ticket.discard()
    return ticket.url


lodging = allow(Can.WORK_COMPLAINTS, when_signed_out=_keep_draft)


@lodging
def lodge(request: HttpRequest) -> HttpResponse:
    user = cast("User", request.user)
    if request.method != "POST":
        return _open(request, user)
    ticket = Ticket.read(request.POST.get("ticket", ""))
    ticket = ticket if ticket and ticket.user == user else Ticket(user, uuid.uuid4())
    if "discard" in request.POST:
        ticket.discard()
        messages.success(request, "The draft is discarded.")
        return redirect("complaints")
    if "lodge" not in request.POST:
        response = _page_as_typed(request, ticket, request.POST)
        _keep_draft(request)
        return response
    form, respondents = ComplaintForm(request.POST), _respondents(request, data=request.POST)
    with transaction.atomic():
        ticket.keep(request.POST)  # its lock makes a second sending wait for the first
        complaint = Complaint.objects.filter(submission=ticket.submission(request.POST)).first()
        if complaint := complaint or _try_to_lodge(request, ticket, form, respondents):
            ticket.discard()
            return back_to(request, complaint, f"Complaint {complaint} is lodged.")
    return _page(request, ticket, form, respondents)


@login_not_required
@csrf_exempt  # the ticket does that job, and outlives the sign-in
@require_POST
def save_draft(request: HttpRequest) -> HttpResponse:
    if (url := _keep_draft(request)) is None:
        raise PermissionDenied("This page is too old to keep a draft.")
    return replace_url(render(request, "complaints/_saved.html"), url)


@lodging
def matches(request: HttpRequest) -> HttpResponse:
    return render(request, "complaints/_matches.html", _search(request))


@lodging
def duplicates(request: HttpRequest) -> HttpResponse:
    form, respondents = ComplaintForm(request.POST), _respondents(request, data=request.POST)
    context = {"duplicates": _duplicates(request, form, respondents)}
    return render(request, "complaints/_duplicates.html", context)


def _open(request: HttpRequest, user: User) -> HttpResponse:
    wanted = request.GET.get("draft")
    for draft in Draft.objects.filter(user=user) if wanted else ():
        if str(draft.pk) == wanted:
            return _page_as_typed(request, Ticket(user, draft.pk), QueryDict(draft.typed))
    named = [{"practitioner": pk} for pk in request.GET.getlist("practitioner")[:1]]
    respondents = _respondents(request, initial=named)
    return _page(request, Ticket(user, uuid.uuid4()), ComplaintForm(), respondents)


def _try_to_lodge(
    request: HttpRequest, ticket: Ticket, form: ComplaintForm, respondents: Respondents
) -> Complaint | None:
    if not all([form.is_valid(), respondents.is_valid()]):
        return None
    shown = request.POST.getlist("duplicates_shown")
    if any(str(each.pk) not in shown for each in _duplicates(request, form, respondents)):
        form.add_error(
            None, "This may be a duplicate. Check the cases below, and then lodge it again."
        )
        return None
    values = dict(form.cleaned_data)
    assignee = ticket.user if values.pop("assign_to_me") else None
    return attempt(
        form,
        lambda: lodge_complaint(
            actor=ticket.user,
            respondents=[with_issues(each.cleaned_data) for each in respondents],
            # An officer loses sight of a case by restricting it, and so cannot have it.
            assignee=assignee
            if ticket.user.can(Can.SUPERVISE_COMPLAINTS) or not values["restricted"]
            else None,
            submission=ticket.submission(request.POST),
            **values,
        ),
    )


def _respondents(request: HttpRequest, **options: Any) -> Respondents:
    return RespondentFormSet(form_kwargs={"actor": actor_of(request)}, **options)


def _page_as_typed(request: HttpRequest, ticket: Ticket, data: QueryDict) -> HttpResponse:
    """With any press of "Add" or "Remove" carried out, and nothing judged yet."""
    respondents = _respondents(request, data=data)
    rows = [typed(each) for each in respondents if each.prefix != data.get("remove")]
    added = data.get("add")
    if added is not None and added not in {row["practitioner"] or "" for row in rows}:
        rows.append({"practitioner": added})
    form, respondents = (
        ComplaintForm(initial=typed(ComplaintForm(data))),
        _respondents(request, initial=rows),
    )
    if added is not None:
        respondents[len(rows) - 1].fields["primary_issue"].widget.attrs["autofocus"] = True
    return _page(request, ticket, form, respondents)


def _page(
    request: HttpRequest, ticket: Ticket, form: ComplaintForm, respondents: Respondents
) -> HttpResponse:
    context = {"ticket": ticket, "form": form, "respondents": respondents, **_search(request)}
    if not (form.is_bound or "add" in request.POST):
        context["search_form"].fields["search"].widget.attrs["autofocus"] = True
    context["duplicates"] = _duplicates(request, form, respondents)
    return render(request, "complaints/lodge.html", context)


def _search(request: HttpRequest) -> dict[str, Any]:
    # Adding someone ends the search for them.
    form = SearchForm(None if "add" in request.POST else request.POST)
    register = Practitioner.objects.visible_to(actor_of(request))
    found = list(register.search(form.query)[: MATCHES_SHOWN + 1]) if form.query else []
    return {
        "search_form": form,
        "matches": found[:MATCHES_SHOWN],
        "more_matches": len(found) > MATCHES_SHOWN,
    }


def _duplicates(
    request: HttpRequest, form: ComplaintForm, respondents: Respondents
) -> list[Complaint]:
    return likely_duplicates(
        actor_of(request),
        practitioner_ids=[each.named.scored_id for each in respondents if each.named],
        received=readable(form, "received") or timezone.localdate(),
        patient_name=readable(form, "patient_name") or "",
        complainant_name=readable(form, "complainant_name") or "",
    )
