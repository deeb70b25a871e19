"""What a rescore means for the interventions on its subjects."""

from collections.abc import Collection

from django.utils import timezone

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from core.permissions import SYSTEM
from interventions import tracing
from interventions.models import Correction, Intervention
from interventions.planning import PATIENT_DIED, death_of, patient_died
from interventions.services.steps import enter, lapse_approval, record_step, tell_staff
from interventions.vocabulary import State
from scoring.calculation import Calculation
from scoring.engine.card import Kind
from scoring.models import Cause

# A score that falls for these reasons was not wrong when a finished intervention rested on it.
NO_CORRECTION = {Cause.TIME, Cause.VERSION, Cause.FULL_RESCORE, Cause.MERGE}
DIED = "died"


def follow_rescore(calculation: Calculation, cause: Cause) -> None:
    theirs = Intervention.objects.filter((f"{calculation.kind}__id__among", calculation.wanted))
    if calculation.kind is Kind.EPISODE:
        _cancel_for_the_dead(list(theirs.live()))
    elif standing := list(theirs.ever_of_effect()):
        for drift in list(tracing.drifts(standing, calculation)):
            _follow(drift, cause)


def _cancel_for_the_dead(follow_ups: list[Intervention]) -> None:
    died = patient_died([each.subject_id for each in follow_ups])
    for each in follow_ups:
        if each.subject_id in died:
            enter(each, State.CANCELLED, DIED)
            record_step(SYSTEM, each, "cancel", "Cancelled", text=PATIENT_DIED)
            tell_staff(SYSTEM, each, "A follow-up was cancelled. Do not make contact.")


def ended_by_death(stays: Collection[int]) -> list[Intervention]:
    """The follow-ups that were cancelled for a death that is still on record, latest first."""
    ended = Intervention.objects.filter(episode__id__among=stays, result=DIED)
    return list(ended.filter(death_of("episode__patient_id")).order_by("-pk"))


def resume_for_the_living(follow_ups: list[Intervention]) -> None:
    died = patient_died([each.subject_id for each in follow_ups])
    for each in follow_ups:
        if not (
            each.subject_id in died or Intervention.objects.live().filter(episode=each.episode)
        ):
            enter(each, State.ARRANGING)
            why = "The patient's death was recorded in error."
            record_step(SYSTEM, each, "resume", "Started again", text=why)
            tell_staff(SYSTEM, each, "A death was recorded in error. Arrange the follow-up again.")


def _follow(drift: tracing.Drift, cause: Cause) -> None:
    intervention = drift.intervention
    intervention.basis, intervention.score_tier = drift.basis, drift.score_tier
    intervention.save(update_fields=["basis", "score_tier"])
    fall = (
        [drift.fall] if drift.fall and (intervention.is_live or cause not in NO_CORRECTION) else []
    )
    if found := drift.corrections + fall:
        record(intervention, " ".join(found))


def record(intervention: Intervention, what: str) -> None:
    """Holds a live intervention, and lists an ended one for review."""
    Correction.objects.create(intervention=intervention, what=what)
    lapse_approval(intervention)
    title = "What it rested on has changed"
    record_step(SYSTEM, intervention, "correction", title, text=what, verb=Verb.CORRECTION_FOUND)
    tell_staff(SYSTEM, intervention, "What an intervention rested on has changed.")


def answer(actor: User, intervention: Intervention, text: str) -> None:
    waiting = intervention.corrections.filter(answered_at=None)
    if ids := list(waiting.values_list("pk", flat=True)):
        waiting.update(answer=text, answered_by=actor, answered_at=timezone.now())
        detail = {"intervention": intervention.pk, "corrections": ids}
        audit.record(
            actor, Verb.CORRECTION_ANSWERED, About.PRACTITIONER, intervention.subject_key, detail
        )
