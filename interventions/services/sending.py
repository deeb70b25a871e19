"""What can stop an intervention's letter, and what follows once it has gone."""

from datetime import timedelta
from typing import Any, cast

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from audit import services as audit
from audit.models import About, Verb
from complaints.models import Respondent
from core.permissions import Actor, Can, require
from correspondence.issued import Delivery
from correspondence.kinds import Kind
from correspondence.sending.courier import NEEDS_ATTENTION, Courier
from correspondence.sheet import one_line
from interventions import holds
from interventions.drafting import REPLY_DAYS, Draft
from interventions.models import Intervention, Missive
from interventions.services.reading import audit_view
from interventions.services.steps import enter, lock_subject, record_step, tell_staff
from interventions.vocabulary import State
from practitioners.models import Practitioner


def _draft_of(letter: Missive) -> Draft:
    intervention = letter.intervention
    return Draft(intervention, cast("Practitioner", intervention.practitioner), Kind(letter.kind))


class MissiveCourier(Courier[Missive]):
    task = "interventions.tasks.send_letter"

    def letters(self, actor: Actor) -> QuerySet[Missive]:
        return Missive.objects.visible_to(actor)

    def locked(self, actor: Actor, letter_id: int) -> Missive:
        require(actor, Can.CARRY_OUT)
        lock_subject(Intervention.objects.get(letters=letter_id))
        return get_object_or_404(self.letters(actor), pk=letter_id)

    def contact(self, letter: Missive) -> tuple[str, str, str]:
        person = _draft_of(letter).practitioner
        return str(person), person.address, person.email

    def objection(self, letter: Missive) -> str | None:
        intervention, draft = letter.intervention, _draft_of(letter)
        awaited = State.STUDYING if letter.kind == Kind.CME_REMINDER else State.SENDING
        if intervention.state != awaited:
            return f"The intervention has moved on: {intervention.stage.lower()}."
        if letter.recipient != one_line(str(draft.practitioner)):
            return letter.wrong_recipient
        if letter.basis != intervention.basis:
            return "The complaints behind it are no longer those that it was approved on."
        if letter.terms != draft.terms:
            return "The topic or the date has changed since it was approved."
        rows = Respondent.objects.about([intervention.subject_id]).select_related("complaint")
        behind = rows.filter(complaint__among=intervention.complaint_ids)
        return draft.obstacle or draft.leak(letter.subject, letter.body, letter.signer, behind)

    def hold(self, letter: Missive) -> str | None:
        return holds.certain(letter.intervention)

    def moved(self, actor: Actor, letter: Missive, detail: dict[str, Any]) -> None:
        intervention = letter.intervention
        if letter.under_way:
            key = intervention.subject_key
            audit.record(actor, Verb.DELIVERY_CHANGED, About.PRACTITIONER, key, detail)
            return
        withdrawn = letter.delivery == Delivery.WITHDRAWN
        if intervention.state == State.SENDING and withdrawn:
            enter(intervention, State.DRAFTING)
        elif intervention.state == State.SENDING and letter.sent_on:
            _take_effect(letter, intervention)
        verb = Verb.LETTER_SENT if letter.sent_on else Verb.DELIVERY_CHANGED
        title = f"{letter}: {letter.progress}"
        record_step(
            actor, intervention, "letter", title, text=letter.cause, verb=verb, detail=detail
        )
        if not (letter.sent_on or withdrawn):
            tell_staff(actor, intervention, NEEDS_ATTENTION)

    def read(self, actor: Actor, letter: Missive, verb: Verb | None = None) -> None:
        audit_view(actor, letter.intervention, verb, letter=letter.pk)

    def withdraw_outstanding(self, actor: Actor, intervention: Intervention, cause: str) -> None:
        """But for one that a worker has in hand, which checks for itself just before it sends."""
        letters = Missive.objects.filter(intervention=intervention).outstanding()
        for letter in letters.exclude(delivery=Delivery.SENDING):
            self.move(actor, letter, Delivery.WITHDRAWN, cause=cause)


courier = MissiveCourier()


def _take_effect(letter: Missive, intervention: Intervention) -> None:
    if letter.kind == Kind.WARNING:
        enter(intervention, State.COMPLETED, "sent")
    elif letter.kind == Kind.CME:
        enter(intervention, State.STUDYING)
    elif letter.sent_on:
        enter(intervention, State.AWAITING_REPLY, due=letter.sent_on + timedelta(days=REPLY_DAYS))
