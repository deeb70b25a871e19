"""What keeps an intervention from going further."""

from django.db.models import Exists, OuterRef, QuerySet

from interventions import tracing
from interventions.models import Correction, Dispute, Intervention
from interventions.planning import MERGED
from scoring.calculation import calculate

DISPUTED = "It is held until the practitioner's dispute is answered."
CORRECTED = "It is held until a supervisor reviews a change to what it rested on."
NO_GROUNDS = "No complaint behind it counts any more, so it can only be cancelled."
CHANGING = "The record has just changed, and is being rescored. Look again in a moment."


def known(intervention: Intervention) -> str | None:
    """From what is stored, for a page to show."""
    if (practitioner := intervention.practitioner) is None:
        return None
    if not intervention.basis:
        return NO_GROUNDS
    if practitioner.merged_into_id:
        return MERGED
    if intervention.corrections.filter(answered_at=None).exists():
        return CORRECTED
    return DISPUTED if Dispute.objects.holding(practitioner).exists() else None


def certain(intervention: Intervention) -> str | None:
    """From the records themselves, so that nothing slips out ahead of the worker."""
    if (hold := known(intervention)) or intervention.practitioner is None:
        return hold
    calculation = calculate(intervention.kind, [intervention.subject_id])
    drifts = tracing.drifts([intervention], calculation)
    return CHANGING if any(drift.corrections or drift.fall for drift in drifts) else None


def marked(interventions: QuerySet[Intervention]) -> QuerySet[Intervention]:
    """For a list, with `corrected` and `disputed`."""
    corrections = Correction.objects.filter(intervention=OuterRef("pk"), answered_at=None)
    disputes = Dispute.objects.holding(OuterRef("practitioner"))
    return interventions.annotate(corrected=Exists(corrections), disputed=Exists(disputes))
