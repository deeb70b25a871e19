"""Keeps overdue work in front of its staff. It writes to no practitioner: a person does that."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from core.permissions import SYSTEM
from interventions.models import Intervention
from interventions.services.steps import lock_subject, tell_staff

CHASED_EVERY = timedelta(days=14)


def chase_overdue() -> None:
    today = timezone.localdate()
    overdue = Intervention.objects.overdue().exclude(chased_on__gt=today - CHASED_EVERY)
    for intervention in list(overdue):
        with transaction.atomic():
            lock_subject(intervention)
            if overdue.filter(pk=intervention.pk).update(chased_on=today):
                text = f"An intervention is overdue: {intervention.stage.lower()}."
                tell_staff(SYSTEM, intervention, text)
