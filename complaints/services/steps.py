"""What every step on a case shares: its lock, its line in the timeline, and its audit event."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils import timezone

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from complaints.models import Complaint, Entry
from complaints.models.complaint import MAX_TEXT_LENGTH
from core.errors import Refused
from core.permissions import Actor, Can, require
from core.saving import save

Values = Mapping[str, Any]

A_SECOND_CLICK = timedelta(seconds=30)


def case_for(actor: Actor, complaint_id: int, permission: Can = Can.WORK_COMPLAINTS) -> Complaint:
    """The case, locked until the transaction ends, for someone who may see it and do this."""
    require(actor, permission)
    complaint = Complaint.objects.select_for_update(no_key=True).filter(pk=complaint_id).first()
    # Asked once the lock is held, because whoever had it may have restricted the case.
    if complaint is None or not Complaint.objects.visible_to(actor).contains(complaint):
        raise Http404("No Complaint matches the given query.")
    return complaint


def require_open(complaint: Complaint) -> None:
    if complaint.closed:
        raise Refused("The case is closed. Reopen it first.")


def record_step(
    actor: Actor,
    complaint: Complaint,
    verb: Verb,
    title: str,
    *,
    text: str = "",
    detail: Values | None = None,
    kind: Entry.Kind = Entry.Kind.STEP,
    other_case: Complaint | None = None,
) -> Entry:
    if kind is Entry.Kind.STEP and len(text) > MAX_TEXT_LENGTH:
        raise ValidationError({"reason": f"Use at most {MAX_TEXT_LENGTH:,} characters."})
    entry = Entry(complaint=complaint, kind=kind, author=actor.username, other_case=other_case)
    written = save(entry, {"title": title[:500], "text": text})
    written = {"what": written.pop("title"), **written, **(detail or {})}
    audit.record(actor, verb, About.COMPLAINT, complaint.reference, written)
    return entry


def just_done(
    actor: Actor, complaint: Complaint, title: str, text: str, **same: Any
) -> Entry | None:
    """The case's last entry, if this step would only repeat it, as after a second click."""
    entries = Entry.objects.filter(complaint=complaint, at__gt=timezone.now() - A_SECOND_CLICK)
    last = entries.order_by("-id").values("pk")[:1]
    return entries.filter(
        pk__in=last, author=actor.username, title=title, text=text, **same
    ).first()


def may_work_on(user: User, complaint: Complaint) -> bool:
    return user.can(Can.WORK_COMPLAINTS) and Complaint.objects.visible_to(user).contains(complaint)


def staff_for(complaint: Complaint, permission: Can = Can.WORK_COMPLAINTS) -> list[User]:
    staff = User.objects.order_by("username")
    return [user for user in staff if user.can(permission) and may_work_on(user, complaint)]
