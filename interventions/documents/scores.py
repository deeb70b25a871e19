"""A score on paper, for a reader who has never seen Forewarn."""

from collections.abc import Iterator

from correspondence.report import Block, Bullets, Caution, Column, Table, Text
from scoring.engine.card import PROVENANCES, Card, Origin, Provenance
from scoring.engine.receipt import Line, Receipt, span

RECEIPT_COLUMNS = [
    Column("Factor", 33),
    Column("Level", 42),
    Column("Source", 14),
    Column("Points", 11, numeric=True),
]
ORIGINS = {
    Origin.PUBLISHED: "The scorecard follows a published paper",
    Origin.ADAPTED: "This agency adapted the scorecard from a published paper",
    Origin.LOCAL: "This agency made the scorecard itself. Its source",
}
LIMITS = [
    "A risk describes groups of practitioners. It cannot say what any one person will do.",
    "The score counts complaints that were lodged, whatever their outcome. It does not measure"
    " competence or conduct, and does not say that any complaint was justified.",
]


def receipt_blocks(receipt: Receipt) -> Iterator[Block]:
    lines = [line for line in receipt.lines if not line.absent]
    rows = [
        [line.factor, _level(line), (line.provenance or "").title(), _points(line)]
        for line in lines
    ]
    total = ["Total", "", "", span(receipt.score, receipt.score_max)]
    yield Table(RECEIPT_COLUMNS, [*rows, total], ends_in_total=True)
    used = {line.provenance for line in lines}
    if key := [f"{name.title()}: {text}." for name, text in PROVENANCES.items() if name in used]:
        yield Text(" ".join(key), small=True)
    if receipt.absent:
        yield Text(f"Not present, so no points: {'; '.join(receipt.absent)}.", small=True)
    if receipt.score < receipt.score_max:
        causes = "; ".join(receipt.unsettled_by)
        yield Text(f"The score is a range, and the tier follows its low end. {causes}.", small=True)


def _points(line: Line) -> str:
    return span(line.points, line.points_max)


def _level(line: Line) -> str:
    return f"{line.level} ({line.evidence})" if line.evidence else line.level


def risk_blocks(card: Card, receipt: Receipt) -> Iterator[Block]:
    yield Text(" ".join(_risk(card, receipt)))
    if receipt.outside_population:
        yield Caution(
            f"This score is outside the population that was studied. {receipt.outside_population}"
        )
    yield Bullets([*LIMITS, *_limits_of(card, receipt)])
    doi = f", doi:{card.doi}" if card.doi else ""
    if card.origin is Origin.ADAPTED:  # its notes may speak of the paper's points
        yield Text(f"Adapted by the agency from: {card.citation}{doi}.", small=True)
    else:
        yield Text(" ".join([f"Source: {card.citation}{doi}.", *card.notes]), small=True)


def _risk(card: Card, receipt: Receipt) -> Iterator[str]:
    if (band := receipt.risk) is None:
        if card.origin is Origin.ADAPTED:
            yield "This agency has changed the published card, so the study's risks do not apply."
        studied = card.origin is Origin.PUBLISHED and not card.has_local_risks
        source = "The published study" if studied else "The scorecard"
        yield f"{source} gives no risk for a score of {receipt.score}."
        return
    interval = f"95% interval {span(*band.interval)}%" if band.interval else "no interval is given"
    source = "By this agency's own figures" if band.local else "In the published study"
    yield (
        f"{source}, {span(band.low, band.high)}% ({interval}) of those scoring"
        f" {span(*band.scores)} {card.outcome}."
    )
    yield f"The other {span(100 - band.high, 100 - band.low)}% did not."
    if receipt.score_max > band.scores[1]:
        yield "That is the band of this range's low end."


def _limits_of(card: Card, receipt: Receipt) -> Iterator[str]:
    if card.origin is Origin.PUBLISHED:
        yield "The study's figures are for its own time and place. Rates here and now may differ."
    reached = next((each for each in receipt.thresholds if each.tier == receipt.tier), None)
    if reached and reached.sensitivity is not None and reached.specificity is not None:
        yield (
            f"A threshold of {reached.at_least} picked out {reached.sensitivity:g}% of those who"
            f" {card.outcome}, and also {100 - reached.specificity:g}% of those who did not."
        )
    if receipt.predictive_value:
        yield (
            "At the paper's own threshold for this profession, its positive predictive value was"
            f" {receipt.predictive_value:g}%."
        )
    local = any(line.provenance is Provenance.LOCAL for line in receipt.lines)
    if local and card.origin is not Origin.LOCAL:
        yield "This agency set some of these points itself, and the study did not test them."
