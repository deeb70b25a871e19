"""Pausing, extending and stopping a case's clocks."""

from datetime import date

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Agency
from audit.models import Verb
from complaints.clocks import clocks, next_deadline
from complaints.models import ClockChange, Complaint
from complaints.models.complaint import NO_DEADLINE
from complaints.services.steps import case_for, just_done, record_step, require_open
from core import bulk
from core.errors import Conflict, Refused
from core.permissions import Actor
from core.saving import save
from core.validators import require_reason


@transaction.atomic
def pause_clocks(*, actor: Actor, complaint_id: int, reason: str) -> Complaint:
    complaint = case_for(actor, complaint_id)
    require_open(complaint)
    require_reason(reason)
    if not Agency.objects.get().pauses_allowed:
        raise Refused("This agency does not pause clocks.")
    if running_pause(complaint):
        raise Conflict("The clocks are already paused.")
    complaint.clock_changes.create()
    record_step(actor, complaint, Verb.CLOCK_CHANGED, "Clocks paused", text=reason)
    return complaint


@transaction.atomic
def resume_clocks(*, actor: Actor, complaint_id: int) -> Complaint:
    complaint = case_for(actor, complaint_id)
    if not end_pause(complaint):
        raise Conflict("The clocks are not paused.")
    record_step(actor, complaint, Verb.CLOCK_CHANGED, "Clocks resumed")
    return complaint


@transaction.atomic
def extend_clock(
    *, actor: Actor, complaint_id: int, clock: str, working_days: int, reason: str
) -> Complaint:
    complaint, agency = case_for(actor, complaint_id), Agency.objects.get()
    require_reason(reason)
    unmet = {each.name.value: each for each in clocks(complaint, agency) if not each.stopped}
    if clock not in unmet:
        raise ValidationError({"clock": "That clock is not running."})
    title = f"Time to {clock} extended by {working_days} working day{'s' * (working_days > 1)}"
    if just_done(actor, complaint, title, reason):
        return complaint
    left = max(agency.longest_extension - unmet[clock].extended_by, 0)
    if not 0 < working_days <= left:
        problem = f"Give from 1 to {left}." if left else "This clock can be extended no further."
        raise ValidationError({"working_days": problem})
    complaint.clock_changes.create(clock=clock, working_days=working_days)
    record_step(actor, complaint, Verb.CLOCK_CHANGED, title, text=reason)
    return complaint


@transaction.atomic
def record_acknowledgement(
    *, actor: Actor, complaint_id: int, on: date, how: str = ""
) -> Complaint:
    """Stops the first clock. A later acknowledgement changes nothing."""
    complaint = case_for(actor, complaint_id)
    if not complaint.received <= on <= timezone.localdate():
        raise ValidationError({"on": "An acknowledgement comes after the complaint, and by today."})
    if not complaint.acknowledged:
        changes = save(complaint, {"acknowledged": on})
        record_step(actor, complaint, Verb.CLOCK_CHANGED, "Acknowledged", text=how, detail=changes)
    return complaint


def running_pause(complaint: Complaint) -> ClockChange | None:
    return next((c for c in complaint.clock_changes.all() if not c.clock and not c.end), None)


def end_pause(complaint: Complaint) -> bool:
    if pause := running_pause(complaint):
        pause.end = timezone.localdate()
        pause.save()
    return pause is not None


def refresh_deadlines(complaints: QuerySet[Complaint]) -> None:
    """Store the deadline that lists sort by. It follows from audited facts, so needs no event."""
    agency = Agency.objects.get()
    # A closed case has no deadline, so only one that has just closed needs a look.
    stale = (
        complaints.exclude(closed__isnull=False, due=NO_DEADLINE).defer("summary").order_by("pk")
    )
    rows = [
        (due.isoformat(), complaint.pk)
        for complaint in stale.prefetch_related("clock_changes").iterator(2_000)
        if (due := next_deadline(clocks(complaint, agency))) != complaint.due
    ]
    bulk.update(Complaint, ["due"], rows)
