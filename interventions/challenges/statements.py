"""The services that issue a practitioner's statement of their own score."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from audit.reads import record_read
from core.errors import Conflict, Refused
from core.permissions import Actor, Can, require
from core.validators import quoted
from interventions import telling
from interventions.challenges.locking import lock_person
from interventions.challenges.standing import MERGED, WITHHELD, standing_of
from interventions.documents.statement import render
from interventions.models import Statement
from practitioners.models import Practitioner


@transaction.atomic
def issue_statement(*, actor: User, practitioner_id: int) -> tuple[Statement, bool]:
    """Also says whether it is new. One that says the same, from the same day, is given instead."""
    require(actor, Can.CARRY_OUT)
    practitioner = _locked(actor, practitioner_id)
    now = standing_of(actor, practitioner)
    if now.obstacle or now.contents is None:
        raise Conflict(now.obstacle)
    todays = practitioner.statements.filter(issued_at__date=timezone.localdate())
    if same := next((each for each in todays if now.contents.are_in(bytes(each.copy))), None):
        return same, False
    copy = render(actor, now.contents)
    statement = practitioner.statements.create(
        version=now.contents.version, pattern=now.contents.pattern, issued_by=actor, copy=copy
    )
    statement.complaints.set(part.complaint for part in now.parts)
    detail = {
        "statement": statement.pk,
        str(statement.version): statement.score_in_words,
        "complaints": [part.complaint.reference for part in now.parts],
        "digest": audit.rows_digest([copy]),
    }
    number = practitioner.registration_number
    audit.record(actor, Verb.STATEMENT_ISSUED, About.PRACTITIONER, number, detail)
    return statement, True


@transaction.atomic
def confirm_told(*, actor: User, practitioner_id: int, references: Collection[str]) -> list[str]:
    """Only the complaints that are named, so that none imported meanwhile is vouched for unseen."""
    require(actor, Can.DECIDE_PRACTITIONER_FLAGS)
    now = standing_of(actor, _locked(actor, practitioner_id))
    if now.obstacle in {MERGED, WITHHELD}:
        raise Refused(now.obstacle)
    counted = {part.complaint.reference: part for part in now.parts}
    problems = [
        problem for name in references if (problem := _unconfirmable(name, counted.get(name)))
    ]
    if problems:
        raise ValidationError({"complaints": problems})
    return telling.confirm(actor, [counted[name] for name in dict.fromkeys(references)])


def _unconfirmable(reference: str, part: telling.Part | None) -> str | None:
    if part is None:
        return f"{quoted(reference)} is not a complaint that counts for this practitioner."
    if not (part.imported or part.told):
        return f"{reference} was not imported. Send its notice, or record when they were told."
    return None


def read_copy(*, actor: Actor, statement: Statement) -> bytes:
    number, detail = statement.practitioner.registration_number, {"statement": statement.pk}
    record_read(actor, Verb.FILE_DOWNLOADED, About.PRACTITIONER, number, detail)
    return bytes(statement.copy)


def _locked(actor: Actor, practitioner_id: int) -> Practitioner:
    visible = Practitioner.objects.visible_to(actor)
    lock_person(get_object_or_404(visible, pk=practitioner_id).pk)
    return get_object_or_404(visible, pk=practitioner_id)
