"""Makes fitted factors a whole card, with risks and thresholds from the training rows alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.errors import Refused
from governance.vetting import attributed
from practitioners.vocabulary import PROFESSIONS
from scoring.engine import tiers
from scoring.engine.card import Card, Factor, RiskBand, Threshold
from scoring.engine.checks import problems
from scoring.engine.receipt import span
from studies.cohorts.cohort import Cohort
from studies.evaluation import bands
from studies.evaluation.sample import Sample
from studies.evaluation.verdict import fitted_note
from studies.findings import Cell, Section, Table


def drafted(
    template: Card,
    factors: Sequence[Factor],
    training: Cohort,
    thresholds: Sequence[Threshold] | None = None,
) -> Card:
    """The template gives the name and scope. Its tiers keep their size, unless others are given."""
    compared = template.but(factors=factors).cutoff_facts
    card = template.but(
        factors=factors,
        cutoffs={name: value for name, value in template.cutoffs.items() if name in compared},
        notes=[fitted_note(training)],
        outcome=training.rows.outcome,
        risk_bands=[],
        thresholds=[],
        predictive_values={},
    )
    sample = Sample.of(training, training.scores(card))
    if thresholds is None:
        thresholds = _matching(template, sample)
    card = card.but(risk_bands=_risk_bands(card, sample), thresholds=thresholds)
    if found := problems(card):
        raise Refused(f"The fitted card cannot be used. {' '.join(found)}")
    return attributed(card)


def cutoff_flagging(scores: NDArray[Any], share: float) -> int:
    """The score from which the share flagged is nearest this. It spares the lowest, if it can."""
    values, counts = np.unique(scores, return_counts=True)
    flagged = np.cumsum(counts[::-1])[::-1] / len(scores)
    skipped = int(len(values) > 1)
    return int(values[skipped + np.argmin(abs(flagged[skipped:] - share))])


def _matching(template: Card, sample: Sample) -> list[Threshold]:
    """A tier goes if it held nobody, or if no score is left for it above the tier before."""
    before = sample.cohort.scores(template)[sample.row]
    kept: list[Threshold] = []
    for threshold in sorted(template.thresholds, key=lambda each: tiers.rank(each.tier)):
        theirs = sample.cohort.may_meet(threshold.when)[sample.row]
        whom = {*(threshold.professions or template.professions)}
        lower = [t for t in kept if not t.professions or whom.intersection(t.professions)]
        reached, scores = before[theirs] >= threshold.at_least, sample.scores[theirs]
        if reached.any():
            least = 1 + max((each.at_least for each in lower), default=int(scores.min()))
            at_least = max(cutoff_flagging(scores, float(reached.mean())), least)
            if at_least <= scores.max():
                kept.append(threshold.but(at_least=at_least))
    return kept


def _risk_bands(card: Card, sample: Sample) -> list[RiskBand]:
    """None, rather than one that would give the highest score the risk of the lowest."""
    ends = bands.joined(
        bands.card_ends(card, sample.scores),
        sample.scores,
        lambda these: sample.people(these & sample.outcomes) >= bands.ENOUGH_FOR_A_RISK,
    )
    if len(ends) < 2 or not sample.is_followed_in_full:
        return []
    return [band.local_risk for band in bands.measure(sample, ends) if band.local_risk]


def card_section(card: Card) -> Section:
    rows = [
        [factor.name, level.label, span(level.low, level.high)]
        for factor in card.factors
        for level in factor.levels
    ]
    ranged = any(level.low < level.high for factor in card.factors for level in factor.levels)
    note = "A range stands where the records could not measure a level. Tiers follow its low end."
    points = Table.of("Points", ["Factor", "Level", "Points"], rows, note if ranged else "")
    starts: list[list[Cell]] = [
        [tiers.TIERS[each.tier], each.at_least, _whom(each)] for each in card.thresholds
    ]
    tables = (points, Table.of("Tiers", ["Tier", "From score", "For"], starts))
    text = f"Its scores run from 0 to {card.maximum}{'' if starts else ', and it has no tier yet'}."
    return Section(title="The new card", text=(text,), tables=tables if starts else tables[:1])


def _whom(threshold: Threshold) -> str:
    return ", ".join(PROFESSIONS[name] for name in threshold.professions or ()) or "Everyone"
