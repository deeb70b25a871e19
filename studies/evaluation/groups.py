"""A sample's groups by profession, sex, age and training."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from governance.impact.disclosure import SMALLEST_GROUP, pooled
from governance.impact.survey import AGE_BANDS
from practitioners.vocabulary import PROFESSIONS, SEXES, TRAINING
from scoring.engine.calendar import Mask
from scoring.engine.card import Kind
from studies.cohorts.cohort import Rows
from studies.evaluation.sample import Sample
from studies.levels import NOT_RECORDED
from studies.stats.censored import Accuracy
from studies.stats.roc import Estimate

CHOICES = {"profession": PROFESSIONS, "sex": SEXES, "age": {}, "training": TRAINING}
SMALLER = "smaller groups"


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
