"""The one place where these tests make decisions, interventions, their steps and their letters."""

from django.utils import timezone

from interventions import telling
from interventions.models import Correction, Decision, Flag, Intervention, Missive, Step
from interventions.models.flags import EVIDENCE_FIELDS
from interventions.vocabulary import FIRST_STATE, State


def decide(supervisor, doctor, tier="letter", reason="A pattern of complaints."):
    """Decides the open flag, and gives the intervention that this starts or joins."""
    flag = Flag.objects.open().get(practitioner=doctor)
    decision = Decision.objects.create(
        flag=flag,
        outcome="accepted" if tier == flag.tier else "raised",
        queue=flag.tier,
        tier=tier,
        reason=reason,
        decided_by=supervisor,
        **{name: getattr(flag, name) for name in EVIDENCE_FIELDS},
    )
    Flag.objects.filter(pk=flag.pk).update(status="accepted")
    intervention, new = Intervention.objects.live().get_or_create(
        practitioner=doctor,
        tier=tier,
        defaults={
            "state": FIRST_STATE[tier],
            "started_by": supervisor,
            "regulator": "Medical Board" if tier == "referral" else "",
        },
    )
    intervention.decisions.add(decision)
    intervention.basis = {str(part.complaint.pk): "" for part in telling.parts(doctor)}
    intervention.save()
    step(intervention, supervisor, "started" if new else "joined", reason)
    return intervention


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
