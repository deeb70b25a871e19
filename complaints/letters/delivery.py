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
from complaints.letters.models import Letter
from complaints.models import Complaint, Respondent
from complaints.services import timing
from complaints.services.steps import case_for, may_work_on, record_step
from core.errors import Refused
from core.permissions import SYSTEM, Actor
from core.saving import save
from correspondence import mail, pdf
from correspondence.issued import Delivery
from correspondence.kinds import Kind
from correspondence.models import LetterTemplate
from correspondence.notices import notify
from correspondence.sheet import one_line
from practitioners.models import Practitioner

# Far longer than the mail server's timeouts allow a live worker.
ABANDONED_AFTER = timedelta(minutes=10)


def locked(actor: Actor, letter_id: int) -> Letter:
    """The letter as it is once its case is locked."""
    case_for(actor, Complaint.objects.get(entries__letter=letter_id).pk)
    return Letter.objects.visible_to(actor).get(pk=letter_id)


def offer_of(letter: Letter) -> Offer:
    return Offer(letter.complaint, Kind(letter.kind), letter.respondent)


def leak(offer: Offer, subject: str, body: str, signer: str) -> str | None:
    if not (row := offer.respondent):
        return None
    template = LetterTemplate.objects.get(kind=offer.kind)
    wording = f"{template.subject} {template.body} {Agency.objects.get()}"
    text, recipient = f"{subject}\n{body}", offer.contact[0]
    return secrecy.leak(
        offer.complaint, row, text, recipient=recipient, signer=signer, wording=wording
    )


def objection(letter: Letter) -> str | None:
    """Why an issued letter should no longer go, now that the case has changed."""
    offer = offer_of(letter)
    if obstacle := offer.obstacle:
        return obstacle
    renamed = not letter.respondent and letter.recipient != one_line(offer.contact[0])
    if renamed or letter.misaddressed:
        return f"It is addressed to {letter.recipient}, who is no longer its recipient on record."
    if letter.outcomes != offer.outcomes:
        return "The outcome has been corrected since it was issued."
    return leak(offer, letter.subject, letter.body, letter.signer)


def standing_objection(letter: Letter) -> str | None:
    return objection(letter) if letter.awaits_sending else None


def check_sendable(letter: Letter) -> None:
    if problem := objection(letter):
        raise Refused(f"{problem} Withdraw this letter, and write a new one.")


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
        _take_effect(actor, letter, _effective(letter, letter.sent_on))
    else:
        title = f"{letter.entry.title}: {state.label.lower()}"
        record_step(actor, case, Verb.DELIVERY_CHANGED, title, text=letter.cause, detail=detail)
        if state is Delivery.WITHDRAWN:
            return
        staff = {case.assignee, User.objects.filter(username=letter.entry.author).first()}
        told = [user for user in staff if user and may_work_on(user, case)]
        notify(actor, told, "A letter's email needs your attention.", letter.get_absolute_url())


def _effective(letter: Letter, sent_on: date) -> date:
    return max(sent_on, letter.complaint.received)


def _take_effect(actor: Actor, letter: Letter, on: date) -> None:
    case, row = letter.complaint, letter.respondent
    if letter.kind == Kind.ACKNOWLEDGEMENT:
        timing.record_acknowledgement(actor=actor, complaint_id=case.pk, on=on, how="By letter.")
    elif letter.kind == Kind.NOTICE and row and not row.notified and not letter.misaddressed:
        changes = {f"practitioner {row}": save(row, {"notified": on})}
        audit.record(actor, Verb.COMPLAINT_CHANGED, About.COMPLAINT, case.reference, changes)


@transaction.atomic
def retract_notices(record: Practitioner) -> None:
    """A notice that went to the record it was merged into did not tell this person."""
    notices = Letter.objects.filter(kind=Kind.NOTICE, respondent__practitioner=record)
    elsewhere = notices.exclude(addressee=record).values("respondent")
    for row in Respondent.objects.filter(pk__in=elsewhere).order_by("complaint"):
        case = case_for(SYSTEM, row.complaint_id)
        row.refresh_from_db()
        days = {
            (_effective(letter, letter.sent_on), letter.misaddressed)
            for letter in notices.filter(respondent=row)
            if letter.sent_on
        }
        # Any other day is one on which they were told in another way.
        if (row.notified, True) not in days:
            continue
        told = min((day for day, wrong in days if not wrong), default=None)
        if changes := save(row, {"notified": told}):
            title = f"The notice for {row.described} went to someone else"
            text = "A merge was undone, so that notice no longer counts as telling them."
            detail = {f"practitioner {row}": changes}
            record_step(SYSTEM, case, Verb.COMPLAINT_CHANGED, title, text=text, detail=detail)


def deliver(letter_id: int) -> None:
    """The claim is committed first, so that a crash can leave doubt but never a second email."""
    if (letter := _claim(letter_id)) is None:
        return
    file = (letter.file_name, bytes(letter.copy.content), pdf.CONTENT_TYPE)
    try:
        check_sendable(letter)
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
