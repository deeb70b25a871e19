"""The services that record and answer a practitioner's dispute of their score."""

from datetime import date

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from audit.reads import record_read
from complaints.models import Complaint, Respondent
from complaints.services.steps import staff_for
from core.errors import Conflict
from core.permissions import SYSTEM, Actor, Can, require
from core.saving import save
from correspondence.notices import notify
from interventions.challenges.locking import lock_person
from interventions.models import Dispute, Intervention
from interventions.services import corrections
from interventions.services.steps import lapse_approval
from practitioners.models import Practitioner
from scoring.models import Counted

UPHELD = "A dispute was upheld."
UNSEEN = "A dispute cannot be answered until one supervisor may see every case behind the score."


@transaction.atomic
def record_dispute(
    *, actor: User, practitioner_id: int, received: date, text: str
) -> tuple[Dispute, bool]:
    """Also says whether it is new. It takes no sight of the score: a hold must never wait."""
    require(actor, Can.CARRY_OUT)
    record = get_object_or_404(Practitioner.objects.visible_to(actor), pk=practitioner_id)
    person, values = lock_person(record.pk), {"received": received, "text": text.strip()}
    if same := Dispute.objects.holding(person).filter(recorded_by=actor, **values).first():
        return same, False
    dispute = Dispute(practitioner=record, recorded_by=actor)
    detail = save(dispute, values)
    _audit(actor, Verb.DISPUTE_RECORDED, dispute, detail)
    _alert_supervisors(actor, dispute)
    return dispute, True


@transaction.atomic
def answer_dispute(*, actor: User, dispute_id: int, upheld: bool, answer: str) -> Dispute:
    require(actor, Can.DECIDE_PRACTITIONER_FLAGS)
    visible = Dispute.objects.visible_to(actor)
    person = lock_person(get_object_or_404(visible, pk=dispute_id).practitioner_id)
    dispute = get_object_or_404(visible, pk=dispute_id)
    if dispute.answered_at:
        raise Conflict(f"This dispute has already been answered, by {dispute.answered_by}.")
    if not (answer := answer.strip()):
        raise ValidationError({"answer": "Give the reasons for the answer."})
    dispute.upheld, dispute.answer = upheld, answer
    dispute.answered_by, dispute.answered_at = actor, timezone.now()
    dispute.clean_fields()
    dispute.save(update_fields=["upheld", "answer", "answered_by", "answered_at"])
    _audit(actor, Verb.DISPUTE_ANSWERED, dispute, {"upheld": upheld, "answer": answer})
    _follow_answer(person, upheld=upheld)
    if may_see(dispute.recorded_by, dispute):
        text = "A dispute that you recorded has been answered."
        notify(actor, [dispute.recorded_by], text, dispute.get_absolute_url())
    return dispute


def may_see(actor: Actor, dispute: Dispute) -> bool:
    return Dispute.objects.visible_to(actor).filter(pk=dispute.pk).exists()


def read_dispute(*, actor: Actor, dispute: Dispute) -> None:
    number, detail = dispute.practitioner.registration_number, {"dispute": dispute.pk}
    record_read(actor, Verb.DISPUTE_VIEWED, About.PRACTITIONER, number, detail)


def _follow_answer(person: Practitioner, *, upheld: bool) -> None:
    """The answer lifts the dispute's hold, so an upheld one gives each a hold of its own."""
    theirs = Intervention.objects.filter(
        practitioner__in=Practitioner.objects.records_of([person.pk])
    )
    for intervention in theirs.ever_of_effect().order_by("pk"):
        lapse_approval(intervention)
        if upheld:
            corrections.record(intervention, UPHELD)


def _alert_supervisors(actor: Actor, dispute: Dispute) -> None:
    staff = User.objects.filter(is_active=True)
    deciders = (user for user in staff if user.can(Can.DECIDE_PRACTITIONER_FLAGS))
    if supervisors := [user for user in deciders if may_see(user, dispute)]:
        notify(actor, supervisors, "A dispute needs an answer.", dispute.get_absolute_url())
        return
    # Restricted cases with no supervisor in common would leave it holding, and seen by nobody.
    now = Respondent.objects.counted().about([dispute.practitioner.scored_id]).values("complaint")
    ever = Counted.objects.filter(practitioner=dispute.practitioner_id).values("complaint")
    for case in Complaint.objects.filter(Q(pk__in=now) | Q(pk__in=ever), restricted=True):
        notify(SYSTEM, staff_for(case, Can.SUPERVISE_COMPLAINTS), UNSEEN, case.get_absolute_url())


def _audit(actor: Actor, verb: Verb, dispute: Dispute, detail: audit.Values) -> None:
    number = dispute.practitioner.registration_number
    audit.record(actor, verb, About.PRACTITIONER, number, {"dispute": dispute.pk, **detail})
