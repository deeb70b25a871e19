"""Previewing, issuing and sending a case's letters. Each write holds the case's lock."""

import hashlib
from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from audit.models import About, Verb
from audit.reads import record_read
from complaints.letters import delivery, drafting, tasks
from complaints.letters.drafting import Offer
from complaints.letters.models import Copy, Letter
from complaints.models import Complaint, Entry
from complaints.services.steps import Values, case_for, record_step
from core.errors import Conflict, Refused
from core.permissions import Actor, Can, require
from core.saving import save
from correspondence import pdf
from correspondence.issued import Delivery
from correspondence.kinds import Kind
from correspondence.sheet import Sheet

REPEAT_WITHIN = timedelta(days=1)


def offer_for(complaint: Complaint, kind: str, respondent_id: int | None) -> Offer:
    respondent = complaint.respondents.filter(pk=respondent_id).first() if respondent_id else None
    return Offer(complaint, Kind(kind), respondent)


def draft_letter(*, actor: Actor, offer: Offer) -> Sheet:
    """The template filled in, unchecked. It may repeat the narrative, so it counts as a view."""
    require(actor, Can.WORK_COMPLAINTS)
    record_read(actor, Verb.COMPLAINT_VIEWED, About.COMPLAINT, offer.complaint.reference)
    return drafting.draft(actor, offer)


def preview_letter(*, actor: Actor, offer: Offer, subject: str = "", body: str = "") -> Sheet:
    """Refuses whatever issuing it would."""
    require(actor, Can.WORK_COMPLAINTS)
    sheet = drafting.draft(actor, offer, subject, body)
    if leak := delivery.leak(offer, sheet.subject, sheet.body, drafting.signature(actor)):
        raise Refused(f"{leak} Take it out.")
    pdf.check(sheet)
    return sheet


@transaction.atomic
def issue_letter(
    *, actor: Actor, offer: Offer, subject: str = "", body: str = "", by_email: bool = False
) -> tuple[Letter, bool]:
    """Gives the letter, and whether it is new. The same one again within a day is not."""
    complaint = case_for(actor, offer.complaint.pk)
    # As it stands now that the case is locked.
    offer = offer_for(complaint, offer.kind, offer.respondent.pk if offer.respondent else None)
    sheet = preview_letter(actor=actor, offer=offer, subject=subject, body=body)
    content = {
        "kind": offer.kind.value,
        "respondent": offer.respondent,
        "addressee": offer.addressee,
        "outcomes": offer.outcomes,
        **{name: getattr(sheet, name) for name in ["recipient", "address", "subject", "body"]},
    }
    since = timezone.now() - REPEAT_WITHIN
    recent = Letter.objects.filter(entry__complaint=complaint, entry__at__gt=since)
    repeated = recent.filter(**content).exclude(delivery=Delivery.WITHDRAWN).last()
    letter = repeated or _keep(actor, offer, sheet, content)
    if by_email and letter.delivery == Delivery.UNSENT:
        letter = email_letter(actor=actor, letter_id=letter.pk)
    return letter, repeated is None


def _keep(actor: Actor, offer: Offer, sheet: Sheet, content: Values) -> Letter:
    copy, row = pdf.render(sheet), offer.respondent
    title = f"{offer.kind.label}, {row.described}" if row else offer.kind.label
    detail = {"subject": sheet.subject, "sha256": hashlib.sha256(copy).hexdigest()}
    entry = record_step(
        actor, offer.complaint, Verb.LETTER_ISSUED, title, detail=detail, kind=Entry.Kind.LETTER
    )
    save(letter := Letter(entry=entry, signer=drafting.signature(actor)), content)
    Copy.objects.create(letter=letter, content=copy)
    return letter


@transaction.atomic
def email_letter(*, actor: Actor, letter_id: int, even_if_twice: bool = False) -> Letter:
    """To the address that the recipient has now, so that a wrong one can be put right."""
    letter = _unsent(actor, letter_id)
    offer = delivery.offer_of(letter)
    if offer.email_obstacle:
        raise Refused(f"{offer.email_obstacle} Post the PDF instead.")
    if letter.delivery == Delivery.UNCERTAIN and not even_if_twice:
        raise Conflict("It may have been emailed already. Confirm that it may arrive twice.")
    delivery.check_sendable(letter)
    delivery.move(actor, letter, Delivery.QUEUED, email=offer.email)
    transaction.on_commit(lambda: tasks.ring(letter_id))
    return letter


@transaction.atomic
def record_posting(*, actor: Actor, letter_id: int, on: date) -> Letter:
    letter = _unsent(actor, letter_id)
    if not timezone.localdate(letter.entry.at) <= on <= timezone.localdate():
        raise ValidationError({"on": "A letter is posted once it is issued, and by today."})
    delivery.check_sendable(letter)
    delivery.move(actor, letter, Delivery.POSTED, sent_on=on)
    return letter


@transaction.atomic
def withdraw_letter(*, actor: Actor, letter_id: int, reason: str) -> Letter:
    """It stays on record, and can no longer be sent."""
    letter = _unsent(actor, letter_id)
    if not reason.strip():
        raise ValidationError({"reason": "Say why it is withdrawn."})
    delivery.move(actor, letter, Delivery.WITHDRAWN, cause=reason.strip())
    return letter


def _unsent(actor: Actor, letter_id: int) -> Letter:
    letter = delivery.locked(actor, letter_id)
    if not letter.awaits_sending:
        raise Conflict(f"The letter is already {letter.get_delivery_display().lower()}.")
    return letter


def read_letter(*, actor: Actor, letter: Letter, verb: Verb = Verb.COMPLAINT_VIEWED) -> None:
    record_read(actor, verb, About.COMPLAINT, letter.complaint.reference, {"letter": letter.pk})


def read_copy(*, actor: Actor, letter: Letter) -> bytes:
    read_letter(actor=actor, letter=letter, verb=Verb.FILE_DOWNLOADED)
    return bytes(letter.copy.content)
