"""Puts an intervention straight into a given state, for the tests of what describes it."""

from django.utils import timezone

from interventions.models import Correction, Flag, Missive, Step
from interventions.services.decisions import decide_flag
from interventions.vocabulary import State
from scoring.engine.tiers import rank


def decide(supervisor, doctor, tier="letter", reason="A pattern of complaints."):
    """Decides the open flag, and gives the intervention that this starts or joins."""
    flag = Flag.objects.open().get(practitioner=doctor)
    way = rank(tier) - rank(flag.tier)
    outcome = "raised" if way > 0 else "lowered" if way < 0 else "accepted"
    choice = {"revision": flag.revision, "outcome": outcome, "tier": tier, "reason": reason}
    return decide_flag(actor=supervisor, flag_id=flag.pk, **choice).interventions.get()


def step(intervention, author, action, text="", file_name=""):
    Step.objects.create(
        intervention=intervention,
        action=action,
        title=action.capitalize(),
        text=text,
        author=author.username,
        file_name=file_name,
    )


def letter(intervention, supervisor, *, sent, body="We write about the complaints."):
    return Missive.objects.create(
        intervention=intervention,
        kind="referral-notice" if intervention.tier == "referral" else "warning",
        approved_by=supervisor,
        basis=intervention.basis,
        subject="Complaints about your practice",
        body=body,
        copy=b"",
        **({"delivery": "posted", "sent_on": timezone.localdate()} if sent else {}),
    )


def approve(referral, supervisor, reason):
    referral.approved_by, referral.state = supervisor, State.APPROVED
    referral.save()
    step(referral, supervisor, "approve", reason)


def end(intervention, state=State.COMPLETED, result=""):
    intervention.state, intervention.result, intervention.ended_at = state, result, timezone.now()
    intervention.save()


def correct(intervention, what):
    Correction.objects.create(intervention=intervention, what=what)
