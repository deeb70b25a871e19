"""PRONE-HP's thresholds: each profession's 90th percentile, and how well it predicts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from governance.calibration.percentiles import FEWEST, LOW_PREDICTIVE_VALUE, THRESHOLD_PERCENTILE
from governance.impact.disclosure import SMALLEST_GROUP
from interventions.vocabulary import REVIEW
from practitioners.vocabulary import PROFESSIONS
from reports.report import share
from scoring.engine.calendar import Mask
from scoring.engine.card import Card, Threshold
from studies.cohorts.cohort import Cohort
from studies.evaluation import cutoffs
from studies.evaluation.sample import Sample
from studies.evaluation.wording import per_cent
from studies.findings import Cell, Section, Table


@dataclass(frozen=True)
class Percentile:
    profession: str
    score: int
    # Of the flags that it would raise in the training rows, in per cent. None if they are too few.
    predictive_value: float | None

    @property
    def is_useful(self) -> bool:
        return (self.predictive_value or 0) >= LOW_PREDICTIVE_VALUE

    @property
    def threshold(self) -> Threshold:
        return Threshold(tier=REVIEW, at_least=self.score, professions=(self.profession,))


def percentiles(card: Card, training: Cohort) -> list[Percentile]:
    found = []
    for profession, sample in _by_profession(card, training):
        if sample.people() >= FEWEST:
            score = max(1, math.ceil(round(np.percentile(sample.scores, THRESHOLD_PERCENTILE), 8)))
            recent = sample.cohort.may_meet(card.timeline.TIER_WHEN)[sample.row]
            flagged = (sample.scores >= score) & recent
            risk = sample.risk(flagged) if sample.people(flagged) >= SMALLEST_GROUP else None
            if score <= sample.scores.max():
                found.append(Percentile(profession, score, per_cent(risk.value) if risk else None))
    return found


def thresholds(
    found: list[Percentile], fixed: Sequence[Threshold], leading: Card, for_all: bool
) -> list[Threshold]:
    """A profession that has a tier today keeps one, or a better card would end its flags."""
    settled = {profession for each in fixed for profession in each.professions or ()}
    flagged_today = {name for name in leading.professions if leading.thresholds_for(name)}
    wanted = [
        each.threshold
        for each in found
        if each.profession not in settled
        and (for_all or each.is_useful or each.profession in flagged_today)
    ]
    return [*fixed, *wanted]


def without_a_tier(card: Card, training: Cohort) -> Iterator[str]:
    if any(
        not card.thresholds_for(name) and training.may_meet({"profession": (name,)}).any()
        for name in card.professions
    ):
        yield (
            f"A profession with under {FEWEST} people in the training rows gets no threshold of"
            f" its own. Nor does one in which under {LOW_PREDICTIVE_VALUE}% of the flags were"
            " followed by a complaint, unless it has a tier today or the settings ask for one."
        )


def section(card: Card, paper: Card, found: list[Percentile], test: Cohort) -> Section:
    samples = dict(_by_profession(card, test))
    rows: list[list[Cell]] = []
    for each in found:
        cells: list[Cell] = [None] * (1 + len(cutoffs.MEASURES))
        if sample := samples.get(each.profession):
            reached = sample.scores >= each.score
            if _can_be_shown(sample, reached):
                accuracy = sample.accuracy_of(reached)
                cells = [sample.people(reached), *cutoffs.accuracy_cells(accuracy)]
        printed = paper.predictive_values.get(each.profession)
        rows.append([PROFESSIONS[each.profession], each.score, *cells, printed])
    accuracy_table = Table.of(
        f"Accuracy at each profession's {THRESHOLD_PERCENTILE}th percentile",
        ["Profession", "From score", "Practitioners", *cutoffs.MEASURES, share("The paper's PPV")],
        rows,
        f"In the test rows, allowing for those who were not followed to the end. {cutoffs.KEY}",
    )
    tier_table = Table.of(
        "Which professions have a tier",
        ["Profession", "Percentile", share("PPV of flags from there"), "Tier from score"],
        [
            [
                PROFESSIONS[each.profession],
                each.score,
                each.predictive_value,
                next((t.at_least for t in card.thresholds_for(each.profession)), None),
            ]
            for each in found
        ],
        "In the training rows. A flag also needs a complaint in the last two years.",
    )
    text = (
        f"Each percentile is of everyone registered in the training rows, and takes {FEWEST} of"
        " them. Where many share that score, more than a tenth reach it."
    )
    tables = (accuracy_table, tier_table) if found else ()
    return Section(title="A threshold for each profession", text=(text,), tables=tables)


def _can_be_shown(sample: Sample, reached: Mask) -> bool:
    sizes = [sample.people(side) for side in (reached, ~reached)]
    return not any(0 < size < SMALLEST_GROUP for size in sizes)


def _by_profession(card: Card, rows: Cohort) -> Iterator[tuple[str, Sample]]:
    sample = Sample.of(rows, rows.scores(card))
    for profession in card.professions:
        if (theirs := rows.may_meet({"profession": (profession,)})).any():
            yield profession, sample.among(theirs)
