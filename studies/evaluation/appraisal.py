"""One card on one cohort: every measure, worked out once, and the sections that show them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from core.errors import Refused
from governance.impact.disclosure import SMALLEST_GROUP
from reports.report import PERCENT, Figure
from scoring.engine.calendar import Mask
from scoring.engine.card import Card, RiskBand
from studies.cohorts.cohort import Cohort, Rows, count_people
from studies.design import require_events
from studies.evaluation import bands, cutoffs, decisions, group_tables, groups, wording
from studies.evaluation.sample import Sample
from studies.evaluation.wording import per_cent
from studies.findings import Cell, Section, Table
from studies.stats.censored import Accuracy, Share
from studies.stats.roc import Estimate

FEWEST_EVENTS = 20

HOW_FOLLOWED = {
    Rows.COMPLAINTS: "Each practitioner was scored on every day that brought a complaint, and"
    " followed for two years.",
    Rows.PERIODS: "For c, each complaint is compared with everyone registered on its day. For"
    " risks, everyone registered was scored on set days, a year or more apart, and followed to"
    " their next complaint. Those who left the register count until they left.",
    Rows.EPISODES: "Each stay was scored at discharge, and compared with a physician's judgement.",
}


@dataclass(frozen=True)
class Appraisal:
    card: Card
    cohort: Cohort
    rows_are: str = "rows studied"

    def __post_init__(self) -> None:
        require_events(self.cohort, self.rows_are, FEWEST_EVENTS)

    @cached_property
    def sample(self) -> Sample:
        return Sample.of(self.cohort, self.cohort.scores(self.card))

    @cached_property
    def c(self) -> Estimate:
        if (found := self.sample.discrimination()) is None:
            raise Refused("Nobody was free of a complaint on a day when another drew one.")
        return found

    @cached_property
    def risk(self) -> Share | None:
        return self.sample.risk() if self.bands else None

    @property
    def is_for_this_outcome(self) -> bool:
        return self.card.outcome == self.cohort.rows.outcome

    @property
    def stated(self) -> Sequence[RiskBand]:
        """The card's risks, if they are of what was measured."""
        comparable = self.is_for_this_outcome and self.sample.is_followed_in_full
        return self.card.risk_bands if comparable else ()

    @cached_property
    def bands(self) -> list[bands.Band]:
        ends = bands.shown_ends(self.sample, bands.card_ends(self.card, self.sample.scores))
        return bands.measure(self.sample, ends, self.stated)

    @cached_property
    def _every_rule(self) -> dict[str, Mask]:
        return cutoffs.tier_rules(self.card, self.sample) if self.bands else {}

    @cached_property
    def by_tier(self) -> dict[str, Accuracy | None]:
        return cutoffs.shown_tiers(self.sample, self._every_rule)

    @property
    def rules(self) -> dict[str, Mask]:
        """The tiers that are large enough to show."""
        return {name: rule for name, rule in self._every_rule.items() if self.by_tier[name]}

    @cached_property
    def by_cutoff(self) -> dict[int, Accuracy]:
        shown = cutoffs.shown_cutoffs(self.card, self.sample, self.bands)
        return {cutoff: self.sample.accuracy(cutoff) for cutoff in shown}

    @cached_property
    def groups(self) -> dict[str, list[groups.Group]]:
        return groups.by_trait(self.sample, self.rules)

    @cached_property
    def ranged(self) -> Mask:
        """The rows whose score is a range."""
        scores = self.cohort.pattern_scores(self.card)
        ranged: Mask = (scores.low < scores.high)[self.cohort.pattern_of]
        return ranged

    @property
    def local_risks(self) -> tuple[RiskBand, ...]:
        """Only for a band that stands alone, or it would be shown beside another's figure."""
        if not (self.is_for_this_outcome and self.sample.is_followed_in_full):
            return ()
        own = bands.card_ends(self.card, self.sample.scores)
        return tuple(b.local_risk for b in self.bands if b.scores in own and b.local_risk)

    def figures(self) -> list[Figure]:
        cohort, outcome = self.cohort, self.cohort.rows.outcome
        events = (
            "Days that brought a complaint" if cohort.rows is Rows.PERIODS else "With the outcome"
        )
        found = [
            wording.c_figure("c-statistic", self.c),
            Figure(
                f"{cohort.rows.person.title()}s", cohort.people, detail=f"in the {self.rows_are}"
            ),
            Figure(events, cohort.events, detail=f"in the {len(cohort):,} {self.rows_are}"),
        ]
        if self.risk and self.sample.is_followed_in_full:
            detail = f"{outcome} ({wording.INTERVAL} {wording.share_interval(self.risk)})"
            found.append(Figure("Risk", per_cent(self.risk.value), PERCENT, detail))
        return found

    def results(self) -> dict[str, Any]:
        value, *interval = map(per_cent, self.risk) if self.risk else [None]
        return {
            "rows": len(self.cohort),
            "events": self.cohort.events,
            "people": self.cohort.people,
            "c_statistic": self.c.value,
            "c_error": self.c.error,
            "c_interval": [max(self.c.low, 0), min(self.c.high, 1)],
            "risk": value,
            "risk_interval": interval or None,
            "horizon_days": self.sample.horizon,
            "risk_by_band": [band.result() for band in self.bands],
            "cutoffs": [{"at_least": n, **_plain(each)} for n, each in self.by_cutoff.items()],
        }

    def sections(self, *curves_before: Table) -> Iterator[Section]:
        if not self.bands:
            return
        sample, source = self.sample, "The card's" if self.card.has_local_risks else "Published"
        tables = [bands.calibration_table(sample, self.bands, source), *self._fit(), *curves_before]
        if self.cohort.rows is not Rows.EPISODES:
            title = f"Time to a complaint, in the {self.rows_are}" if curves_before else ""
            tables.append(
                bands.kaplan_meier_table(title or "Time to a complaint", sample, self.bands)
            )
        clustered = f"Every interval allows for a {self.cohort.rows.person} being counted again."
        text = (HOW_FOLLOWED[self.cohort.rows], clustered)
        yield Section(title="What followed each score", text=text, tables=tuple(tables))

        tables = [cutoffs.tier_table(self.by_tier)] if self.by_tier else []
        tables += [cutoffs.cutoff_table(self.card, self.by_cutoff)] if self.by_cutoff else []
        ways = decisions.rules(sample, self.bands, self.rules)
        tables += [decisions.table("Decision curve", sample, ways)] if self.risk else []
        recent = "A tier also needs a complaint in the last two years. A cut-off does not."
        said = (recent,) if self.cohort.rows is Rows.PERIODS else ()
        yield Section(title="Where to draw the line", text=said, tables=tuple(tables))

        worths = decisions.worths_around(self.risk.value if self.risk else 0)
        for trait, found in self.groups.items():
            theirs = group_tables.ByTrait(trait, found, self.bands, self.stated, self.rules)
            yield Section(title=f"By {trait}", tables=tuple(theirs.tables(worths)))

    def _fit(self) -> Iterator[Table]:
        """For a yes-or-no outcome, if the card gives every row a risk."""
        risks = bands.stated_risks(self.stated, self.sample.scores).mean(axis=1)
        if self.cohort.rows is Rows.PERIODS or np.isnan(risks).any():
            return
        from studies.stats.calibration import brier, calibration  # statsmodels is slow to import

        fit = calibration(risks, self.cohort.event, self.cohort.subject)
        measures = [("Calibration in the large", fit.in_the_large, 0), ("Slope", fit.slope, 1)]
        rows: list[list[Cell]] = [
            [name, round(each.value, 2), f"{each.low:.2f} to {each.high:.2f}", best]
            for name, each, best in measures
            if each
        ]
        yield Table.of(
            "How close the card's risks come",
            ["Measure", "Value", wording.INTERVAL, "Perfect"],
            [*rows, ["Brier score", round(brier(risks, self.cohort.event), 3), None, 0]],
            "Calibration in the large is above 0 if the card's risks are too low on the whole. The"
            " slope is under 1 if they are too far apart. The Brier score is their mean squared"
            " error.",
        )

    def left_out(self) -> Iterator[str]:
        yield from reasons(self.cohort)
        if count_people(self.cohort.subject[self.ranged]) >= SMALLEST_GROUP:
            yield (
                f"The score is a range in {per_cent(float(self.ranged.mean())):g}% of the"
                f" {self.rows_are}, as an input or a cell of the card is not known. The card was"
                " judged on the low end, which sets the tier."
            )
        traits = [trait for trait in groups.CHOICES if trait in self.cohort.patterns.columns]
        if alike := [trait for trait in traits if trait not in self.groups]:
            yield f"Tables by {' and by '.join(alike)}: all or nearly all are in one group."


def reasons(cohort: Cohort, prefix: str = "") -> Iterator[str]:
    for why, people in cohort.left_out.items():
        count = f"{people:,}" if people >= SMALLEST_GROUP else f"under {SMALLEST_GROUP}"
        yield f"{prefix}{why}, for {count} {cohort.rows.person}s."


def _plain(found: Accuracy) -> dict[str, float | None]:
    return {
        name: None if each is None else per_cent(each.value if isinstance(each, Share) else each)
        for name, each in found._asdict().items()
    }
