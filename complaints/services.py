from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from complaints.models import Complaint, Respondent
from core.permissions import Actor, Can, require
from core.saving import save

Values = Mapping[str, Any]


def new_reference() -> str:
    """Random, because gaps in a sequence would give away the restricted cases."""
    return f"C{timezone.localdate():%y}-{get_random_string(7, '23456789ABCDEFGHJKMNPQRSTVWXYZ')}"


@transaction.atomic
def lodge_complaint(
    *,
    actor: Actor,
    respondents: Sequence[Values],
    named_staff: Sequence[User] = (),
    reference: str = "",
    **values: Any,
) -> Complaint:
    require(actor, Can.WORK_COMPLAINTS)
    if not respondents:
        raise ValidationError(
            {"respondents": "Name a practitioner, or add one who is not identified yet."}
        )
    complaint = Complaint()
    changes = save(
        complaint, {"reference": reference or new_reference(), **values}, key="reference"
    )
    changes |= _save_respondents(actor, complaint, respondents)
    changes |= _name_staff(actor, complaint, named_staff)
    audit.record(actor, Verb.COMPLAINT_LODGED, About.COMPLAINT, complaint.reference, changes)
    return complaint


@transaction.atomic
def change_complaint(
    *,
    actor: Actor,
    complaint_id: int,
    respondents: Sequence[Values] = (),
    named_staff: Sequence[User] | None = None,
    **values: Any,
) -> Complaint:
    """Respondents are added or changed, and never dropped: a wrong one is excluded."""
    require(actor, Can.WORK_COMPLAINTS)
    complaint = Complaint.objects.visible_to(actor).select_for_update().get(pk=complaint_id)
    if complaint.restricted and not values.get("restricted", True):
        require(actor, Can.SUPERVISE_COMPLAINTS)
        named_staff = named_staff or ()
    changes = save(complaint, values, key="reference")
    changes |= _save_respondents(actor, complaint, respondents)
    if named_staff is not None:
        changes |= _name_staff(actor, complaint, named_staff)
    if changes:
        audit.record(actor, Verb.COMPLAINT_CHANGED, About.COMPLAINT, complaint.reference, changes)
    return complaint


def _save_respondents(actor: Actor, complaint: Complaint, given: Sequence[Values]) -> Values:
    practitioners = [values.get("practitioner") for values in given]
    if len(set(practitioners)) < len(practitioners):
        raise ValidationError({"respondents": "The same practitioner is named twice."})
    stored = {row.practitioner: row for row in complaint.respondents.select_related("practitioner")}
    changes = {}
    for practitioner, values in zip(practitioners, given, strict=True):
        row = stored.pop(practitioner, Respondent(complaint=complaint, practitioner=practitioner))
        if values.get("excluded", row.excluded) != row.excluded:
            require(actor, Can.SUPERVISE_COMPLAINTS)
        added = row._state.adding
        with _blaming(row):
            if (changed := save(row, values)) or added:
                changes[f"practitioner {row}"] = changed or "added"
    for row in stored.values():
        with _blaming(row):
            row.clean()  # a new date received must suit those who are not changing too
    return changes


@contextmanager
def _blaming(respondent: Respondent) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems = [
            f"{respondent}, {field}: {message}"
            for field, messages in error.message_dict.items()
            for message in messages
        ]
        raise ValidationError({"respondents": problems}) from None


def _name_staff(actor: Actor, complaint: Complaint, staff: Sequence[User]) -> Values:
    before = set(complaint.named_staff.values_list("username", flat=True))
    after = {user.username for user in staff}
    if before == after:
        return {}
    require(actor, Can.SUPERVISE_COMPLAINTS)
    if staff and not complaint.restricted:
        raise ValidationError({"named_staff": "Only a restricted case has named staff."})
    if not all(user.can(Can.WORK_COMPLAINTS) for user in staff):
        raise ValidationError({"named_staff": "Only officers and supervisors can be named."})
    if staff and not any(user.can(Can.SUPERVISE_COMPLAINTS) for user in staff):
        raise ValidationError({"named_staff": "Name a supervisor, to decide this case's flags."})
    complaint.named_staff.set(staff)
    return {"named_staff": {"from": sorted(before), "to": sorted(after)}}
