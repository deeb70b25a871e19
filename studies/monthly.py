"""Starts each month's check of the leading cards."""

from contextlib import suppress
from datetime import timedelta

from django.db import IntegrityError
from django.utils import timezone

from complaints.models import Respondent
from core.permissions import SYSTEM
from episodes.models import Episode
from governance.leads import Lead, leads
from scoring.engine.card import Kind
from scoring.models import Version
from studies import services
from studies.models import Study
from studies.plan import Plan


def start_those_due() -> None:
    """May be called at any time: a version is checked once in a month."""
    month = timezone.localdate().replace(day=1)
    active = Version.objects.active()
    done = set(Study.objects.filter(month=month).values_list("version", flat=True))
    waiting = {version.card.slug: version for version in active if version.pk not in done}
    for lead in leads(active):
        if lead.card and lead.card.slug in waiting and _has_outcomes(lead):
            plan = Plan(end=month - timedelta(days=1))
            study = services.validation(waiting.pop(lead.card.slug), plan, month=month)
            with suppress(IntegrityError):  # another worker has just done it
                services.start(actor=SYSTEM, study=study)


def _has_outcomes(lead: Lead) -> bool:
    """A hospital is spared monthly word that it has no complaints about pharmacists."""
    if lead.kind is Kind.EPISODE:
        return Episode.objects.exclude(judged_complex=None).exists()
    return Respondent.objects.filter(practitioner__profession__in=lead.professions).exists()
