"""What acting from a score would catch and miss."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.charts import Series
from governance.impact.disclosure import SMALLEST_GROUP
from reports.report import Column, share
from scoring.engine import tiers
from scoring.engine.calendar import Mask
from scoring.engine.card import Card
from studies.evaluation.bands import Band
from studies.evaluation.sample import Sample
from studies.evaluation.wording import per_cent, share_text
from studies.findings import Cell, Plot, Table
from studies.stats.censored import Accuracy

MOST_CUTOFFS = 22
MEASURES: list[Column | str] = [share("Flagged"), "Sensitivity", "Specificity", "PPV", "NPV"]
KEY = (
    "Sensitivity is the share of those with the outcome who were flagged, and specificity the"
    " share of the rest who were not. PPV is the share of the flagged who had the outcome, and NPV"
    " the share of the others who did not. Brackets hold 95% intervals."
)


def accuracy_cells(found: Accuracy) -> list[Cell]:
    shares = (found.sensitivity, found.specificity, found.ppv, found.npv)
    return [per_cent(found.flagged), *map(share_text, shares)]


def tier_rules(card: Card, sample: Sample) -> dict[str, Mask]:
    """For each tier, the patterns that the engine would put in it or higher."""
    ranks = sample.cohort.pattern_scores(card).tier
    used = sorted({tiers.rank(threshold.tier) for threshold in card.thresholds})
    return {
        tiers.TIERS[tiers.BY_RANK[rank]] + (" or higher" if rank < used[-1] else ""): ranks >= rank
        for rank in used
    }


def shown_tiers(sample: Sample, rules: dict[str, Mask]) -> dict[str, Accuracy | None]:
    """None for a tier that, alone or less the one before, would describe a few people."""
    found: dict[str, Accuracy | None] = {}
    before = np.ones(len(sample), bool)
    for name, patterns in rules.items():
        flagged = patterns[sample.pattern_of]
        if any(0 < sample.people(each) < SMALLEST_GROUP for each in (flagged, before & ~flagged)):
            found[name] = None
        else:
            found[name], before = sample.accuracy_of(flagged), flagged
    return found


def tier_table(found: dict[str, Accuracy | None]) -> Table:
    rows = [
        [name, *(accuracy_cells(each) if each else [None] * len(MEASURES))]
        for name, each in found.items()
    ]
    few = f" A tier is blank where it would describe under {SMALLEST_GROUP} people."
    note = KEY if all(found.values()) else KEY + few
    return Table.of("Accuracy of the card's tiers", ["Tier", *MEASURES], rows, note)


def shown_cutoffs(card: Card, sample: Sample, bands: Sequence[Band]) -> list[int]:
    """With enough people between any two, and between any one and the edge of a band."""
    tally = np.bincount(sample.scores)
    present = np.flatnonzero(tally)[1:].tolist()
    kept = [0, *(band.scores[0] for band in bands[1:]), len(tally)]
    spread = present[:: len(present) // MOST_CUTOFFS + 1]
    for cutoff in [*(threshold.at_least for threshold in card.thresholds), *spread]:
        if 0 < cutoff < len(tally) and cutoff not in kept:
            below, above = max(n for n in kept if n < cutoff), min(n for n in kept if n > cutoff)
            sides = (
                (sample.scores >= low) & (sample.scores < high)
                for low, high in pairwise([below, cutoff, above])
            )
            if all(sample.people(side) >= SMALLEST_GROUP for side in sides):
                kept.append(cutoff)
    return sorted(kept)[1:-1]


def cutoff_table(card: Card, found: dict[int, Accuracy]) -> Table:
    printed = {
        each.at_least: f"{each.sensitivity:g}% / {each.specificity:g}%"
        for each in card.thresholds
        if each.sensitivity is not None and each.specificity is not None
    }
    columns = ["Score", *MEASURES, *(["Published sensitivity / specificity"] if printed else [])]
    rows = [
        [f"{cutoff} or more", *accuracy_cells(each), printed.get(cutoff)][: len(columns)]
        for cutoff, each in found.items()
    ]

    def line(name: str) -> Series:
        shares = (getattr(each, name) for each in found.values())
        return Series(name.title(), tuple(per_cent(s.value) if s else None for s in shares))

    plot = Plot(
        shape="LINES",
        x_label="Flagged from this score",
        y_label="Per cent",
        x=tuple(found),
        series=(line("sensitivity"), line("specificity")),
    )
    return Table.of("Accuracy at each cut-off", columns, rows, KEY, plot)
