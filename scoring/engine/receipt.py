"""One subject's score, line by line, in words."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from scoring.engine import tiers
from scoring.engine.card import ABSENT, Card, Factor, Level, Provenance, RiskBand, Threshold
from scoring.engine.columns import Facts
from scoring.engine.conditions import NO, YES, Includes, ask
from scoring.engine.gaps import Gap, gaps
from scoring.engine.points import FactorPoints, score
from scoring.engine.practitioners import RECORDED
from scoring.engine.timeline import Shape


@dataclass(frozen=True)
class Line:
    factor: str
    level: str
    evidence: str  # the recorded values that put the subject at this level
    points: int
    points_max: int
    provenance: Provenance | None  # None where the level is not known
    gaps: list[Gap]  # what would close the range
    absent: bool

    @property
    def unsettled_by(self) -> list[str]:
        return [gap.text for gap in self.gaps]


@dataclass(frozen=True)
class Receipt:
    lines: list[Line]
    score: int
    score_max: int
    tier: str
    may_reach: str
    no_tier_because: str
    outside_population: str
    thresholds: list[Threshold]
    risk: RiskBand | None
    predictive_value: float | None

    @property
    def absent(self) -> list[str]:
        return [line.factor for line in self.lines if line.absent]

    @property
    def unsettled_by(self) -> list[str]:
        return [gap.text for gap in self.gaps]

    @property
    def gaps(self) -> list[Gap]:
        return list(dict.fromkeys(gap for line in self.lines for gap in line.gaps))


def receipt(card: Card, values: Mapping[str, Any]) -> Receipt | None:
    """None if the card does not apply. A fact that `values` lacks is a missing one."""
    implied = {asks: "no" if values.get(n) is None else "yes" for asks, n in RECORDED.items()}
    values = {name: values.get(name, implied.get(name)) for name in card.facts}
    facts = Facts.of_one(values)
    scores = score(card, facts)
    if not scores.applies[0]:
        return None
    total = int(scores.low[0])
    population = card.population
    outside = population is not None and ask(population.when, facts, card.cutoffs)[0] == NO
    return Receipt(
        lines=[
            _line(card, factor, points, facts, values)
            for factor, points in zip(card.factors, scores.factors, strict=True)
        ],
        score=total,
        score_max=int(scores.high[0]),
        tier=tiers.BY_RANK[scores.tier[0]],
        may_reach=tiers.BY_RANK[scores.may_reach[0]],
        no_tier_because="" if scores.may_have_tier[0] else card.timeline.NO_TIER_REASON,
        outside_population=population.note if population and outside else "",
        thresholds=[t for t in card.thresholds if ask(t.when, facts, card.cutoffs)[0] == YES],
        risk=card.risk_band(total),
        predictive_value=card.predictive_values.get(values.get("profession") or ""),
    )


def _line(
    card: Card, factor: Factor, points: FactorPoints, facts: Facts, values: Mapping[str, Any]
) -> Line:
    levels = [
        level for level, open_ in zip(factor.outcomes, points.possible[:, 0], strict=True) if open_
    ]
    known = levels[0] if len(levels) == 1 else None
    low, high = int(points.low[0]), int(points.high[0])
    return Line(
        factor=factor.name,
        level=known.label if known else "Not settled",
        evidence=_evidence(card, factor, levels[0], values),
        points=low,
        points_max=high,
        provenance=known.provenance if known else None,
        gaps=[gap for gap, rows in gaps(card, factor, points, facts).items() if rows[0]],
        absent=known is ABSENT,
    )


def _evidence(card: Card, factor: Factor, level: Level, values: Mapping[str, Any]) -> str:
    """Numbers and codes. A category needs none, as the level's label says it."""
    earlier = card.factors[: card.factors.index(factor)]
    shown = {name for each in earlier for name in each.facts}
    found = []
    for name, test in level.when.items():
        fact, value = card.timeline.FACTS[name], values[name]
        if value is None:
            continue
        if fact.shape is Shape.NUMBER and name not in shown:
            number = f"{value:,.2f}".rstrip("0").rstrip(".")
            found.append(f"{fact.label}: {number} {fact.unit}".strip())
        elif isinstance(test, Includes) and not fact.choices:
            found.append(", ".join(code for code in value if code.startswith(test.prefixes)))
    return "; ".join(found)


def span(low: float, high: float) -> str:
    return f"{low:g}" if low == high else f"{low:g}–{high:g}"


def moves(before: Receipt, after: Receipt) -> dict[str, int]:
    """The factors whose points differ between two receipts, and by how much."""
    change = Counter({line.factor: line.points for line in after.lines})
    change.subtract({line.factor: line.points for line in before.lines})
    return {factor: points for factor, points in change.items() if points}
