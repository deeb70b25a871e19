"""A letter's way to its reader, and what follows for the case once it has gone."""

from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.formats import date_format

from accounts.models import Agency, User
from audit import services as audit
from audit.models import About, Verb
from complaints.letters import secrecy
from complaints.letters.drafting import Offer
from complaints.letters.models import Delivery, Letter
from complaints.models import Complaint
from complaints.services import timing
from complaints.services.steps import case_for, may_work_on, record_step
from core.errors import Refused
from core.permissions import SYSTEM, Actor
from core.saving import save
from correspondence import mail, pdf
from correspondence.kinds import Kind
from correspondence.models import LetterTemplate
from correspondence.notices import notify

# Far longer than the mail server's timeouts allow a live worker.
ABANDONED_AFTER = timedelta(minutes=10)


def locked(actor: Actor, letter_id: int) -> Letter:
    """The letter as it is once its case is locked."""
    case_for(actor, Complaint.objects.get(entries__letter=letter_id).pk)
    return Letter.objects.visible_to(actor).get(pk=letter_id)


def offer_of(letter: Letter) -> Offer:
    return Offer(letter.complaint, Kind(letter.kind), letter.respondent)


def check_sendable(offer: Offer, subject: str, body: str) -> None:
    """Asked again before each email, because a complainant may since have become confidential."""
    offer.require_possible()
    if row := offer.respondent:
        template = LetterTemplate.objects.get(kind=offer.kind)
        wording = f"{template.subject} {template.body} {Agency.objects.get()}"
        text = f"{subject}\n{body}"
        secrecy.check(offer.complaint, row, text, recipient=offer.contact[0], wording=wording)


def objection(letter: Letter) -> str | None:
    """Why an issued letter should no longer go."""
    try:
        check_sendable(offer_of(letter), letter.subject, letter.body)
    except Refused as error:
        return str(error)
    return None


def move(actor: Actor, letter: Letter, state: Delivery, **values: Any) -> None:
    values = {"delivery": state.value, "cause": "", "changed_at": timezone.now(), **values}
    detail = {"letter": letter.pk, **save(letter, values)}
    del detail["changed_at"]
    case = letter.complaint
    if letter.under_way:
        audit.record(actor, Verb.DELIVERY_CHANGED, About.COMPLAINT, case.reference, detail)
    elif letter.sent_on:
        how = f"emailed to {letter.email}" if state is Delivery.SENT else "posted"
        title = f"{letter.entry.title}: {how} on {date_format(letter.sent_on)}"
        record_step(actor, case, Verb.LETTER_SENT, title, detail=detail)
        _take_effect(actor, letter, max(letter.sent_on, case.received))
    else:
        title = f"{letter.entry.title}: {state.label.lower()}"
        record_step(actor, case, Verb.DELIVERY_CHANGED, title, text=letter.cause, detail=detail)
        staff = {case.assignee, User.objects.filter(username=letter.entry.author).first()}
        told = [user for user in staff if user and may_work_on(user, case)]
        notify(actor, told, "A letter's email needs your attention.", letter.get_absolute_url())


def _take_effect(actor: Actor, letter: Letter, on: date) -> None:
    case, row = letter.complaint, letter.respondent
    if letter.kind == Kind.ACKNOWLEDGEMENT:
        timing.record_acknowledgement(actor=actor, complaint_id=case.pk, on=on, how="By letter.")
    elif letter.kind == Kind.NOTICE and row and not row.notified:
        changes = {f"practitioner {row}": save(row, {"notified": on})}
        audit.record(actor, Verb.COMPLAINT_CHANGED, About.COMPLAINT, case.reference, changes)


def deliver(letter_id: int) -> None:
    """The claim is committed first, so that a crash can leave doubt but never a second email."""
    if (letter := _claim(letter_id)) is None:
        return
    file = (letter.file_name, bytes(letter.copy.content), pdf.CONTENT_TYPE)
    try:
        check_sendable(offer_of(letter), letter.subject, letter.body)
        mail.send(letter.email, letter.subject, letter.body, [file])
    except (mail.NotSent, Refused) as error:
        _settle(letter, Delivery.FAILED, cause=str(error))
    except mail.Uncertain as error:
        _settle(letter, Delivery.UNCERTAIN, cause=str(error))
    else:
        _settle(letter, Delivery.SENT, sent_on=timezone.localdate())


@transaction.atomic
def _claim(letter_id: int) -> Letter | None:
    letter = locked(SYSTEM, letter_id)
    if letter.delivery != Delivery.QUEUED:
        return None
    move(SYSTEM, letter, Delivery.SENDING)
    return letter


@transaction.atomic
def _settle(claimed: Letter, state: Delivery, **values: Any) -> None:
    letter = locked(SYSTEM, claimed.pk)
    # A worker that was given up for dead still has the last word if its email went.
    went = state is Delivery.SENT and not letter.sent_on
    if went or letter.changed_at == claimed.changed_at:
        move(SYSTEM, letter, state, **values)


def doubt_abandoned() -> None:
    long_ago = timezone.now() - ABANDONED_AFTER
    for letter in Letter.objects.filter(delivery=Delivery.SENDING, changed_at__lt=long_ago):
        _settle(letter, Delivery.UNCERTAIN, cause="Forewarn stopped while it was sending this.")
