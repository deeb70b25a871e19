"""Moving a case along: its urgency, its assignee, its status and its links."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from audit.models import Verb
from complaints import vocabulary
from complaints.models import Complaint, Respondent
from complaints.services import timing
from complaints.services.access import release_unseen
from complaints.services.steps import case_for, just_done, may_work_on, record_step, staff_for
from complaints.statuses import PAST_ASSESSMENT, TRANSITIONS, Status
from core.errors import Conflict, Refused
from core.permissions import Actor, Can, require
from core.saving import save
from core.validators import quoted, require_reason
from correspondence.notices import notify


def set_concerns(actor: Actor, complaint: Complaint, concerns: Sequence[str] | None) -> None:
    """None leaves the screen's answers as they are."""
    was_urgent = complaint.urgent
    answers = complaint.concerns if concerns is None else concerns
    if complaint.concerns and not answers and not actor.can(Can.SUPERVISE_COMPLAINTS):
        raise PermissionDenied("Only a supervisor may find that an urgent case has no concern.")
    grave = Respondent.objects.filter(complaint=complaint).grave().exists()
    # Correcting the issue away does not take a case from the supervisors. Their own screen does.
    cleared = concerns is not None and actor.can(Can.SUPERVISE_COMPLAINTS)
    urgent = bool(answers) or grave or (was_urgent and not cleared)
    changes = save(complaint, {"concerns": answers, "urgent": urgent})
    if changes:
        reasons = complaint.concern_labels or [vocabulary.ISSUES[vocabulary.GRAVE_ISSUE]]
        calm = "No longer urgent" if was_urgent else "Screened: not urgent"
        title = f"Urgent: {'; '.join(reasons).lower()}" if complaint.urgent else calm
        record_step(actor, complaint, Verb.COMPLAINT_SCREENED, title, detail=changes)
    if complaint.urgent and not was_urgent:
        _alert_supervisors(actor, complaint)


def _alert_supervisors(actor: Actor, complaint: Complaint) -> None:
    supervisors = staff_for(complaint, Can.SUPERVISE_COMPLAINTS)
    notify(actor, supervisors, "An urgent case needs a supervisor.", complaint.get_absolute_url())


def set_assignee(actor: Actor, complaint: Complaint, assignee: User | None) -> None:
    """An officer may take an unassigned case, or give up their own. The rest takes a supervisor."""
    before = complaint.assignee
    if assignee == before:
        return
    if {user.username for user in (before, assignee) if user} != {actor.username}:
        require(actor, Can.SUPERVISE_COMPLAINTS)
    if assignee and not may_work_on(assignee, complaint):
        raise ValidationError({"assignee": f"{assignee} may not work on this case."})
    complaint.assignee = assignee
    complaint.save(update_fields=["assignee"])
    title = f"Assigned to {assignee}" if assignee else "Unassigned"
    record_step(actor, complaint, Verb.COMPLAINT_ASSIGNED, title)
    notify(actor, [assignee], "A case was assigned to you.", complaint.get_absolute_url())


@transaction.atomic
def take_case(*, actor: User, complaint_id: int, taken: bool = True) -> Complaint:
    """Take it or give it up. The button may be on an old page, so another's case is left alone."""
    complaint = case_for(actor, complaint_id)
    if complaint.assignee not in {None, actor}:
        raise Conflict(f"{complaint.assignee} has this case now.")
    set_assignee(actor, complaint, actor if taken else None)
    return complaint


@transaction.atomic
def reopen_case(*, actor: Actor, complaint_id: int, reason: str) -> Complaint:
    if not case_for(actor, complaint_id).closed:
        raise Conflict("The case is already open.")
    return move_case(actor=actor, complaint_id=complaint_id, status=Status.ASSESSING, reason=reason)


@transaction.atomic
def move_case(*, actor: Actor, complaint_id: int, status: str, reason: str = "") -> Complaint:
    complaint = case_for(actor, complaint_id)
    before, after = complaint.status, Status(status)
    move = TRANSITIONS[before].get(after)
    if after is before and just_done(actor, complaint, after.label, reason):
        return complaint
    if move is None:
        allowed = " or ".join(each.label.lower() for each in TRANSITIONS[before])
        raise Conflict(f"The case is {before.label.lower()}, and can go only to {allowed}.")
    if move.needs_reason:
        require_reason(reason)
    today = timezone.localdate()
    values: dict[str, Any] = {"closed": None, "stage": after.value}
    if after is Status.CLOSED:
        _check_closable(actor, complaint)
        timing.end_pause(complaint)
        values = {"closed": today}
    if after in PAST_ASSESSMENT or before is Status.CLOSED:
        values["assessed"] = complaint.assessed or complaint.closed or today
    if before is Status.CLOSED:
        values["reopened"] = today
    changes = save(complaint, values)
    title = "Reopened" if before is Status.CLOSED else after.label
    record_step(actor, complaint, Verb.STATUS_CHANGED, title, text=reason, detail=changes)
    if before is Status.CLOSED and complaint.urgent:
        _alert_supervisors(actor, complaint)
    if before is Status.CLOSED:
        release_unseen([complaint])  # its assignee may have left since
        notify(
            actor,
            [complaint.assignee],
            "A case of yours was reopened.",
            complaint.get_absolute_url(),
        )
    return complaint


def _check_closable(actor: Actor, complaint: Complaint) -> None:
    if complaint.urgent and not actor.can(Can.SUPERVISE_COMPLAINTS):
        raise Refused("The case is urgent, so a supervisor closes it.")
    if complaint.awaits_screen:
        raise Refused("Answer the urgency screen before you close the case.")
    if waiting := complaint.respondents.counted().filter(outcome=""):
        names = "; ".join(row.described for row in waiting)
        raise Refused(f"Record an outcome before you close the case, for {names}.")


@transaction.atomic
def link_cases(
    *, actor: Actor, complaint_id: int, reference: str, linked: bool = True
) -> Complaint:
    complaint = case_for(actor, complaint_id)
    others = Complaint.objects.visible_to(actor).exclude(pk=complaint_id)
    found = (others.filter(reference=each).first() for each in [reference, reference.upper()])
    if (other := next(filter(None, found), None)) is None:
        raise ValidationError({"reference": f"There is no other case {quoted(reference)}."})
    if complaint.linked.contains(other) != linked:
        (complaint.linked.add if linked else complaint.linked.remove)(other)
        for one, two in [(complaint, other), (other, complaint)]:
            title = f"{'Linked to' if linked else 'No longer linked to'} {two}"
            record_step(actor, one, Verb.LINK_CHANGED, title, other_case=two)
    return complaint
