"""Starts the intervention that a decision calls for, or adds the decision to the live one."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from audit.models import Verb
from core.errors import Conflict
from interventions import topics, tracing
from interventions.models import Decision, Intervention
from interventions.models.courses import InterventionQuerySet
from interventions.services.steps import lapse_approval, record_step
from interventions.vocabulary import CME, COURSES

TIME_FOR_CME = timedelta(days=90)


def on_duplicates(practitioner_id: int) -> InterventionQuerySet:
    return Intervention.objects.filter(practitioner__merged_into=practitioner_id)


def start_or_join(
    actor: User, tier: str, decisions: Sequence[Decision], reason: str
) -> Intervention:
    """The decisions are on one subject, who is locked, and the latest is last."""
    flag = decisions[-1].flag
    subject = {f"{flag.kind}_id": flag.subject_id}
    if flag.practitioner_id and on_duplicates(flag.subject_id).live().filter(tier=tier).exists():
        raise Conflict("One is still under way on a record merged into this one. Cancel it first.")
    live = Intervention.objects.live().filter(tier=tier, **subject).first()
    intervention = live or Intervention(
        tier=tier, state=next(iter(COURSES[tier])), started_by=actor, **subject
    )
    if flag.practitioner_id:
        seen = {pk for decision in decisions for pk in decision.complaint_ids}
        basis = tracing.among(tracing.bases([flag.subject_id])[flag.subject_id], seen)
        # What it already held stays as it was, so that a correction on its way is still found.
        intervention.basis = basis | intervention.basis
        intervention.score_tier = decisions[-1].score_tier
    if tier == CME and not live:
        intervention.topic = topics.propose(issues for _, issues in intervention.basis.values())
        intervention.due = timezone.localdate() + TIME_FOR_CME
    intervention.save()
    lapse_approval(intervention)
    intervention.decisions.add(*decisions)
    score = f"{decisions[-1].version} gave {decisions[-1].score_in_words}"
    record_step(
        actor,
        intervention,
        "joined" if live else "started",
        f"{'A new decision joined it' if live else 'Started'}: {score}",
        text=reason,
        verb=Verb.INTERVENTION_STARTED,
        detail={"decisions": [decision.pk for decision in decisions]},
    )
    return intervention
