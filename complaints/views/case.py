"""The case page, and its files."""

from http import HTTPStatus

from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from accounts.models import Agency
from complaints.clocks import clocks
from complaints.downloads import download
from complaints.forms.case import NoteForm, ScreenForm
from complaints.models import Complaint, Entry
from complaints.models.respondent import with_practitioners
from complaints.reads import audit_view
from complaints.services.timing import running_pause
from complaints.statuses import TRANSITIONS
from core.permissions import Can, actor_of, allow


def open_case(request: HttpRequest, pk: int) -> Complaint:
    """Any page that shows a part of a case is a view of it."""
    actor = actor_of(request)
    complaints = Complaint.objects.visible_to(actor).select_related("assignee")
    complaint = get_object_or_404(complaints.prefetch_related(with_practitioners()), pk=pk)
    if request.method != "POST":
        audit_view(actor, complaint)
    return complaint


def shown_again(request: HttpRequest, complaint: Complaint, page: HttpResponse) -> HttpResponse:
    """A form that comes back unsaved shows the case as well."""
    if request.method == "POST" and page.status_code == HTTPStatus.OK:
        audit_view(actor_of(request), complaint)
    return page


def back_to(request: HttpRequest, complaint: Complaint, done: str) -> HttpResponse:
    if Complaint.objects.visible_to(actor_of(request)).contains(complaint):
        messages.success(request, done)
        return redirect(complaint)
    messages.success(request, f"{done} It is restricted, so you can no longer see it.")
    return redirect("complaints")


@allow(Can.VIEW_COMPLAINTS)
@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    actor, complaint, agency = actor_of(request), open_case(request, pk), Agency.objects.get()
    prefetch_related_objects([complaint], "clock_changes")
    entries = Entry.objects.visible_to(actor).filter(complaint=complaint)
    context = {
        "complaint": complaint,
        "agency": agency,
        "entries": list(entries.select_related("attachment")),
        "linked": Complaint.objects.visible_to(actor).filter(linked=complaint),
        "moves": TRANSITIONS[complaint.status],
        "clocks": clocks(complaint, agency),
        "paused": running_pause(complaint),
        "note_form": NoteForm(complaint=complaint),
        # Nobody who could answer the screen is shown a score before they have.
        "screen_form": ScreenForm(instance=complaint)
        if complaint.awaits_screen and actor.can(Can.WORK_COMPLAINTS)
        else None,
    }
    return render(request, "complaints/detail.html", context)


@allow(Can.VIEW_COMPLAINTS)
@require_safe
def attachment(request: HttpRequest, pk: int) -> FileResponse:
    return download(actor_of(request), pk)
