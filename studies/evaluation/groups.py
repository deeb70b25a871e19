"""The same measures by profession, sex, age and training."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from governance.impact.disclosure import SMALLEST_GROUP, pooled
from governance.impact.survey import AGE_BANDS
from practitioners.vocabulary import PROFESSIONS, SEXES, TRAINING
from scoring.engine.calendar import Mask
from scoring.engine.card import Kind, RiskBand
from studies.cohorts.cohort import Rows
from studies.evaluation import bands, cutoffs, wording
from studies.evaluation.disclosure import hidden_cells
from studies.evaluation.sample import Sample
from studies.findings import Cell, Table
from studies.levels import NOT_RECORDED
from studies.stats.censored import Accuracy
from studies.stats.roc import Estimate

CHOICES = {"profession": PROFESSIONS, "sex": SEXES, "age": {}, "training": TRAINING}
SMALLER = "smaller groups"
BLANKS = f"A figure is blank where it would rest on, or give away, under {SMALLEST_GROUP} people."


@dataclass(frozen=True)
class Group:
    label: str
    sample: Sample
    c: Estimate | None
    by_tier: Mapping[str, Accuracy]


def by_trait(sample: Sample, rules: Mapping[str, Mask]) -> dict[str, list[Group]]:
    """A trait in which the rows do not differ, or too few do, has no entry."""
    found = {}
    for trait in CHOICES:
        parts = _parts(sample, trait) if trait in sample.cohort.patterns.columns else {}
        if len(parts) > 1:
            found[trait] = [
                _group(label, sample.among(patterns[sample.cohort.pattern_of]), rules)
                for label, patterns in parts.items()
            ]
    return found


def _group(label: str, sample: Sample, rules: Mapping[str, Mask]) -> Group:
    by_tier = {name: sample.accuracy_of(rule[sample.pattern_of]) for name, rule in rules.items()}
    c = sample.discrimination() if sample.people(sample.outcomes) >= SMALLEST_GROUP else None
    return Group(label, sample, c, by_tier)


def _parts(sample: Sample, trait: str) -> dict[str, Mask]:
    """Each group's patterns, with the small groups as one."""
    column, names = sample.cohort.patterns.columns[trait], list(CHOICES[trait].values())
    if trait == "age":
        ages = AGE_BANDS[Kind.EPISODE if sample.cohort.rows is Rows.EPISODES else Kind.PRACTITIONER]
        names, starts = [name.capitalize() for name in ages], list(ages.values())[1:]
        column = column.map(lambda age: names[bisect_right(starts, age)])
    else:
        column = column.map(CHOICES[trait].get)
    labels = np.array([value or NOT_RECORDED for value in column.values])
    parts = {name: (labels == name)[column.codes] for name in [*names, NOT_RECORDED]}

    def people(patterns: Mask) -> int:
        return sample.people(patterns[sample.pattern_of])

    sizes = {name: size for name, patterns in parts.items() if (size := people(patterns))}
    small = pooled(sizes)
    shown = {name: parts[name] for name in sizes if name not in small}
    if not small:
        return shown
    # One person can pass through several ages, so a pool may be smaller than its parts' sum.
    while shown and people(np.any([parts[name] for name in small], axis=0)) < SMALLEST_GROUP:
        small.add(smallest := min(shown, key=sizes.__getitem__))
        del shown[smallest]
    named = [name for name in sizes if name in small and sizes[name] >= SMALLEST_GROUP]
    label = " and ".join([*named, SMALLER]) if named else SMALLER.capitalize()
    return shown | {label: np.any([parts[name] for name in small], axis=0)}


def tables(
    trait: str,
    groups: Sequence[Group],
    ends: Sequence[bands.Ends],
    stated: Sequence[RiskBand],
    rules: Mapping[str, Mask],
) -> Iterator[Table]:
    yield _overview(trait, groups, stated)
    if len(ends) > 1:
        yield _risks(trait, groups, ends)
    if rules:
        yield _flags(trait, groups, rules)


def _overview(trait: str, groups: Sequence[Group], stated: Sequence[RiskBand]) -> Table:
    rows = [
        [
            group.label,
            group.sample.people(),
            *wording.c_cells(group.c),
            wording.share_text(group.sample.risk()),
            wording.range_text(bands.mean_risk(bands.stated_risks(stated, group.sample.scores))),
        ]
        for group in groups
    ]
    columns = [trait.title(), "People", "c", wording.INTERVAL, "Risk here", "The card's risk"]
    note = (
        f"Groups of under {SMALLEST_GROUP} people are pooled with the next smallest. c is blank"
        f" where under {SMALLEST_GROUP} had the outcome."
    )
    return Table.of(f"Ranking and risk by {trait}", columns, rows, note)


def _risks(trait: str, groups: Sequence[Group], ends: Sequence[bands.Ends]) -> Table:
    measured = {group.label: bands.measure(group.sample, ends) for group in groups}
    cells = [(label, band) for label, row in measured.items() for band in row]
    hidden = hidden_cells({(label, band.scores): band.people for label, band in cells})
    rows: list[list[Cell]] = [
        [label, *(None if (label, b.scores) in hidden else wording.share_text(b.risk) for b in row)]
        for label, row in measured.items()
    ]
    columns = [trait.title(), *(f"Score {band.label}" for band in measured[groups[0].label])]
    note = f"If the card is fair, one score means one risk in every group. {BLANKS}"
    return Table.of(f"Risk by score and {trait}", columns, rows, note)


def _flags(trait: str, groups: Sequence[Group], rules: Mapping[str, Mask]) -> Table:
    # The cells are those in no tier, and in each tier but no higher.
    height = np.sum(list(rules.values()), axis=0)
    sizes = {
        (group.label, n): group.sample.people(height[group.sample.pattern_of] == n)
        for group in groups
        for n in range(len(rules) + 1)
    }
    # Tiers are shown cumulatively, so a cell is the difference of the two rows at its edges.
    hidden = {(label, n + edge) for label, n in hidden_cells(sizes) for edge in (0, 1)}
    rows: list[list[Cell]] = []
    for place, (tier, patterns) in enumerate(rules.items(), 1):
        for group in groups:
            flagged, *accuracy = cutoffs.accuracy_cells(group.by_tier[tier])
            rate = group.sample.share(patterns[group.sample.pattern_of])
            shown = [None] * len(accuracy) if (group.label, place) in hidden else accuracy
            rows.append([f"{tier}: {group.label}", flagged, wording.share_interval(rate), *shown])
    flagged_column, *others = cutoffs.MEASURES
    columns = [f"Tier and {trait}", flagged_column, wording.INTERVAL, *others]
    table = Table.of(f"Flag rates and accuracy by {trait}", columns, rows, BLANKS)
    return table.charted("ROWS", "Flagged (%)", ["Flagged"])
