"""Cases that a new complaint may repeat."""

from collections.abc import Collection
from datetime import date, timedelta

from django.db.models import Q, Value
from django.db.models.functions import Lower
from django.db.models.lookups import Exact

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
    received = max(min(received, date.max - NEAR), date.min + NEAR)
    near = Q(received__range=(received - NEAR, received + NEAR))
    patient = _same("patient_name", patient_name)
    complainant = _same("complainant_name", complainant_name)
    named = Q(pk__in=Respondent.objects.about(practitioner_ids).values("complaint"))
    # Each half starts from its own index. Given one OR of the two, PostgreSQL reads every case.
    by_practitioner, by_patient = (
        Complaint.objects.filter(half).values_list("pk", flat=True)
        for half in [named & (near | patient | complainant), patient & near]
    )
    likely = Complaint.objects.visible_to(actor).filter(
        pk__among=list(by_practitioner.union(by_patient))
    )
    return list(likely.prefetch_related("respondents__practitioner")[:MOST_SHOWN])


def _same(field: str, name: str) -> Q:
    """A blank name agrees with nothing."""
    return Q(Exact(Lower(field), Lower(Value(name)))) if name else Q(pk__in=[])
