from collections.abc import Sequence
from typing import Any

from django import template
from django.utils.html import format_html

from complaints.models import Complaint, Entry
from complaints.models.casework import LODGED
from practitioners.vocabulary import PROFESSIONS
from scoring import selectors
from scoring.engine import receipt, tiers
from scoring.engine.card import PROVENANCES, Kind, Provenance
from scoring.selectors import ScoreSheet
from scoring.subjects import Subject

register = template.Library()

register.simple_tag(receipt.span)


@register.simple_tag(takes_context=True)
def score_sheet(context: template.Context, subject: Subject) -> ScoreSheet:
    return selectors.score_sheet(context["user"], subject)


@register.simple_tag(takes_context=True)
def respondents_sheets(context: template.Context, complaint: Complaint) -> dict[int, ScoreSheet]:
    return selectors.score_sheets(context["user"], Kind.PRACTITIONER, complaint.practitioner_ids)


@register.inclusion_tag("scoring/_tier.html")
def tier_badge(tier: str) -> dict[str, Any]:
    return {"tier": tier, "label": tier_label(tier)}


@register.filter
def tier_label(tier: str) -> str:
    return tiers.TIERS.get(tier, "")


@register.simple_tag
def provenance(source: Provenance) -> str:
    return format_html(
        '<span class="source" title="{}">{}</span>', PROVENANCES[source], source.title()
    )


@register.filter
def profession_labels(professions: list[str]) -> str:
    return ", ".join(PROFESSIONS[profession] for profession in professions)


@register.simple_tag
def with_score_changes(
    entries: Sequence[Entry], complaint: Complaint, sheets: dict[int, ScoreSheet]
) -> list[dict[str, Any]]:
    """A case's entries, with its practitioners' score changes while it was open, latest first."""
    rows: list[dict[str, Any]] = [{"at": entry.at, "entry": entry} for entry in entries]
    lodged = next((entry.at for entry in entries if entry.title == LODGED), None)
    rows += [
        {"at": each.change.moment.at, **each._asdict()}
        for each in selectors.changes_during(complaint, lodged, sheets)
    ]
    return sorted(rows, key=lambda row: row["at"], reverse=True)
