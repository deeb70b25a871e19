"""A page for each thing that can be done to a case. Most are a form and one call of a service."""

from functools import partial
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse

from complaints.forms import case as forms
from complaints.models import Complaint
from complaints.services import records, timeline, timing, workflow
from complaints.statuses import Status
from complaints.views.case import open_case
from complaints.views.pages import View, Wording, edit, edit_case, step
from core.permissions import Can, allow


@transaction.atomic
def _close(*, respondents: list[dict[str, Any]], reason: str, **case: Any) -> Complaint:
    records.change_complaint(**case, respondents=respondents)
    return workflow.move_case(**case, status=Status.CLOSED, reason=reason)


STEPS: dict[str, View] = {
    "edit": edit(
        Wording("Edit the complaint", "The changes are saved.", button="Save"),
        forms.DetailsForm,
        template="complaints/edit.html",
    ),
    "screen": edit(
        Wording(
            "Urgency screen",
            "The screen is recorded.",
            "A concern sends the case to the supervisors at once.",
            "Record",
        ),
        forms.ScreenForm,
    ),
    "assign": edit(
        Wording("Assign the case", "The assignment is saved."),
        forms.AssignForm,
        Can.SUPERVISE_COMPLAINTS,
    ),
    "access": edit(
        Wording("Who may see the case", "Access is saved.", button="Save"),
        forms.AccessForm,
        Can.SUPERVISE_COMPLAINTS,
    ),
    "restrict": step(
        Wording(
            "Restrict the case",
            "The case is with the supervisors.",
            "Only supervisors and auditors will be able to find it.",
        ),
        forms.CaseForm,
        partial(records.change_complaint, restricted=True),
    ),
    "take": step(
        Wording("Take the case", "The case is yours."), forms.CaseForm, workflow.take_case
    ),
    "release": step(
        Wording("Give up the case", "The case is unassigned."),
        forms.CaseForm,
        partial(workflow.take_case, taken=False),
    ),
    "move": step(
        Wording("Change the status", "The status is changed."), forms.MoveForm, workflow.move_case
    ),
    "reopen": step(
        Wording("Reopen the case", "The case is open again."),
        forms.ReasonForm,
        workflow.reopen_case,
    ),
    "note": step(
        Wording("Add a note", "It is in the timeline."), forms.NoteForm, timeline.add_note
    ),
    "reply": step(
        Wording("Record a reply", "The reply is recorded."), forms.ReplyForm, timeline.record_reply
    ),
    "acknowledge": step(
        Wording(
            "Record an acknowledgement",
            "The acknowledgement is recorded.",
            "For one given without a letter from Forewarn.",
        ),
        forms.AcknowledgeForm,
        timing.record_acknowledgement,
    ),
    "pause": step(
        Wording(
            "Pause the clocks",
            "The clocks are paused.",
            "A clock that has already run out stays overdue.",
        ),
        forms.ReasonForm,
        timing.pause_clocks,
    ),
    "resume": step(
        Wording("Resume the clocks", "The clocks are running."),
        forms.CaseForm,
        timing.resume_clocks,
    ),
    "extend": step(
        Wording("Extend a clock", "The clock is extended."), forms.ExtendForm, timing.extend_clock
    ),
    "link": step(
        Wording("Link a case", "The cases are linked."), forms.LinkForm, workflow.link_cases
    ),
    "unlink": step(
        Wording("Remove a link", "The link is removed."),
        forms.LinkForm,
        partial(workflow.link_cases, linked=False),
    ),
}


@allow(Can.WORK_COMPLAINTS)
def close(request: HttpRequest, pk: int) -> HttpResponse:
    lead = "A complaint counts towards the score whatever its outcome."
    wording = Wording("Close the case", "The case is closed.", lead)
    return edit_case(request, open_case(request, pk), wording, forms.CloseForm, service=_close)
