"""Decisions and interventions for reports to count, and ways to read a report."""

from datetime import UTC, datetime

from interventions.models import Flag
from interventions.services.decisions import decide_flag
from interventions.services.steps import enter
from interventions.vocabulary import State
from tests.helpers import days_ago

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)


def decide(doctor, by, outcome="accepted", tier=""):
    """Decides their open flag now. Gives the intervention, if that starts one."""
    flag = Flag.objects.open().get(practitioner=doctor)
    until = days_ago(-7) if outcome == "deferred" else None
    choice = {"outcome": outcome, "tier": tier, "until": until, "reason": "Seen."}
    made = decide_flag(actor=by, flag_id=flag.pk, revision=flag.revision, **choice)
    return made.interventions.first()


def complete(intervention, result):
    enter(intervention, State.COMPLETED, result)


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
