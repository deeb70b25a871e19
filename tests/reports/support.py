"""Decisions and interventions for reports to count, and ways to read a report."""

from datetime import UTC, datetime

from django.utils import timezone

from interventions.models import Decision, Flag, Intervention
from interventions.models.flags import EVIDENCE_FIELDS, STATUS_AFTER, Status
from interventions.vocabulary import FIRST_STATE, State

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)


def decide(doctor, by, outcome="accepted", tier=""):
    """Decides their open flag now. Gives the intervention, if that starts one."""
    flag = Flag.objects.get(practitioner=doctor, status=Status.OPEN)
    flag.status = STATUS_AFTER[outcome]
    flag.save()
    tier = (tier or flag.tier) if flag.status == Status.ACCEPTED else ""
    evidence = {name: getattr(flag, name) for name in EVIDENCE_FIELDS}
    decision = Decision.objects.create(
        flag=flag,
        outcome=outcome,
        queue=flag.tier,
        tier=tier,
        reason="Seen.",
        decided_by=by,
        **evidence,
    )
    if not tier:
        return None
    started = Intervention.objects.create(
        practitioner=doctor, tier=tier, state=FIRST_STATE[tier], started_by=by
    )
    started.decisions.add(decision)
    return started


def complete(intervention, result):
    intervention.state, intervention.result = State.COMPLETED, result
    intervention.ended_at = timezone.now()
    intervention.save()


class Read:
    """A report, from the API."""

    def __init__(self, client, slug, **filters):
        response = client.get(f"/api/v1/reports/{slug}/", filters)
        assert response.status_code == 200, response.text
        self.body = response.json()
        self.figures = {figure["name"]: figure["value"] for figure in self.body["figures"]}
        self.said = " ".join(self.body["verdicts"])

    def rows(self, table):
        return self.body["tables"][table]["rows"]

    def __getitem__(self, table):
        """Each row's cells, by its label."""
        return {label: cells for label, *cells in self.rows(table)}
