"""Forewarn's own derivation: a short card that uses no sex, age or country of training."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.errors import Refused
from core.progress import Progress, part
from practitioners.vocabulary import PROFESSIONS
from scoring import cards
from scoring.engine.calendar import Integers
from scoring.engine.card import Card
from scoring.engine.practitioners import PractitionerTimeline
from studies.cohorts.cohort import Cohort, Floats, Scope
from studies.cohorts.records import Register
from studies.cohorts.splitting import split
from studies.design import FEWEST_EVENTS, design, require_events
from studies.evaluation.sample import discrimination
from studies.evaluation.wording import gain_interval
from studies.findings import Findings, Section
from studies.plan import EVERY_PROFESSION, Plan
from studies.recipes import RECIPES, common
from studies.recipes.fair_candidates import FACTS, GAP, YEARS
from studies.recipes.fair_points import MOST_FACTORS, Points, fair_points
from studies.recipes.logistic_model import (
    Model,
    bootstrapped,
    characteristics,
    odds_ratios,
    optimism_table,
    points_section,
)

COUNT_ONLY = "The number of complaints alone"
WITH_YEARS, WITHOUT_YEARS = (f"The recipe {how} years registered" for how in ("with", "without"))

_PRONE = cards.published("prone")


def derive(
    records: Register,
    plan: Plan,
    leading: Card,
    progress: Progress,
    leaders: Mapping[str, Card] | None = None,
) -> Findings:
    """It must beat `leading`, where that leads. The other `leaders` are shown beside it."""
    registered = {*records.timeline.category("profession").cells()}
    everyone = [name for name in PROFESSIONS if name in registered]
    professions = everyone if plan.profession == EVERY_PROFESSION else [plan.profession]
    template, rivals = _template(professions, plan), _rivals(professions, leaders or {})
    leading = leading.but(applies_when=rivals.pop(leading.slug, leading).applies_when)
    rows = split(records, _scope(template, [leading, *rivals.values()]), plan)
    require_events(rows.training, "training rows", FEWEST_EVENTS)

    progress("Choosing factors and points", 0.3)
    points = fair_points(rows.training, professions, years=plan.years_registered)
    card = common.drafted(template, points.factors, rows.training) if points.factors else None
    comparators = {
        COUNT_ONLY: np.array(rows.test.fact("complaints").cells(), np.float64),
        **{
            f"{rival.name}, where it leads": _where_it_applies(rival, rows.test)
            for rival in rivals.values()
        },
    }
    sections, left_out = [], []
    results: dict[str, object] = {"log_odds_of_a_point": points.unit}
    if card:
        progress("Measuring what years registered adds", 0.4)
        other = fair_points(rows.training, professions, years=not plan.years_registered)
        theirs = other.scores(rows.test)
        comparators[WITHOUT_YEARS if plan.years_registered else WITH_YEARS] = theirs.astype(float)
        sections = [_method(points), _years(points, other, rows.test, plan)]
        try:
            model = _refitted(card, rows.training)
        except Refused as refusal:
            left_out.append(f"The odds ratios were left out. {refusal}")
        else:
            scores = rows.training.scores(card)
            sections += _model_sections(model, scores, plan, part(progress, 0.5, 0.9))
            left_out += [f"For the odds ratios only: {note}" for note in model.design.notes]
            results["coefficients"] = model.coefficients
    if points.unused:
        names = "; ".join(PractitionerTimeline.FACTS[fact].label for fact in points.unused)
        left_out.append(f"These were tried, and added too little: {names}.")
    progress("Testing the card", 0.9)
    return common.conclude(
        title=RECIPES["fair"].title,
        records=records,
        plan=plan,
        split=rows,
        card=card,
        leading=leading,
        comparators=comparators,
        sections=sections,
        left_out=left_out,
        results=results,
    )


def _template(professions: Sequence[str], plan: Plan) -> Card:
    """Its factors are PRONE's, so that the new tiers hold as many as PRONE's would."""
    own = "" if plan.profession == EVERY_PROFESSION else plan.profession
    return _PRONE.but(
        slug=f"fair-{own.replace('_', '-')}" if own else "fair",
        name=f"Fair card: {PROFESSIONS[own]}" if own else "Fair card",
        summary="The risk that a practitioner who has drawn a complaint draws another. It uses no"
        " sex, age or country of training, and was fitted on those aged up to 65.",
        citation="Derived from this agency's records by Forewarn's fair recipe",
        doi=None,
        applies_when={**_PRONE.applies_when, "profession": tuple(professions)},
        population=None,
    )


def _scope(template: Card, rivals: Sequence[Card]) -> Scope:
    """As in PRONE, those over 65 are left out: they may have retired unseen."""
    scope = Scope.of(template.but(population=_PRONE.population), *rivals)
    return replace(scope, asked=(*scope.asked, dict.fromkeys(FACTS, ())))


def _rivals(professions: Sequence[str], leaders: Mapping[str, Card]) -> dict[str, Card]:
    """By slug, each narrowed to those of the professions for which it leads."""
    theirs = {name: leaders[name] for name in professions if name in leaders}
    rivals = {}
    for slug, card in {card.slug: card for card in theirs.values()}.items():
        led = [name for name in card.professions if theirs.get(name) == card]
        if led:
            rivals[slug] = card.but(applies_when={**card.applies_when, "profession": tuple(led)})
    return rivals


def _where_it_applies(card: Card, rows: Cohort) -> Floats:
    return np.where(rows.may_meet(card.applies_when), rows.scores(card), np.nan)


def _method(points: Points) -> Section:
    text = (
        "The recipe tried counts of complaints over one, two and five years and in all, the gap"
        " between the latest two, issues, years registered, specialty and profession. It never"
        " sees sex, age or country of training.",
        "Its logistic model starts from what the published cards expect, and moves away as far as"
        " the training rows justify. A higher count never has fewer points. Levels with the same"
        f" points were joined, and at most {MOST_FACTORS} factors were kept.",
        f"Each point multiplies the odds by about {np.exp(points.unit):.2f}. The tiers hold about"
        " as many as PRONE's would. Once approved, it runs in shadow until it is made to lead.",
    )
    return Section(title="How the card was made", text=text)


def _years(points: Points, other: Points, test: Cohort, plan: Plan) -> Section:
    offered, withheld = (points, other) if plan.years_registered else (other, points)
    said = "Years registered earned no points, so it adds nothing here."
    if any(YEARS in factor.facts for factor in offered.factors) and (
        gain := discrimination(test, offered.scores(test), withheld.scores(test))
    ):
        said = (
            f"Using years registered changes c on the test rows by {gain.value:+.3f}"
            f" (95% interval {gain_interval(gain)})."
        )
    advice = (
        "It tracks age, so look at the flag rates by age. The study can be run without it."
        if plan.years_registered
        else "It tracks age, and was left out of this card as asked."
    )
    return Section(title="What years registered adds", text=(said, advice))


def _refitted(card: Card, training: Cohort) -> Model:
    same = {f.name: {f.levels[-1].label: f.levels[-2].label} for f in card.factors if f.name == GAP}
    lowest = {
        factor.name: min(factor.outcomes, key=lambda level: level.low).label
        for factor in card.factors
    }
    return Model.of(design(card.factors, training, references=lowest, same=same))


def _model_sections(
    model: Model, scores: Integers, plan: Plan, progress: Progress
) -> list[Section]:
    name = "The card's levels"
    fixed = "The levels are held fixed, so this misses the optimism of choosing them."
    tables = (
        characteristics(model.design, "Another complaint"),
        odds_ratios("Odds ratios for another complaint within two years", {name: model}),
        optimism_table({name: bootstrapped(model.design, plan, progress)}, fixed),
    )
    text = (
        "This is an ordinary logistic model of the card's levels. The points differ from it: they"
        " were shrunk where rows are few, and allow for the calendar year.",
    )
    return [
        Section(title="The card's levels, refitted", text=text, tables=tables),
        points_section(model, scores),
    ]
