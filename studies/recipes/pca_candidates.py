"""The paper's candidate predictors that a stay's record holds, screened and filled in as it did."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from episodes.vocabulary import DESTINATIONS
from governance.calibration.percentiles import CUTOFF_PERCENTILE
from practitioners.vocabulary import SEXES
from scoring import cards
from scoring.engine.card import Factor
from scoring.engine.columns import Column, Facts
from scoring.engine.conditions import Cutoffs, Includes
from studies.cohorts.cohort import Cohort, Floats
from studies.design import Design
from studies.levels import level_of
from studies.recipes.factors import categories, ladder, level
from studies.stats.imputation import impute

MOST_MISSING = 0.25
STRONG_CORRELATION = 0.7

PAPER = cards.published("pca")
NOT_ON_RECORD = (
    "Of the paper's candidates, a stay's record has no living area, marital status, nationality,"
    " earlier care, intensive care, transfers, drugs at discharge, haemoglobin, platelets, sodium,"
    " interventions or other costs. Charlson's index is a comparator here, and not a candidate."
)

_CONDITIONS = {
    "Cancer": "B21 C00-C97 Z03.1",
    "Chronic obstructive pulmonary disease": "J44",
    "Dementia": "F00-F03 F05.0 F05.1",
    "Depression": "F20.4 F25.1 F31.3-F31.5 F32 F33 F41.2 F92.0",
    "Heart failure": "I50",
    "Pneumonia": "A48.1 B01.2 B05.2 J10.0 J11.0 J12-J18 J68.0 J69 J85.1 O74.0 U69.00",
    "Sepsis": "A02.1 A20.7 A22.7 A26.7 A32.7 A39.2-A39.4 A40 A41 A42.7 B37.7",
    "Stroke": "I63",
    "Substance abuse": "F10-F19",
    "Syncope": "R55",
}
# The published card has groups L and N.
_DRUGS = {
    "Alimentary or metabolic drug": "A",
    "Blood drug": "B",
    "Cardiovascular drug": "C",
    "Dermatological drug": "D",
    "Genito-urinary drug or sex hormone": "G",
    "Systemic hormone": "H",
    "Systemic anti-infective drug": "J",
    "Musculoskeletal drug": "M",
    "Antiparasitic drug": "P",
    "Respiratory drug": "R",
    "Sensory organ drug": "S",
    "Drug in ATC group V (various)": "V",
}
_COUNT_OF = {"diagnoses": "diagnosis_count", "admission_drugs": "drug_count"}


def _search(name: str, label: str, fact: str, codes: str) -> Factor:
    return Factor(name=name, levels=(level(label, {fact: Includes(includes=(*codes.split(),))}),))


CANDIDATES = [
    *PAPER.factors,
    categories("Sex", "sex", SEXES),
    categories("Destination", "destination", DESTINATIONS),
    ladder("Number of drugs at admission", "drug_count", [10], [0, 1]),
    *(_search(name, "Diagnosed", "diagnoses", codes) for name, codes in _CONDITIONS.items()),
    *(_search(name, "Taken at admission", "admission_drugs", c) for name, c in _DRUGS.items()),
]
REFERENCES = {"Age": "80 or over"}


def percentiles(training: Cohort) -> Cutoffs:
    known = {n: [v for v in training.fact(n).cells() if v is not None] for n in PAPER.cutoff_facts}
    return {
        name: round(float(np.percentile(values, CUTOFF_PERCENTILE)), 8)
        for name, values in known.items()
        if values
    }


def missing_shares(training: Cohort, cutoffs: Cutoffs) -> dict[str, float]:
    blanks = {
        f.name: level_of(f, training.patterns, cutoffs) == len(f.outcomes) for f in CANDIDATES
    }
    return {name: float(blank[training.pattern_of].mean()) for name, blank in blanks.items()}


def imputed(rows: Cohort, factors: Sequence[Factor], seed: int, *, with_outcome: bool) -> Cohort:
    """Chained equations fill single values. A list of codes comes from a stay with as many."""
    columns = dict(rows.facts.columns)
    wanted = {_COUNT_OF.get(name, name) for factor in factors for name in factor.facts}
    seen = {name: sorted({*columns[name].cells()} - {None}) for name in sorted(wanted)}
    seen = {name: values for name, values in seen.items() if values}
    # By rank, which tames skewed costs, and serves for categories too.
    ranks = [_ranks(columns[name], values) for name, values in seen.items()]
    filled = impute(np.column_stack([*ranks, rows.event & with_outcome]), seed=seed)
    for (name, values), places in zip(seen.items(), filled.T, strict=False):
        columns[name] = Column(places.astype(np.int64), values)
    rng = np.random.default_rng(seed)
    for name, count in _COUNT_OF.items():
        if count in seen:
            lists, sizes = columns[name], columns[count].codes
            codes = lists.codes.copy()
            for size in np.unique(sizes[lists.missing]):
                blank, alike = lists.missing & (sizes == size), ~lists.missing & (sizes == size)
                codes[blank] = rng.choice(codes[alike], blank.sum())
            columns[name] = Column(codes, lists.values)
    return rows.with_facts(Facts(columns))


def _ranks(column: Column, values: Sequence[object]) -> Floats:
    places = {value: place for place, value in enumerate(values)}
    return np.array([places.get(value, np.nan) for value in column.values])[column.codes]


def correlated(design: Design) -> dict[str, str]:
    """Of each strongly correlated pair of factors, the weaker alone, with the reason."""
    if not design.terms:
        return {}
    r = np.corrcoef(np.column_stack([design.by_row(), design.cohort.event]), rowvar=False)
    columns = design.columns
    # The share of the outcome's variance that the factor explains, less what chance would.
    strength = {
        name: r[own, -1] @ np.linalg.solve(r[np.ix_(own, own)], r[own, -1])
        - len(own) / len(design.cohort)
        for name, own in columns.items()
    }
    dropped: dict[str, str] = {}
    for strong, weak in combinations(sorted(columns, key=lambda name: -strength[name]), 2):
        link = abs(r[np.ix_(columns[strong], columns[weak])]).max()
        if link > STRONG_CORRELATION and strong not in dropped:
            dropped.setdefault(weak, f"Correlated with {strong} (r = {link:.2f}), and weaker")
    return dropped
