"""PRONE's derivation: three logistic models of another complaint, and points from the second."""

from collections.abc import Mapping
from itertools import combinations

from complaints.vocabulary import ISSUE_GROUPS, ISSUES
from core.errors import Refused
from core.progress import Progress, part
from scoring import cards
from scoring.engine.card import Card, Factor
from scoring.engine.conditions import Between
from studies.cohorts.cohort import Cohort, Scope
from studies.cohorts.complaints import ISSUE
from studies.cohorts.records import Records
from studies.cohorts.splitting import split
from studies.design import design
from studies.evaluation.wording import p_text
from studies.findings import Findings, Section, Table
from studies.plan import Plan
from studies.recipes import RECIPES, common
from studies.recipes.factors import level
from studies.recipes.logistic_model import (
    Model,
    bootstrapped,
    characteristics,
    odds_ratios,
    optimism_table,
    points_section,
    ranged,
)
from studies.stats.roc import c_difference, c_statistic

SCALE = 3.7
FULL, CHOSEN, COUNT_ONLY = "Model 1", "Model 2", "Model 3"

_PAPER = cards.published("prone")
_COUNT, _GAP = _PAPER.factors[:2]
_CLINICAL = {ISSUE: tuple(ISSUE_GROUPS["Performance"])}
_AGE = Factor(
    name="Age",
    levels=(
        level("Under 35", {"age": Between(below=35)}),
        level("35 to 65", {"age": Between(at_least=35)}),
    ),
)
_LOCATION = Factor(
    name="Location",
    levels=(
        level("Major city", {"location": ("major_city",)}),
        level("Regional or remote", {"location": ("regional", "remote")}),
    ),
)
_ISSUE = Factor(
    name="Primary issue",
    levels=(
        level("Other", {ISSUE: tuple(issue for issue in ISSUES if issue not in _CLINICAL[ISSUE])}),
        level("Clinical care", _CLINICAL),
    ),
)
_FACTORS = {
    FULL: [*_PAPER.factors, _AGE, _LOCATION, _ISSUE],
    CHOSEN: [*_PAPER.factors],
    COUNT_ONLY: [_COUNT],
}


def derive(records: Records, plan: Plan, leading: Card, progress: Progress) -> Findings:
    progress("Fitting the three models", 0.3)
    rows = split(records, Scope.of(_PAPER, leading, factors=[_AGE, _LOCATION]), plan)
    models, left_out = _models(rows.training, _FACTORS)
    chosen, fullest = models[CHOSEN], next(iter(models.values()))
    corrected = {
        name: bootstrapped(model.design, plan, part(progress, 0.4 + n / 8, 0.4 + (n + 1) / 8))
        for n, (name, model) in enumerate(models.items())
    }
    progress("Testing the card", 0.8)
    factors = chosen.design.pointed(chosen.fit.coefficients, SCALE)
    card = common.drafted(_PAPER, factors, rows.training) if factors else None
    sections = [
        Section(
            title="The paper's three models",
            text=(
                "Model 1 has every predictor, Model 2 the four that a regulator most readily has,"
                " and Model 3 the number of complaints alone. The card's points are Model 2's"
                f" coefficients times {SCALE}, counted from each factor's lowest level.",
            ),
            tables=(
                characteristics(fullest.design, "Another complaint"),
                odds_ratios("Odds ratios for another complaint within two years", models),
                optimism_table(corrected),
                _comparisons(models, rows.training),
            ),
        ),
        *([points_section(chosen, rows.training.scores(card))] if card else []),
    ]
    try:
        sections.append(_clinical_check(rows.training))
    except Refused as refusal:
        left_out.append(f"The check on clinical complaints alone was left out. {refusal}")
    notes = (note for model in models.values() for note in model.design.notes)
    return common.conclude(
        title=RECIPES["prone"].title,
        records=records,
        plan=plan,
        split=rows,
        card=card,
        leading=leading,
        sections=sections,
        left_out=[*dict.fromkeys(notes), *left_out],
        results={
            "coefficients": chosen.coefficients,
            "models": {
                name: {"coefficients": model.coefficients, "corrected_c": corrected[name].c.value}
                for name, model in models.items()
            },
        },
    )


def _models(
    rows: Cohort, factors: Mapping[str, list[Factor]]
) -> tuple[dict[str, Model], list[str]]:
    """The card needs only the chosen one, so another that fails is left out, with the reason."""
    same = {_GAP.name: {_GAP.levels[0].label: _GAP.levels[-1].label}}
    references = {_GAP.name: _GAP.levels[-1].label}
    models, left_out = {}, []
    for name, own in factors.items():
        try:
            models[name] = Model.of(design(own, rows, references=references, same=same))
        except Refused as refusal:
            if name == CHOSEN:
                raise
            left_out.append(f"{name} was left out. {refusal}")
    return models, left_out


def _comparisons(models: Mapping[str, Model], rows: Cohort) -> Table:
    cells = []
    for (name, one), (other_name, other) in combinations(models.items(), 2):
        gain = c_difference(one.log_odds, other.log_odds, rows.event, rows.subject)
        cells.append([f"{name} against {other_name}", ranged(gain), p_text(gain.p)])
    note = "On the training rows and uncorrected, as in the paper, which favours the larger model."
    return Table.of("Tests between the models", ["Models", "Difference in c", "p"], cells, note)


def _clinical_check(training: Cohort) -> Section:
    rows = training.take(training.may_meet(_CLINICAL))
    factors = {name: [f for f in own if f is not _ISSUE] for name, own in _FACTORS.items()}
    models, left_out = _models(rows, factors)
    areas = [
        [name, ranged(c_statistic(model.log_odds, rows.event, rows.subject))]
        for name, model in models.items()
    ]
    return Section(
        title="The same models, on clinical complaints alone",
        text=(
            "These rows are the complaints whose primary issue is prescribing, procedures or"
            " treatment. Every complaint still counts in the history and as an outcome.",
            *left_out,
        ),
        tables=(
            odds_ratios("Odds ratios after a clinical complaint", models),
            Table.of(
                "Discrimination after a clinical complaint", ["Model", "c, uncorrected"], areas
            ),
        ),
    )
