"""Previewing and issuing a case's letters. Each write holds the case's lock."""

import hashlib
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from audit.models import About, Verb
from audit.reads import record_read
from complaints.letters import delivery, drafting
from complaints.letters.drafting import Offer
from complaints.letters.models import Copy, Letter
from complaints.models import Complaint, Entry
from complaints.services.steps import Values, case_for, record_step
from core.errors import Refused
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
        letter = delivery.courier.email(actor=actor, letter_id=letter.pk)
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
