"""What PRONE-HP's and PRONE-Pharm's recipes share, from a fitted model to the findings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from scoring.engine.card import Card, Factor
from studies.cohorts.records import Register
from studies.cohorts.splitting import Split
from studies.design import Design, require_events
from studies.evaluation.appraisal import FEWEST_EVENTS
from studies.findings import Findings, Section, Table
from studies.plan import Plan
from studies.recipes import hazard_tables
from studies.recipes.common import conclude
from studies.stats.hazards import HazardFit


@dataclass(frozen=True)
class HazardModel:
    design: Design
    fit: HazardFit
    scale: float
    factors: Sequence[Factor]  # with their points
    tables: Sequence[Table]
    left_out: Sequence[str]

    @classmethod
    def pointed(cls, paper: Card, design: Design, fit: HazardFit, scale: float) -> Self:
        factors = design.pointed(fit.coefficients, scale)
        tables = [hazard_tables.hazard_ratios(design, fit, factors, paper)] if design.terms else []
        left_out = [*design.notes, *hazard_tables.without_points(design, fit, factors)]
        return cls(design, fit, scale, factors, tables, left_out)

    def findings(
        self,
        *,
        paper: Card,
        register: Register,
        plan: Plan,
        split: Split,
        card: Card | None,
        leading: Card,
        method: Sequence[str],
        sections: Sequence[Section] = (),
        left_out: Sequence[str] = (),
        results: dict[str, Any] | None = None,
    ) -> Findings:
        design, test = self.design, split.test
        require_events(test, "test rows", FEWEST_EVENTS)
        points = f"Points are {self.scale:.3g} times the log of a hazard ratio, rounded."
        model = Section(title="The model", text=(*method, points), tables=tuple(self.tables))
        done = "with its bounded cells fitted" if plan.bounded_only else "refitted"
        comparators = {}
        if plan.bounded_only:
            groupings = []  # whose levels are not pooled, and so may be of a few people
        else:
            groupings = list(design.groupings.values())
            log_hazard = design.coded(test) @ self.fit.coefficients
            comparators["The model, before rounding to points"] = log_hazard[test.pattern_of]
        return conclude(
            title=f"{paper.name}, {done}",
            records=register,
            plan=plan,
            split=split,
            card=card,
            leading=leading,
            comparators=comparators,
            sections=[hazard_tables.sample_section(register, split, groupings), model, *sections],
            left_out=[*left_out, *self.left_out],
            results={
                "coefficients": design.results(hazard_tables.estimates(design, self.fit).values()),
                "scale": self.scale,
                **(results or {}),
            },
        )
