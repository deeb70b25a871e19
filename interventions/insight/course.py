"""The leading card's score on every day since the first complaint, by today's records.

Stored scores would not do: imported history has none from before the import.
"""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
from django.utils import timezone

from core.charts import Chart, Marks, Series, Shape
from core.permissions import Actor
from interventions.insight.issues import counted_today
from interventions.models import Intervention
from practitioners.models import Practitioner
from scoring.engine import tiers
from scoring.engine.card import Threshold
from scoring.engine.points import score
from scoring.models import Version
from scoring.selectors import ScoreSheet, score_sheet

# So that the first complaint shows as a step, on a card that scores people with none.
DAYS_BEFORE = 30


class Step(NamedTuple):
    """The scores are None while the card does not apply."""

    day: date
    score: int | None
    score_max: int | None
    tier: str


class Started(NamedTuple):
    day: date
    tier: str


@dataclass(frozen=True)
class Course:
    version: Version
    steps: list[Step]  # each day with a change or a complaint, and today
    thresholds: list[Threshold]
    complaints: list[date]
    interventions: list[Started]

    @property
    def chart(self) -> Chart | None:
        """One day makes no line."""
        if len(self.steps) < 2:
            return None
        days, lows, highs, _ = zip(*self.steps, strict=True)
        ranged = (Series("Score (low end)", lows), Series("High end", highs))
        started = (
            Marks(label, tuple(each.day for each in self.interventions if each.tier == tier))
            for tier, label in tiers.PRACTITIONER_TIERS.items()
        )
        return Chart(
            title=f"{self.version.card.name} score over time",
            shape=Shape.STEPS,
            x_label="Date",
            y_label="Points",
            x=days,
            series=(Series("Score", lows),) if lows == highs else ranged,
            levels=tuple((each.at_least, tiers.TIERS[each.tier]) for each in self.thresholds),
            marks=(Marks("Complaint", tuple(self.complaints)), *(m for m in started if m.days)),
        )


def chart_of(actor: Actor, practitioner: Practitioner) -> Chart | None:
    """None where there is nothing to draw, or nothing that this person may see."""
    if not Practitioner.objects.visible_to(actor).filter(pk=practitioner.pk).exists():
        return None
    course = course_of(actor, score_sheet(actor, practitioner))
    return course.chart if course else None


def course_of(actor: Actor, sheet: ScoreSheet) -> Course | None:
    lead = sheet.leading
    if sheet.withhold_history or lead is None or lead.receipt is None:
        return None
    today = np.datetime64(timezone.localdate())
    received = [complaint.received for complaint in counted_today(sheet)]
    if not received:
        return None
    card, days = lead.version.card, np.arange(np.datetime64(received[0]) - DAYS_BEFORE, today + 1)
    scores = score(card, sheet.records.through(days).facts(card.facts))
    results = np.where(scores.applies, [scores.low, scores.high, scores.tier + 1], 0)
    shown = np.diff(results, prepend=0).any(axis=0) | np.isin(days, np.array(received, days.dtype))
    shown[-1] = True
    steps = [
        Step(
            days[row].item(),
            int(scores.low[row]),
            int(scores.high[row]),
            tiers.BY_RANK[scores.tier[row]],
        )
        if scores.applies[row]
        else Step(days[row].item(), None, None, tiers.NO_TIER)
        for row in np.flatnonzero(shown)
    ]
    started = _interventions(actor, sheet)
    return Course(lead.version, steps, lead.receipt.thresholds, received, started)


def _interventions(actor: Actor, sheet: ScoreSheet) -> list[Started]:
    records = [sheet.subject_id, *sheet.records.merged_into]
    theirs = Intervention.objects.visible_to(actor).filter(practitioner__in=records)
    rows = theirs.order_by("started_at").values_list("started_at", "tier")
    return [Started(timezone.localdate(at), tier) for at, tier in rows]
