"""Cases that a new complaint may repeat."""

from collections.abc import Collection
from datetime import date, timedelta

from django.db.models import Q, Value
from django.db.models.functions import Lower

from complaints.models import Complaint, Respondent
from core.permissions import Actor

NEAR = timedelta(days=90)
MOST_SHOWN = 5


def likely_duplicates(
    actor: Actor,
    *,
    practitioner_ids: Collection[int],
    received: date,
    patient_name: str = "",
    complainant_name: str = "",
) -> list[Complaint]:
    """Two of these agree: the practitioner, the patient or complainant, and the time."""
    named = Q(pk__in=Respondent.objects.about(practitioner_ids).values("complaint"))
    received = max(min(received, date.max - NEAR), date.min + NEAR)
    near = Q(received__range=(received - NEAR, received + NEAR))
    likely = named & near
    if patient_name:
        likely |= Q(patient=Lower(Value(patient_name))) & (named | near)
    if complainant_name:
        likely |= named & Q(complainant=Lower(Value(complainant_name)))
    complaints = Complaint.objects.visible_to(actor).alias(
        patient=Lower("patient_name"), complainant=Lower("complainant_name")
    )
    return list(
        complaints.filter(likely).prefetch_related("respondents__practitioner")[:MOST_SHOWN]
    )
