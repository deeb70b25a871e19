"""Risk by band of score: what happened, beside what the card says."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.charts import Series
from governance.impact.disclosure import SMALLEST_GROUP
from reports.report import share
from scoring.engine.calendar import Integers, Mask
from scoring.engine.card import Card, RiskBand
from scoring.engine.receipt import span
from studies.cohorts.cohort import Floats
from studies.evaluation import wording
from studies.evaluation.sample import YEAR, Sample
from studies.evaluation.wording import per_cent
from studies.findings import Plot, Table
from studies.stats.censored import Share, kaplan_meier

Ends = tuple[int, int]

EVEN_BANDS = 7
# People with the outcome, before a band's risk is shown as the agency's own.
ENOUGH_FOR_A_RISK = 20
MONTHS_BETWEEN_POINTS = 3


@dataclass(frozen=True)
class Band:
    scores: Ends
    occasions: Mask
    people: int
    people_with_outcome: int
    events: int
    risk: Share | None
    stated: tuple[float, float] | None  # the card's, from 0 to 1

    @property
    def label(self) -> str:
        return span(*self.scores)

    @property
    def size(self) -> int:
        return int(self.occasions.sum())

    @property
    def local_risk(self) -> RiskBand | None:
        if self.risk is None or self.people_with_outcome < ENOUGH_FOR_A_RISK:
            return None
        value, low, high = map(per_cent, self.risk)
        return RiskBand(scores=self.scores, percent=value, interval=(low, high), local=True)

    def result(self) -> dict[str, Any]:
        value, *interval = map(per_cent, self.risk) if self.risk else [None]
        return {
            "scores": list(self.scores),
            "rows": self.size,
            "events": self.events,
            "percent": value,
            "interval": interval or None,
            "published": list(map(per_cent, self.stated)) if self.stated else None,
        }


def stated_risks(stated: Sequence[RiskBand], scores: Integers) -> Floats:
    """The low and the high end for each score, from 0 to 1. NaN where the card gives none."""
    by_score = np.full((scores.max(initial=0) + 1, 2), np.nan)
    for band in stated:
        by_score[band.scores[0] : band.scores[1] + 1] = band.low / 100, band.high / 100
    return by_score[scores]


def mean_risk(risks: Floats) -> tuple[float, float] | None:
    if not len(risks) or np.isnan(risks).any():
        return None
    return float(risks[:, 0].mean()), float(risks[:, 1].mean())


def card_ends(card: Card, scores: Integers) -> list[Ends]:
    """The card's own bands and the gaps between them, or even bands if it has none."""
    starts = {0, *(n for b in card.risk_bands for n in (b.scores[0], b.scores[1] + 1))}
    if not card.risk_bands:
        # Not the highest score, which is one person's.
        usual = int(np.quantile(scores, 0.999)) if len(scores) else 0
        starts = {*range(0, usual + 1, usual // EVEN_BANDS + 1)}
    top = max([card.maximum, *(band.scores[1] for band in card.risk_bands)])
    ordered = sorted(start for start in starts if start <= top)
    return [(a, b - 1) for a, b in zip(ordered, [*ordered[1:], top + 1], strict=True)]


def joined(ends: Sequence[Ends], scores: Integers, enough: Callable[[Mask], bool]) -> list[Ends]:
    """From the top down, a band that is not enough takes in the next."""
    kept: list[Ends] = []
    top = None
    for low, high in reversed(ends):
        top = high if top is None else top
        if enough(_inside(scores, (low, top))):
            kept, top = [(low, top), *kept], None
    if kept and top is not None:
        kept[0] = (ends[0][0], kept[0][1])
    return kept


def shown_ends(sample: Sample, ends: Sequence[Ends]) -> list[Ends]:
    used = [each for each in ends if _inside(sample.scores, each).any()]
    return joined(used, sample.scores, lambda these: sample.people(these) >= SMALLEST_GROUP)


def measure(sample: Sample, ends: Sequence[Ends], stated: Sequence[RiskBand] = ()) -> list[Band]:
    risks = stated_risks(stated, sample.scores)

    def band(scores: Ends) -> Band:
        these = _inside(sample.scores, scores)
        happened = these & sample.outcomes
        counts = sample.people(these), sample.people(happened), int(happened.sum())
        return Band(scores, these, *counts, sample.risk(these), mean_risk(risks[these]))

    return [band(each) for each in ends]


def calibration_table(sample: Sample, bands: Sequence[Band], source: str) -> Table:
    """`source` heads the card's own risks."""
    rows = [
        [b.label, b.size, b.events, *wording.share_cells(b.risk), wording.range_text(b.stated)]
        for b in bands
    ]
    here = tuple(per_cent(b.risk.value) if b.risk else None for b in bands)
    ends = tuple((per_cent(b.risk.low), per_cent(b.risk.high)) if b.risk else (0, 0) for b in bands)
    series = [Series("Here", here, ends)]
    middles = tuple(per_cent(sum(b.stated) / 2) if b.stated else None for b in bands)
    if any(b.stated for b in bands):
        series.append(Series(source, middles))
    labels = tuple(band.label for band in bands)
    occasions = wording.OCCASIONS[sample.cohort.rows]
    return Table.of(
        "Risk by score",
        ["Score", occasions, "With the outcome", *wording.share_columns("Risk here"), source],
        rows,
        f"A band with under {SMALLEST_GROUP} people is joined to the next.",
        Plot(shape="BARS", x_label="Score", y_label="Risk (%)", x=labels, series=tuple(series)),
    )


def kaplan_meier_table(title: str, sample: Sample, bands: Sequence[Band]) -> Table:
    months = np.arange(0, round(12 * sample.horizon / YEAR) + 1, MONTHS_BETWEEN_POINTS)
    days = np.where(
        months == round(12 * sample.horizon / YEAR), sample.horizon, months * YEAR // 12
    )
    series = []
    for band in bands:
        risks = kaplan_meier(sample.follow_up.take(band.occasions), days)
        series.append(
            Series(band.label, tuple(None if np.isnan(r) else per_cent(r) for r in risks))
        )
    x_label = "Months after scoring"
    return Table.of(
        title,
        [x_label, *(share(f"Score {each.name}") for each in series)],
        zip(map(str, months), *(each.values for each in series), strict=True),
        "The share who had drawn a complaint by then, by the Kaplan-Meier method.",
        Plot(
            shape="LINES",
            x_label=x_label,
            y_label="Had drawn a complaint (%)",
            x=tuple(map(str, months)),
            series=tuple(series),
        ),
    )


def _inside(scores: Integers, ends: Ends) -> Mask:
    return (scores >= ends[0]) & (scores <= ends[1])
