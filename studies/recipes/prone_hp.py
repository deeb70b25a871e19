"""PRONE-HP's derivation: an Andersen-Gill Weibull model of everyone registered."""

from collections.abc import Iterator
from functools import partial
from typing import cast

import numpy as np

from core.progress import Progress
from scoring import cards
from scoring.engine.card import Card
from studies.cohorts.cohort import Cohort, Floats, Scope
from studies.cohorts.records import Register
from studies.cohorts.splitting import split
from studies.design import design
from studies.evaluation.appraisal import reasons
from studies.findings import Findings
from studies.plan import Plan
from studies.recipes import bounded, profession_tiers
from studies.recipes.common import drafted
from studies.recipes.hazard_model import HazardModel
from studies.stats.roc import Estimate
from studies.stats.spells import Spells
from studies.stats.weibull import WeibullFit, fit_weibull

SLUG = "prone-hp"
FULL_WEEK = 40
LOW_SHAPE = 0.75
REFERENCES = {"Profession": "Medical radiation practitioner"}
FIRST_YEAR = (
    "Each practitioner's first year in the study serves only as history, as in the paper, so that"
    " a year of issues is on record."
)
NOT_PRACTISING = "Those with no clinical hours have no exposure, so they are not in the fit"


def derive(records: Register, plan: Plan, leading: Card, progress: Progress) -> Findings:
    paper = cards.published(SLUG)
    progress("Building the periods at risk", 0.3)
    rows = split(records, Scope.of(paper, leading, lead_in_years=1), plan)
    idle = rows.training.extras["clinical_hours"] == 0
    practising = rows.training.leaving_out(idle, NOT_PRACTISING)

    progress("Fitting the Weibull model", 0.45)
    fitter = partial(_fit, records, practising)
    if plan.bounded_only:
        model = bounded.close(paper, practising, fitter)
    else:
        full = design(paper.factors, practising, references=REFERENCES)
        with full.explained():
            fit = fitter(full.dummies, None)
        model = HazardModel.pointed(paper, full, fit, cards.SCALES[SLUG].multiplier)

    progress("Setting each profession's threshold", 0.6)
    card, found, sections = None, [], []
    left_out = [FIRST_YEAR, *(why for why in reasons(practising) if NOT_PRACTISING in why)]
    if model.factors:
        found = profession_tiers.percentiles(paper.but(factors=model.factors), rows.training)
        # With only its bounded cells fitted, the scale is the paper's, and its thresholds stand.
        fixed = paper.thresholds if plan.bounded_only else ()
        thresholds = profession_tiers.thresholds(found, fixed, leading, plan.all_professions)
        card = drafted(paper, model.factors, rows.training, thresholds)
        card = bounded.noted(card) if plan.bounded_only else card
        sections = [profession_tiers.section(card, paper, found, rows.test)]
        left_out += profession_tiers.without_a_tier(card, rows.training)

    progress("Testing the card", 0.7)
    weibull = cast(WeibullFit, model.fit)
    return model.findings(
        paper=paper,
        register=records,
        plan=plan,
        split=rows,
        card=card,
        leading=leading,
        method=list(_method(weibull, practising)),
        sections=sections,
        left_out=left_out,
        results={
            "shape": weibull.shape,
            "shape_error": weibull.shape_error,
            "percentiles": {each.profession: each.score for each in found},
        },
    )


def _fit(register: Register, rows: Cohort, dummies: Floats, offset: Floats | None) -> WeibullFit:
    """Each practitioner's clock starts when they join the register, or when the study starts."""
    origin = np.datetime64(rows.origin)
    entry = np.fmax(register.timeline.registration[0][rows.subject], origin)
    late = (entry - origin).astype(np.int64)
    spells = Spells(rows.subject, rows.start - late, rows.stop - late, rows.event)
    workload = np.nan_to_num(rows.extras["clinical_hours"] / FULL_WEEK, nan=1)
    return fit_weibull(spells, rows.pattern_of, dummies, offset, workload)


def _method(fit: WeibullFit, rows: Cohort) -> Iterator[str]:
    shape = Estimate(fit.shape, fit.shape_error)
    known = float(np.isfinite(rows.extras["clinical_hours"]).mean())
    yield (
        "An Andersen-Gill model of repeated complaints, with a Weibull baseline. Its shape is"
        f" {shape.value:.2f} ({shape.low:.2f} to {shape.high:.2f}), where 1 is a risk that time"
        " alone does not change."
    )
    yield (
        f"Time at risk is scaled by weekly clinical hours over {FULL_WEEK}. They are known for"
        f" {known:.0%} of the training rows, and anyone else counts as full time."
    )
    if known and shape.high < LOW_SHAPE:
        yield (
            "A shape this low suggests that complaints here do not rise in step with the recorded"
            " hours, as the paper's model assumes. It then overstates the effect of earlier"
            " complaints. Check the hours, or try the fair recipe, which does not use them."
        )
