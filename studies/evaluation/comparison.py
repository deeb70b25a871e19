"""A derived card beside others on the same test rows, and whether it should replace one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reports.report import Figure
from scoring.engine.card import Card
from studies.design import has_events
from studies.evaluation import wording
from studies.evaluation.appraisal import FEWEST_EVENTS, Appraisal
from studies.evaluation.sample import discrimination
from studies.findings import Cell, Section, Table
from studies.stats.roc import Estimate

# With two, one study of pure noise in 40 would pass. With three, it is one in 700.
ERRORS_OVER_CHANCE = 3


class Paired(NamedTuple):
    rows: int
    c: Estimate  # the other score's
    gain: Estimate  # of the derived card over it

    @property
    def ours(self) -> float:
        return self.c.value + self.gain.value


@dataclass(frozen=True)
class Comparison:
    found: Appraisal
    leading: Card
    others: Mapping[str, NDArray[Any]]

    @cached_property
    def with_leading(self) -> Paired | None:
        cohort = self.found.cohort
        applies = cohort.may_meet(self.leading.applies_when)
        return self._paired(np.where(applies, cohort.scores(self.leading), np.nan))

    @cached_property
    def with_others(self) -> dict[str, Paired | None]:
        return {name: self._paired(scores) for name, scores in self.others.items()}

    def _paired(self, scores: NDArray[Any]) -> Paired | None:
        known = ~np.isnan(scores)
        cohort, ours = self.found.cohort.take(known), self.found.sample.row_scores[known]
        if not has_events(cohort, FEWEST_EVENTS):
            return None
        c, gain = discrimination(cohort, scores[known]), discrimination(cohort, ours, scores[known])
        return Paired(len(cohort), c, gain) if c and gain else None

    @property
    def recommended(self) -> bool:
        """It must beat chance too, or on noise it could win against a card that was unlucky."""
        paired = self.with_leading
        beats_chance = self.found.c.value - ERRORS_OVER_CHANCE * self.found.c.error > 0.5
        return paired is not None and paired.gain.low > 0 and beats_chance

    @property
    def verdict(self) -> str:
        name, paired = self.leading.name, self.with_leading
        if paired is None:
            return f"Keep {name}. It applies to too few of the test rows for a comparison."
        where = ", where both apply" if paired.rows < len(self.found.cohort) else ""
        both = f"(c {paired.ours:.3f} against {paired.c.value:.3f}{where})"
        if self.recommended:
            return (
                f"The new card is recommended. On records that it was not fitted on, it ranks risk"
                f" better than {name} as it stands {both}, by more than chance would explain."
            )
        if paired.gain.high < 0:
            return f"Keep {name}. The new card ranks risk less well {both}."
        return f"Keep {name}. The records do not show that the new card is better {both}."

    def figures(self) -> list[Figure]:
        found = [wording.c_figure("c of the new card", self.found.c)]
        if paired := self.with_leading:
            theirs = wording.c_figure("c of the leading card", paired.c)
            if paired.rows < len(self.found.cohort):
                ours = f"where it applies. The new card has {paired.ours:.3f} there"
                theirs = replace(theirs, detail=ours)
            found.append(theirs)
        return found

    def section(self) -> Section:
        def row(name: str, paired: Paired | None) -> list[Cell]:
            if paired is None:
                return [name, *[None] * 5]
            gain: list[Cell] = [round(paired.gain.value, 3), wording.gain_interval(paired.gain)]
            return [name, paired.rows, *wording.c_cells(paired.c), *gain]

        rivals = {f"{self.leading.name}, which leads": self.with_leading, **self.with_others}
        ours: list[Cell] = [
            "The new card",
            len(self.found.cohort),
            *wording.c_cells(self.found.c),
            None,
            None,
        ]
        table = Table.of(
            "On the test rows",
            ["Card", "Rows", "c", wording.INTERVAL, "The new card's gain", "Its 95% interval"],
            [ours, *(row(name, paired) for name, paired in rivals.items())],
            "Each gain is on the rows that both can score. A blank means that there were too few.",
        )
        rule = (
            "A new card is recommended only if the whole interval of its gain over the leading"
            " card is above 0, and its own c is over three standard errors above 0.5."
        )
        return Section(title="Beside other cards", text=(rule,), tables=(table,))

    def results(self) -> dict[str, Any]:
        def plain(paired: Paired | None) -> dict[str, Any] | None:
            if paired is None:
                return None
            _, c, gain = paired
            return {"c_statistic": c.value, "gain": gain.value, "interval": [gain.low, gain.high]}

        return {
            "recommended": self.recommended,
            "leading": {"card": self.leading.slug, **(plain(self.with_leading) or {})},
            "comparators": {name: plain(paired) for name, paired in self.with_others.items()},
        }
