"""PCA's derivation: screen and fill in the candidates, select backwards, and check by bootstrap."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

import numpy as np

from core.errors import Refused
from core.progress import Progress, part
from scoring.engine.card import Card, Factor
from studies.cohorts.cohort import Cohort, Scope
from studies.cohorts.records import Records
from studies.cohorts.splitting import Split, split
from studies.design import FEWEST_EVENTS, Design, design, require_events
from studies.evaluation.appraisal import Appraisal
from studies.evaluation.wording import p_text
from studies.findings import Findings, Section
from studies.plan import Plan
from studies.recipes import RECIPES, common, pca_tables
from studies.recipes import pca_candidates as candidates
from studies.recipes.logistic_model import Model, bootstrapped, characteristics, ranged
from studies.recipes.pca_candidates import CANDIDATES, MOST_MISSING, PAPER
from studies.recipes.pca_tables import CHARLSON, SHARE_FLAGGED
from studies.stats.selection import DROP_ABOVE, select

EVENTS_FOR_A_TERM = 10
# The paper tested on about the last quarter of its stays.
LATEST_SHARE = 0.25


@dataclass(frozen=True)
class Derivation:
    """All that is learned from the training rows."""

    missing: dict[str, float]
    dropped: dict[str, str]  # each candidate that went, with the reason
    full: Design  # of those that entered the selection
    model: Model
    card: Card | None

    @classmethod
    def of(cls, training: Cohort, seed: int) -> Self:
        require_events(training, "training rows", FEWEST_EVENTS)
        cutoffs = candidates.percentiles(training)
        missing = candidates.missing_shares(training, cutoffs)
        too_often = f"Missing in over {MOST_MISSING:.0%} of stays"
        dropped = {name: too_often for name, share in missing.items() if share > MOST_MISSING}
        usable = [factor for factor in CANDIDATES if factor.name not in dropped]
        filled = candidates.imputed(training, usable, seed, with_outcome=True)
        full = design(usable, filled, cutoffs=cutoffs, references=candidates.REFERENCES)
        unfitted = "Too few stays differ in it, or another factor says the same"
        dropped |= {factor.name: unfitted for factor in usable if factor.name not in full.columns}
        dropped |= candidates.correlated(full)
        full = full.keeping(missing.keys() - dropped.keys())
        names, columns = list(full.columns), list(full.columns.values())
        for place, p in select(full.dummies, filled.pattern_of, filled.event, columns).items():
            dropped[names[place]] = f"Dropped in selection, at p = {p_text(p)}"
        model = Model.of(full.keeping(missing.keys() - dropped.keys()))
        coefficients = model.fit.coefficients
        factors = model.design.pointed(coefficients, model.design.smallest_as_one(coefficients))
        return cls(missing, dropped, full, model, _card(factors, full, training))

    def left_out(self) -> Iterator[str]:
        yield candidates.NOT_ON_RECORD
        yield from self.full.notes
        scored = {factor.name for factor in self.card.factors} if self.card else set()
        for name in (name for name in self.model.design.columns if name not in scored):
            yield (
                f"{name} stayed in the model, but has no points: its effect rounds to 0, or is"
                " that of a code that lowers the risk, which a card cannot score."
            )


def derive(records: Records, plan: Plan, leading: Card, progress: Progress) -> Findings:
    progress("Selecting factors", 0.2)
    scope = Scope.of(PAPER, leading, CHARLSON, factors=CANDIDATES)
    rows = split(records, scope, plan)
    found = Derivation.of(rows.training, plan.seed)
    if found.card:
        Appraisal(found.card, rows.test, "test rows")  # refuses too few, before the long step
    corrected = bootstrapped(found.full, plan, part(progress, 0.3, 0.9), selecting=True)
    progress("Testing the card", 0.9)
    tables = (
        characteristics(found.full, "Judged complex"),
        pca_tables.candidates(found.missing, found.dropped, found.full, corrected),
        pca_tables.coefficients(found.model, found.card),
    )
    sections = [Section(title="Choosing the factors", text=tuple(_method(found)), tables=tables)]
    if found.card:
        used = [factor for factor in CANDIDATES if factor.name in found.model.design.columns]
        filled = candidates.imputed(rows.test, used, plan.seed, with_outcome=False)
        sections += [
            Section(
                title="Internal and external validation",
                text=(_over_time(records, scope, plan, rows),),
                tables=(pca_tables.validation(found.model, corrected, filled),),
            ),
            pca_tables.beside_others(found.card, rows),
        ]
    comparators = pca_tables.comparators(rows.test)
    known = {name: value for name, value in leading.cutoffs.items() if value is not None}
    uncalibrated = found.full.cutoffs.keys() & {*leading.cutoff_facts} - known.keys()
    rival = leading
    if uncalibrated:
        # Any refit would beat a card with no cut-offs, when all that it needs is calibrating.
        cutoffs = {name: found.full.cutoffs[name] for name in uncalibrated}
        rival = leading.but(name=f"{leading.name} (calibrated)", cutoffs=known | cutoffs)
        comparators[f"{leading.name}, with no cut-offs"] = rows.test.scores(leading).astype(float)
    findings = common.conclude(
        title=RECIPES["pca"].title,
        records=records,
        plan=plan,
        split=rows,
        card=found.card,
        leading=rival,
        comparators=comparators,
        sections=sections,
        left_out=found.left_out(),
        results={
            "coefficients": found.model.coefficients,
            "corrected_c": corrected.c.value,
            "dropped": found.dropped,
        },
    )
    if not (uncalibrated and found.card):
        return findings
    advice = (
        f"{leading.name} has no cut-offs for this hospital yet, so it was given the training rows'"
        " for the comparison. If you keep it, calibrate it."
    )
    first, *rest = findings.verdict
    return findings.model_copy(update={"verdict": (first, advice, *rest)})


def _card(factors: list[Factor], full: Design, training: Cohort) -> Card | None:
    if not factors:
        return None
    template = PAPER.but(cutoffs=full.cutoffs)
    cutoff = common.cutoff_flagging(training.scores(template.but(factors=factors)), SHARE_FLAGGED)
    return common.drafted(template, factors, training, [PAPER.thresholds[0].but(at_least=cutoff)])


def _method(found: Derivation) -> Iterator[str]:
    yield (
        f"Candidates missing in over {MOST_MISSING:.0%} of stays went first, and then the weaker of"
        " each strongly correlated pair. Other blanks were imputed by chained equations. Factors"
        f" were then dropped one at a time while any had p above {DROP_ABOVE}."
    )
    yield (
        "Points are coefficients divided by the smallest, unless that would give a card of"
        " hundreds. The card imputes nothing: a blank makes its score a range."
    )
    rows = found.full.cohort
    if min(rows.events, len(rows) - rows.events) < EVENTS_FOR_A_TERM * len(found.full.terms):
        yield (
            f"The paper planned for {EVENTS_FOR_A_TERM} outcomes to each candidate, and there are"
            " fewer here. Expect another sample to choose other factors."
        )


def _over_time(records: Records, scope: Scope, plan: Plan, rows: Split) -> str:
    """After a random split, the whole derivation is repeated on the earlier stays."""
    if plan.test_from:
        return (
            f"The test rows are the stays from {plan.test_from}, so this is a temporal validation."
        )
    middle = np.quantile(np.append(rows.training.start, rows.test.start), 1 - LATEST_SHARE)
    day = (rows.training.origin + timedelta(days=int(middle))).replace(day=1)
    try:
        later = split(records, scope, plan.model_copy(update={"test_from": day}))
        if (card := Derivation.of(later.training, plan.seed).card) is None:
            return f"There is no temporal validation: the stays before {day} gave no card."
        c = Appraisal(card, later.test, "later stays").c
    except Refused as refusal:
        return f"There is no temporal validation. {refusal}"
    return (
        f"For a temporal validation, the recipe was run again on the stays before {day}. That"
        f" card's c on the later stays was {ranged(c)}."
    )
