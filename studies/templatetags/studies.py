"""What studies add to the pages of cards, drafts and flags. Each tag costs one query."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.urls import reverse

from governance.models import Proposal
from governance.vetting import attributed
from scoring.engine.card import Card, RiskBand
from scoring.models import Version
from scoring.selectors import Score
from studies.findings import Table
from studies.models import LocalRisks, Study
from studies.report import document

register = template.Library()

STUDIES_SHOWN = 3
# A longer table starts folded, and is open in print.
ROWS_UNFOLDED, ROWS_UNDER_A_CHART = 20, 8

register.filter(document.period)


@register.inclusion_tag("studies/_table.html")
def study_table(study: Study, number: int, table: Table) -> dict[str, Any]:
    grid = document.grid(table)
    rows = [
        [
            (column.numeric, *cell.partition(" ("))
            for column, cell in zip(grid.columns, row, strict=True)
        ]
        for row in grid.rows
    ]
    return {
        "table": table,
        "picture": reverse("study-chart", args=[study.pk, number]),
        "columns": grid.columns,
        "rows": rows,
        "folded": len(rows) > (ROWS_UNDER_A_CHART if table.plot else ROWS_UNFOLDED),
    }


@register.simple_tag
def local_risks_of(version: Version) -> LocalRisks | None:
    return LocalRisks.objects.filter(version=version).first()


@register.simple_tag
def local_risks_for(scores: Iterable[Score]) -> dict[int, LocalRisks]:
    return LocalRisks.objects.in_bulk([score.version.pk for score in scores])


@register.filter
def local_band(risks: LocalRisks | None, band: RiskBand) -> RiskBand | None:
    return risks.by_scores.get(band.scores) if risks else None


@register.inclusion_tag("studies/_of_version.html", takes_context=True)
def studies_of(context: template.Context, version: Version) -> dict[str, Any]:
    studies = Study.objects.visible_to(context["user"]).in_brief()
    return {"studies": studies.filter(version=version, recipe="")[:STUDIES_SHOWN]}


@register.inclusion_tag("studies/_of_draft.html", takes_context=True)
def study_behind(context: template.Context, proposal: Proposal) -> dict[str, Any]:
    """Apart from the draft's note, which its author rewrites on submitting it."""
    studies = Study.objects.visible_to(context["user"]).filter(draft=proposal).exclude(document="")
    latest = {bool(study.recipe): study for study in reversed(studies)}
    derivation, validation = latest.get(True), latest.get(False)
    derived = derivation.findings.card if derivation and derivation.findings else None
    return {
        "derivation": derivation,
        "edited_since_derived": derived and _differ(attributed(derived), proposal.card),
        "validation": validation,
        "edited_since_validated": validation and _differ(validation.card, proposal.card),
    }


def _differ(tested: Card, now: Card) -> bool:
    """Where a card leads changes none of its figures."""
    return tested.but(leads=now.leads) != now
