"""What can stop a case's letter, and what follows for the case once it has gone."""

from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Agency, User
from audit import services as audit
from audit.models import About, Verb
from audit.reads import record_read
from complaints.letters import secrecy
from complaints.letters.drafting import Offer
from complaints.letters.models import Letter
from complaints.models import Complaint, Respondent
from complaints.services import timing
from complaints.services.steps import case_for, may_work_on, record_step
from core.permissions import SYSTEM, Actor
from core.saving import save
from correspondence.issued import Delivery
from correspondence.kinds import Kind
from correspondence.models import LetterTemplate
from correspondence.notices import notify
from correspondence.sending.courier import NEEDS_ATTENTION, Courier
from correspondence.sheet import one_line
from practitioners.models import Practitioner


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


class CaseCourier(Courier[Letter]):
    task = "complaints.letters.tasks.send_letter"

    def letters(self, actor: Actor) -> QuerySet[Letter]:
        return Letter.objects.visible_to(actor)

    def locked(self, actor: Actor, letter_id: int) -> Letter:
        case_for(actor, Complaint.objects.get(entries__letter=letter_id).pk)
        return self.letters(actor).get(pk=letter_id)

    def contact(self, letter: Letter) -> tuple[str, str, str]:
        return offer_of(letter).contact

    def objection(self, letter: Letter) -> str | None:
        offer = offer_of(letter)
        if obstacle := offer.obstacle:
            return obstacle
        renamed = not letter.respondent and letter.recipient != one_line(offer.contact[0])
        if renamed or letter.misaddressed:
            return letter.wrong_recipient
        if letter.outcomes != offer.outcomes:
            return "The outcome has been corrected since it was issued."
        return leak(offer, letter.subject, letter.body, letter.signer)

    def moved(self, actor: Actor, letter: Letter, detail: dict[str, Any]) -> None:
        case, title = letter.complaint, f"{letter.entry.title}: {letter.progress}"
        if letter.under_way:
            audit.record(actor, Verb.DELIVERY_CHANGED, About.COMPLAINT, case.reference, detail)
        elif letter.sent_on:
            record_step(actor, case, Verb.LETTER_SENT, title, detail=detail)
            _take_effect(actor, letter, _effective(letter, letter.sent_on))
        else:
            record_step(actor, case, Verb.DELIVERY_CHANGED, title, text=letter.cause, detail=detail)
            if letter.delivery == Delivery.WITHDRAWN:
                return
            staff = {case.assignee, User.objects.filter(username=letter.entry.author).first()}
            told = [user for user in staff if user and may_work_on(user, case)]
            notify(actor, told, NEEDS_ATTENTION, letter.get_absolute_url())

    def read(self, actor: Actor, letter: Letter, verb: Verb | None = None) -> None:
        reference, detail = letter.complaint.reference, {"letter": letter.pk}
        record_read(actor, verb or Verb.COMPLAINT_VIEWED, About.COMPLAINT, reference, detail)


courier = CaseCourier()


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
