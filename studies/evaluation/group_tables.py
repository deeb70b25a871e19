"""The same measures for each group, less what would describe a few people."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from governance.impact.disclosure import SMALLEST_GROUP
from scoring.engine.calendar import Mask
from scoring.engine.card import RiskBand
from studies.evaluation import bands, cutoffs, decisions, wording
from studies.evaluation.bands import Band, Ends
from studies.evaluation.disclosure import hidden_cells
from studies.evaluation.groups import Group
from studies.findings import Cell, Table

BLANKS = f"A figure is blank where it would rest on, or give away, under {SMALLEST_GROUP} people."


@dataclass(frozen=True)
class ByTrait:
    trait: str
    groups: Sequence[Group]
    whole: Sequence[Band]  # of all the groups together
    stated: Sequence[RiskBand]
    tiers: Mapping[str, Mask]

    def tables(self, worths: Sequence[int]) -> Iterator[Table]:
        yield self._overview()
        if len(self.whole) > 1:
            yield self._risks()
        if self.tiers:
            yield self._flags()
        if self.tiers or self.stated:
            yield self._benefits(worths)

    @cached_property
    def _bands(self) -> dict[str, list[Band]]:
        ends = [band.scores for band in self.whole]
        return {group.label: bands.measure(group.sample, ends) for group in self.groups}

    @cached_property
    def _hidden_bands(self) -> set[tuple[str, Ends]]:
        cells = ((label, band) for label, row in self._bands.items() for band in row)
        return hidden_cells({(label, band.scores): band.people for label, band in cells})

    @cached_property
    def _hidden_tiers(self) -> set[tuple[str, str]]:
        if not self.tiers:
            return set()
        # The cells are those in no tier, and in each tier but no higher.
        height = np.sum(list(self.tiers.values()), axis=0)
        sizes = {
            (group.label, n): group.sample.people(height[group.sample.pattern_of] == n)
            for group in self.groups
            for n in range(len(self.tiers) + 1)
        }
        # Tiers are shown cumulatively, so a cell is the difference of the two rows at its edges.
        names = [*self.tiers]
        return {
            (label, tier)
            for label, n in hidden_cells(sizes)
            for tier in names[max(n - 1, 0) : n + 1]
        }

    def _overview(self) -> Table:
        rows = [
            [
                group.label,
                group.sample.people(),
                *wording.c_cells(group.c),
                wording.share_text(group.sample.risk()),
                wording.range_text(
                    bands.mean_risk(bands.stated_risks(self.stated, group.sample.scores))
                ),
            ]
            for group in self.groups
        ]
        columns = ["People", "c", wording.INTERVAL, "Risk here", "The card's risk"]
        note = (
            f"Groups of under {SMALLEST_GROUP} people are pooled with the next smallest. c is blank"
            f" where under {SMALLEST_GROUP} had the outcome."
        )
        title = f"Ranking and risk by {self.trait}"
        return Table.of(title, [self.trait.title(), *columns], rows, note)

    def _risks(self) -> Table:
        def cell(label: str, band: Band) -> Cell:
            hidden = (label, band.scores) in self._hidden_bands
            return None if hidden else wording.share_text(band.risk)

        rows = [[label, *(cell(label, b) for b in row)] for label, row in self._bands.items()]
        columns = [self.trait.title(), *(f"Score {band.label}" for band in self.whole)]
        note = f"If the card is fair, one score means one risk in every group. {BLANKS}"
        return Table.of(f"Risk by score and {self.trait}", columns, rows, note)

    def _flags(self) -> Table:
        rows: list[list[Cell]] = []
        for tier, patterns in self.tiers.items():
            for group in self.groups:
                flagged, *accuracy = cutoffs.accuracy_cells(group.by_tier[tier])
                rate = wording.share_interval(group.sample.share(patterns[group.sample.pattern_of]))
                if (group.label, tier) in self._hidden_tiers:
                    accuracy = [None] * len(accuracy)
                rows.append([f"{tier}: {group.label}", flagged, rate, *accuracy])
        flagged_column, *others = cutoffs.MEASURES
        columns = [f"Tier and {self.trait}", flagged_column, wording.INTERVAL, *others]
        table = Table.of(f"Flag rates and accuracy by {self.trait}", columns, rows, BLANKS)
        return table.charted("ROWS", "Flagged (%)", ["Flagged"])

    def _benefits(self, worths: Sequence[int]) -> Table:
        hidden = self._hidden_tiers | {
            (label, decisions.BY_RISK) for label, _ in self._hidden_bands
        }
        rows: list[list[Cell]] = []
        for group in self.groups:
            pairs = zip(self._bands[group.label], self.whole, strict=True)
            theirs = [replace(band, stated=whole.stated) for band, whole in pairs]
            for name, rule in decisions.rules(group.sample, theirs, self.tiers).items():
                if (group.label, name) not in hidden:
                    cells = map(decisions.benefit_text, decisions.curve(group.sample, rule, worths))
                    rows.append([f"{group.label}: {name}", *cells])
        columns = [f"{self.trait.title()} and rule", *(f"From {worth}%" for worth in worths)]
        note = f"{decisions.KEY} A rule is left out where it would give away a few people."
        return Table.of(f"Decision curve by {self.trait}", columns, rows, note)
