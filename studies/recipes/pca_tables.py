"""The PCA paper's tables, for this hospital."""

from collections.abc import Iterator, Mapping

import numpy as np

from governance.impact.disclosure import SMALLEST_GROUP
from reports.numbers import percent
from reports.report import Column, share
from scoring import cards
from scoring.engine.card import Card
from scoring.engine.receipt import span
from studies.cohorts.cohort import Cohort, Floats
from studies.cohorts.splitting import Split
from studies.design import Design, has_events
from studies.evaluation import cutoffs, decisions, wording
from studies.evaluation.appraisal import FEWEST_EVENTS
from studies.evaluation.sample import Sample
from studies.findings import Cell, Section, Table
from studies.recipes.common import cutoff_flagging
from studies.recipes.logistic_model import REFERENCE, Model, ranged
from studies.stats.bootstrap import Optimism
from studies.stats.calibration import brier, calibration, overlap
from studies.stats.logistic import fit_logistic
from studies.stats.roc import c_statistic

CHARLSON = cards.published("charlson")
SHARE_FLAGGED = 0.3

_OURS = "The new card"


def comparators(rows: Cohort) -> dict[str, Floats]:
    return {CHARLSON.name: rows.scores(CHARLSON).astype(np.float64), "PCCL": rows.extras["pccl"]}


def candidates(
    missing: Mapping[str, float], dropped: Mapping[str, str], full: Design, corrected: Optimism
) -> Table:
    kept = {name: float(corrected.kept[own[0]]) for name, own in full.columns.items()}
    rows = [
        [
            name,
            None
            if 0 < min(blank, 1 - blank) * len(full.cohort) < SMALLEST_GROUP
            else percent(blank, 1),
            dropped.get(name, "Kept"),
            percent(kept[name], 1) if name in kept else None,
        ]
        for name, blank in missing.items()
    ]
    note = (
        "The selection was repeated on random samples of the patients. A factor that is kept in"
        " most of them is unlikely to be there by chance."
    )
    columns: list[Column | str] = [
        "Candidate",
        share("Missing"),
        "What became of it",
        share("How often kept"),
    ]
    return Table.of("Candidates", columns, rows, note)


def coefficients(model: Model, card: Card | None) -> Table:
    levels = [(f.name, level) for f in (card.factors if card else ()) for level in f.levels]
    points = {(name, level.label): span(level.low, level.high) for name, level in levels}
    rows = [
        [
            f"{name}: {label}",
            ranged(estimate, 2) if estimate else REFERENCE,
            points.get((name, label.split("; ")[0]), "0"),
        ]
        for (name, label), estimate in model.levels.items()
    ]
    return Table.of(
        "Coefficients and points",
        ["Level", "Coefficient (95% interval)", "Points"],
        [*rows, ["Intercept", ranged(model.fit.intercept, 2), None]],
    )


def validation(model: Model, corrected: Optimism, test: Cohort) -> Table:
    risk = model.fit.risks(model.design.by_row(test))
    fit, slope = calibration(risk, test.event, test.subject), corrected.slope
    c, error = c_statistic(risk, test.event, test.subject), brier(risk, test.event)
    rows: list[list[Cell]] = [
        ["c", f"{corrected.c.apparent:.3f}", ranged(corrected.c), ranged(c)],
        ["Brier score", f"{corrected.brier.apparent:.3f}", ranged(corrected.brier), f"{error:.3f}"],
        ["Calibration slope", "1.00", *(ranged(e, 2) if e else None for e in (slope, fit.slope))],
        ["Calibration in the large", "0.00", None, ranged(fit.in_the_large, 2)],
    ]
    note = (
        f"Selection was repeated in each of {corrected.replicates:,} bootstrap samples of patients."
        f" In {corrected.separated:,}, a level of the model was empty or separated the outcomes,"
        " and those give no slope. The test rows' blanks were imputed without their outcomes."
    )
    columns = ["Measure", "Training rows", "Corrected for overfitting", "Test rows"]
    return Table.of("The model's performance", columns, rows, note)


def beside_others(card: Card, rows: Split) -> Section:
    """Each score's cut-off and risks are learned in training. A sparse PCCL is left out."""
    sides = rows.training, rows.test
    scores = [{_OURS: side.scores(card), **comparators(side)} for side in sides]
    known = [~np.isnan(each["PCCL"]) for each in scores]
    text = "As in the paper, these tables leave out the stays that have no PCCL."
    if not all(
        has_events(side.take(k), FEWEST_EVENTS) for side, k in zip(sides, known, strict=True)
    ):
        text = "Too few stays have a PCCL for it to be compared."
        known = [np.ones(len(side), bool) for side in sides]
        for each in scores:
            del each["PCCL"]
    training, test = (
        {name: Sample.of(side.take(kept), values[kept]) for name, values in each.items()}
        for side, kept, each in zip(sides, known, scores, strict=True)
    )
    accuracy = Table.of(
        f"Flagging about {SHARE_FLAGGED:.0%} of stays",
        ("Score and rows", "From", *cutoffs.MEASURES, "Misclassified", "c"),
        _accuracy(card, training, test),
        cutoffs.KEY,
    )
    tables = accuracy, _decisions(training, test)
    return Section(title="Beside Charlson and PCCL", text=(text,), tables=tables)


def _accuracy(
    card: Card, training: Mapping[str, Sample], test: Mapping[str, Sample]
) -> Iterator[list[Cell]]:
    for name, learned in training.items():
        own = card.thresholds[0].at_least
        cutoff = own if name == _OURS else cutoff_flagging(learned.scores, SHARE_FLAGGED)
        for side, sample in {"training": learned, "test": test[name]}.items():
            flagged, c = sample.scores >= cutoff, sample.discrimination()
            wrong = wording.share_text(sample.share(flagged != sample.outcomes))
            cells = [*cutoffs.accuracy_cells(sample.accuracy(cutoff)), wrong]
            if any(0 < sample.people(each) < SMALLEST_GROUP for each in (flagged, ~flagged)):
                cells = [None] * len(cells)
            yield [f"{name}, {side}", cutoff, *cells, ranged(c) if c else None]


def _decisions(training: Mapping[str, Sample], test: Mapping[str, Sample]) -> Table:
    risks: dict[str, decisions.Rule] = decisions.rules(test[_OURS], (), {})
    for name, learned in training.items():
        if overlap(learned.scores, learned.outcomes):
            fit = fit_logistic(learned.scores[:, None], learned.outcomes, learned.cohort.subject)
            risks[name] = fit.risks(test[name].scores[:, None])
    return decisions.table("Decision curves on the test rows", test[_OURS], risks)
