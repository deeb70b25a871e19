"""PRONE-Pharm's derivation: an Andersen-Gill Cox model of every pharmacist."""

from dataclasses import replace
from functools import partial

from complaints.vocabulary import ISSUES
from core.progress import Progress
from scoring import cards
from scoring.engine.card import Card, Factor, Threshold
from scoring.engine.conditions import Includes
from studies.cohorts.cohort import Cohort, Floats, Scope
from studies.cohorts.records import Register
from studies.cohorts.splitting import split
from studies.design import design
from studies.evaluation.sample import Sample
from studies.evaluation.wording import p_text
from studies.findings import Findings, Table
from studies.plan import Plan
from studies.recipes import bounded
from studies.recipes.common import cutoff_flagging, drafted
from studies.recipes.factors import ladder, level
from studies.recipes.hazard_model import HazardModel
from studies.stats.cox import fit_cox
from studies.stats.hazards import HazardFit
from studies.stats.spells import Spells

SLUG = "prone-pharm"
SIGNIFICANT = 0.05
REFERENCES = {"Age": "65 or over"}
# The paper tried these too, and its card gives them no points.
OTHER_ISSUES = [
    *("prescribing_dispensing", "records_reports", "sexual_boundaries"),
    *("medication_supply", "other_conduct"),
]
YEARS_REGISTERED = [5, 10, 20, 30]
# The shares of pharmacists at which the paper drew its two lines.
TIER_SHARES = {"letter": 0.13, "referral": 0.016}
METHOD = (
    "An Andersen-Gill Cox model of repeated complaints, over calendar time, with Efron's method"
    " for complaints on one day."
)
NOT_ON_RECORD = (
    "The paper also tried years since graduating and a financial interest in a pharmacy, and"
    " dropped both. The register holds neither."
)


def derive(records: Register, plan: Plan, leading: Card, progress: Progress) -> Findings:
    paper = cards.published(SLUG)
    candidates = paper.factors if plan.bounded_only else _candidates(paper)
    progress("Building the periods at risk", 0.3)
    rows = split(records, Scope.of(paper, leading, factors=candidates), plan)

    progress("Fitting the Cox model", 0.5)
    if plan.bounded_only:
        model = bounded.close(paper, rows.training, partial(_fit, rows.training))
        card = bounded.noted(drafted(paper, model.factors, rows.training, paper.thresholds))
    else:
        model, card = _selected(paper, rows.training), None
        if model.factors:
            thresholds = _thresholds(paper.but(factors=model.factors), rows.training)
            card = drafted(paper, model.factors, rows.training, thresholds)

    progress("Testing the card", 0.7)
    return model.findings(
        paper=paper,
        register=records,
        plan=plan,
        split=rows,
        card=card,
        leading=leading,
        method=[METHOD],
        left_out=[] if plan.bounded_only else [NOT_ON_RECORD],
    )


def _candidates(paper: Card) -> tuple[Factor, ...]:
    like = paper.factors[-1].levels[0]
    issues = [
        Factor(name=ISSUES[i], levels=(level(like.label, {"issues_2y": Includes(includes=(i,))}),))
        for i in OTHER_ISSUES
    ]
    distinct_points = range(len(YEARS_REGISTERED) + 1)  # or the ladder's steps would be merged
    years = ladder("Years registered", "years_registered", YEARS_REGISTERED, distinct_points)
    return (*paper.factors, *issues, years)


def _fit(rows: Cohort, dummies: Floats, offset: Floats | None = None) -> HazardFit:
    spells = Spells(rows.subject, rows.start, rows.stop, rows.event)
    return fit_cox(spells, rows.pattern_of, dummies, offset)


def _selected(paper: Card, rows: Cohort) -> HazardModel:
    """As in the paper: fit every candidate, drop what is not significant, and fit once more."""
    every = design(_candidates(paper), rows, references=REFERENCES)
    full, first = every.fitted(lambda each: _fit(rows, each.dummies))
    tests = {name: first.p_value(places) for name, places in full.columns.items()}
    kept = [name for name, p in tests.items() if p < SIGNIFICANT]
    final = full.keeping(kept)
    with final.explained():
        fit = _fit(rows, final.dummies)
    model = HazardModel.pointed(paper, final, fit, final.smallest_as_one(fit.coefficients))
    selection = Table.of(
        "Factors tried",
        ["Factor", "p", "Kept"],
        [[name, p_text(p), "Yes" if name in kept else "No"] for name, p in tests.items()],
        f"Wald's test of each factor, in a model of them all. It stays if p < {SIGNIFICANT}.",
    )
    dropped = ", ".join(f"“{name}”" for name in tests if name not in kept)
    return replace(
        model,
        tables=[selection, *model.tables] if tests else [],
        left_out=[
            *([f"Not significant, and so dropped: {dropped}."] if dropped else []),
            *model.left_out,
        ],
    )


def _thresholds(card: Card, rows: Cohort) -> list[Threshold]:
    """Where the scores are too coarse for two lines, only the milder tier is drawn."""
    scores = Sample.of(rows, rows.scores(card)).scores
    found: list[Threshold] = []
    for tier, share in TIER_SHARES.items():
        at_least = cutoff_flagging(scores, share)
        if at_least > max((each.at_least for each in found), default=0):
            found.append(Threshold(tier=tier, at_least=at_least))
    return found
