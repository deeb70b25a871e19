from typing import cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from complaints.models import Complaint
from core.forms import attempt
from core.paging import page_of
from core.permissions import Can, actor_of, allow, require
from correspondence import pdf
from interventions.challenges import disputes, statements
from interventions.challenges.forms import AnswerForm, ConfirmationForm, DisputeForm
from interventions.challenges.standing import checked, standing_of
from interventions.challenges.trace import trace
from interventions.models import Dispute, Statement
from practitioners.models import Practitioner


def _posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@allow(Can.CARRY_OUT)
def prepare_statement(request: HttpRequest, pk: int) -> HttpResponse:
    """A POST confirms that imported complaints were told, or issues the statement."""
    actor = cast("User", request.user)
    practitioner = get_object_or_404(Practitioner.objects.visible_to(actor), pk=pk)

    def confirm() -> str:
        references = form.cleaned_data["complaints"]
        statements.confirm_told(actor=actor, practitioner_id=pk, references=references)
        return "Your confirmation is recorded."

    def issue() -> str:
        _, new = statements.issue_statement(actor=actor, practitioner_id=pk)
        if new:
            return "The statement is issued. Download it, and send it to the practitioner."
        return "This statement was already issued today, so no second one was made."

    if confirming := "confirm" in request.POST:
        require(actor, Can.DECIDE_PRACTITIONER_FLAGS)
    form = (ConfirmationForm if confirming else forms.Form)(_posted(request))
    if done := attempt(form, confirm if confirming else issue):
        messages.success(request, done)
        return redirect("prepare-statement", pk)
    issued = Statement.objects.visible_to(actor).about(practitioner).in_full()
    context = {
        "practitioner": practitioner,
        "form": form,
        "now": standing_of(actor, practitioner),
        "statements": checked(actor, issued),
    }
    return render(request, "interventions/challenges/statement.html", context)


@allow(Can.VIEW_COMPLAINTS)
def download_statement(request: HttpRequest, pk: int) -> HttpResponse:
    actor = actor_of(request)
    statement = get_object_or_404(Statement.objects.visible_to(actor), pk=pk)
    return pdf.download(statements.read_copy(actor=actor, statement=statement), statement.file_name)


@allow(Can.CARRY_OUT)
def record_dispute(request: HttpRequest, pk: int) -> HttpResponse:
    actor = cast("User", request.user)
    practitioner = get_object_or_404(Practitioner.objects.visible_to(actor), pk=pk)
    form = DisputeForm(_posted(request))
    if recorded := attempt(
        form, lambda: disputes.record_dispute(actor=actor, practitioner_id=pk, **form.cleaned_data)
    ):
        dispute, _ = recorded
        messages.success(request, "The dispute is recorded, for a supervisor to answer.")
        return redirect(dispute if disputes.may_see(actor, dispute) else practitioner)
    context = {"practitioner": practitioner, "form": form}
    return render(request, "interventions/challenges/record_dispute.html", context)


@allow(Can.VIEW_COMPLAINTS)
def list_disputes(request: HttpRequest) -> HttpResponse:
    rows = Dispute.objects.visible_to(actor_of(request)).with_people().unanswered_first()
    context = {"page": page_of(rows.defer("text", "answer"), request)}
    return render(request, "interventions/challenges/disputes.html", context)


@allow(Can.VIEW_COMPLAINTS)
def show_dispute(request: HttpRequest, pk: int) -> HttpResponse:
    actor = cast("User", request.user)
    dispute = get_object_or_404(Dispute.objects.visible_to(actor).with_people(), pk=pk)
    form = AnswerForm(_posted(request))
    if form.is_bound:
        require(actor, Can.DECIDE_PRACTITIONER_FLAGS)
        if answered := attempt(
            form, lambda: disputes.answer_dispute(actor=actor, dispute_id=pk, **form.cleaned_data)
        ):
            messages.success(request, f"The dispute is {answered.standing.lower()}.")
            return redirect(answered)
        dispute.refresh_from_db()
    disputes.read_dispute(actor=actor, dispute=dispute)
    context = {"dispute": dispute, "practitioner": dispute.practitioner, "form": form}
    return render(request, "interventions/challenges/dispute.html", context)


@allow(Can.VIEW_COMPLAINTS)
def show_trace(request: HttpRequest, pk: int) -> HttpResponse:
    actor = actor_of(request)
    complaint = get_object_or_404(Complaint.objects.visible_to(actor), pk=pk)
    context = {"complaint": complaint, "dependants": trace(actor, complaint)}
    return render(request, "interventions/challenges/trace.html", context)
