"""Lodging a complaint, and changing what it says and whom it names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string

from accounts.models import User
from audit.models import Verb
from complaints.models import Complaint, Respondent
from complaints.models.casework import LODGED
from complaints.services import access, workflow
from complaints.services.steps import Values, case_for, record_step
from core.errors import Refused
from core.permissions import Actor, Can, require
from core.saving import save
from core.validators import require_reason
from practitioners.models import Practitioner


def new_reference() -> str:
    """Random, because gaps in a sequence would give away the restricted cases."""
    return f"C{timezone.localdate():%y}-{get_random_string(7, '23456789ABCDEFGHJKMNPQRSTVWXYZ')}"


@transaction.atomic
def lodge_complaint(
    *,
    actor: Actor,
    respondents: Sequence[Values],
    reference: str = "",
    concerns: Sequence[str] | None = None,
    named_staff: Sequence[User] = (),
    assignee: User | None = None,
    **values: Any,
) -> Complaint:
    """With no `concerns`, not even an empty list, the urgency screen is left for the case page."""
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
    record_step(actor, complaint, Verb.COMPLAINT_LODGED, LODGED, detail=changes)
    _set_exclusions(actor, complaint, respondents)
    access.set_access(actor, complaint, restricted=complaint.restricted, staff=named_staff)
    workflow.set_concerns(actor, complaint, concerns)
    if assignee:
        workflow.set_assignee(actor, complaint, assignee)
    return complaint


@transaction.atomic
def change_complaint(
    *,
    actor: Actor,
    complaint_id: int,
    respondents: Sequence[Values] = (),
    concerns: Sequence[str] | None = None,
    restricted: bool | None = None,
    named_staff: Sequence[User] | None = None,
    **values: Any,
) -> Complaint:
    """Respondents are added or changed, and never dropped: a wrong one is excluded."""
    complaint = case_for(actor, complaint_id)
    assignee = values.pop("assignee", complaint.assignee)
    reassigned = assignee != complaint.assignee
    if values.get("closed", complaint.closed) != complaint.closed:
        raise ValidationError({"closed": "Close or reopen a case by changing its status."})
    changes = save(complaint, values, key="reference")
    if "received" in changes:
        _check_received(complaint)
    if complaint.closed:
        _check_outcomes_stay(complaint, respondents)
    changes |= _save_respondents(actor, complaint, respondents)
    if changes:
        title = f"Changed: {', '.join(name.replace('_', ' ') for name in changes)}"
        record_step(actor, complaint, Verb.COMPLAINT_CHANGED, title, detail=changes)
    _set_exclusions(actor, complaint, respondents)
    # First, because it decides who is told of a concern, and who may be given the case.
    access.set_access(actor, complaint, restricted=restricted, staff=named_staff)
    workflow.set_concerns(actor, complaint, concerns)
    if reassigned:
        workflow.set_assignee(actor, complaint, assignee)
    return complaint


@transaction.atomic
def add_respondent(
    *, actor: Actor, complaint_id: int, practitioner: Practitioner, issues: Sequence[str]
) -> Complaint:
    """Never overwrites the issues of someone whom a colleague has just added."""
    _check_new(case_for(actor, complaint_id), practitioner)
    added = [{"practitioner": practitioner, "issues": issues}]
    return change_complaint(actor=actor, complaint_id=complaint_id, respondents=added)


@transaction.atomic
def identify_respondent(
    *, actor: Actor, complaint_id: int, practitioner: Practitioner
) -> Complaint:
    """Say who the complaint's unidentified practitioner is. From then on it counts for them."""
    complaint = case_for(actor, complaint_id)
    respondent = complaint.respondents.filter(practitioner=None).first()
    if respondent is None:
        raise Refused("Every practitioner in this complaint is identified.")
    _check_nameable(actor, [practitioner])
    _check_new(complaint, practitioner)
    respondent.practitioner = practitioner
    respondent.save()
    record_step(actor, complaint, Verb.COMPLAINT_CHANGED, f"Identified {respondent.described}")
    access.release_unseen([complaint])
    return complaint


def _save_respondents(actor: Actor, complaint: Complaint, given: Sequence[Values]) -> Values:
    practitioners = [values.get("practitioner") for values in given]
    if len(set(practitioners)) < len(practitioners):
        raise ValidationError({"respondents": "The same practitioner is named twice."})
    _check_nameable(actor, [each for each in practitioners if each])
    stored = {row.practitioner: row for row in complaint.respondents.select_related("practitioner")}
    changes = {}
    for practitioner, values in zip(practitioners, given, strict=True):
        row = stored.pop(practitioner, Respondent(complaint=complaint, practitioner=practitioner))
        added = row._state.adding
        if added and practitioner:
            _check_new(complaint, practitioner)
        with _blaming(row):
            plain = {
                name: value for name, value in values.items() if name not in {"excluded", "reason"}
            }
            if (changed := save(row, plain)) or added:
                changes[f"practitioner {row}"] = changed or "added"
    for row in stored.values():
        with _blaming(row):
            row.clean()  # a new date received must suit those who are not changing too
    return changes


def _check_new(complaint: Complaint, practitioner: Practitioner) -> None:
    """Under any of the records that were merged into theirs."""
    if Respondent.objects.filter(complaint=complaint).about([practitioner.scored_id]).exists():
        raise ValidationError({"respondents": f"The complaint already names {practitioner}."})


def _check_received(complaint: Complaint) -> None:
    for step in ["acknowledged", "assessed"]:
        if (day := getattr(complaint, step)) and day < complaint.received:
            raise ValidationError({"received": f"The complaint was {step} before that, on {day}."})


def _check_outcomes_stay(complaint: Complaint, given: Sequence[Values]) -> None:
    """A closed case gains no practitioner without an outcome. Imported ones may have had none."""
    stored = {row.practitioner: row.outcome for row in complaint.respondents.all()}
    for values in given:
        before = stored.get(values.get("practitioner"))
        if before != "" and not values.get("outcome", before):
            raise Refused("The case is closed, so each practitioner needs an outcome. Reopen it.")


def _check_nameable(actor: Actor, practitioners: Sequence[Practitioner]) -> None:
    register = Practitioner.objects.visible_to(actor)
    if register.filter(pk__in=[each.pk for each in practitioners]).count() < len(practitioners):
        raise ValidationError(
            {"respondents": "You have declared a conflict with this practitioner. Ask a colleague."}
        )


def _set_exclusions(actor: Actor, complaint: Complaint, given: Sequence[Values]) -> None:
    for values in given:
        if "excluded" not in values:
            continue
        row = complaint.respondents.get(practitioner=values.get("practitioner"))
        ground, reason = values["excluded"], values.get("reason", "")
        if ground != row.excluded:
            require(actor, Can.SUPERVISE_COMPLAINTS)
            require_reason(reason)
            with _blaming(row):
                changes = save(row, {"excluded": ground})
            verb = Verb.COMPLAINT_EXCLUDED if ground else Verb.COMPLAINT_RESTORED
            what = f"Excluded as {ground}" if ground else "Counted again"
            title = f"{what} for {row.described}"
            record_step(actor, complaint, verb, title, text=reason, detail=changes)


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
