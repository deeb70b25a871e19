"""Sentences on the groups that a card serves worse, or flags more."""

from collections.abc import Iterator

from governance.impact.disclosure import SMALLEST_GROUP
from studies.evaluation.appraisal import Appraisal
from studies.evaluation.groups import SMALLER, Group
from studies.evaluation.wording import per_cent
from studies.levels import NOT_RECORDED

# The usual sign of unequal treatment: one group's rate is under four fifths of another's.
FOUR_FIFTHS = 0.8
PEOPLE = {
    "Female": "women",
    "Male": "men",
    "Other": "those of another sex",
    "Domestic": "those trained at home",
    "International": "those trained abroad",
}


def _who(trait: str, label: str) -> str:
    first, joiner, rest = label.partition(" and ")
    return (f"those aged {first.lower()}" if trait == "age" else PEOPLE[first]) + joiner + rest


def unevenness(found: Appraisal, poor_c: float) -> Iterator[str]:
    for trait, groups in found.groups.items():
        named = [g for g in groups if not g.label.startswith((NOT_RECORDED, SMALLER.capitalize()))]
        weak = [g.label for g in named if g.c and g.c.high < min(found.c.low, poor_c)]
        if weak:
            yield f"By {trait}, it ranks poorly within: {'; '.join(weak)}."
        if trait != "profession" and len(named) > 1:
            yield from _uneven(found, trait, named)


def _uneven(found: Appraisal, trait: str, groups: list[Group]) -> Iterator[str]:
    """Of the lowest tier at which the rates clearly differ."""
    for tier, patterns in found.rules.items():
        rates = {g.label: g.sample.share(patterns[g.sample.pattern_of]) for g in groups}
        least = min(groups, key=lambda group: rates[group.label].high)
        most = max(groups, key=lambda group: rates[group.label].low)
        low, high = rates[least.label], rates[most.label]
        flagged = most.sample.people(patterns[most.sample.pattern_of])
        if (
            low.high < high.low
            and low.value < FOUR_FIFTHS * high.value
            and flagged >= SMALLEST_GROUP
        ):
            risks = [per_cent(r.value) for g in (most, least) if (r := g.sample.risk())]
            yield (
                f"Flags fall unevenly by {trait}: “{tier}” takes in {per_cent(high.value):g}% for"
                f" {_who(trait, most.label)} and {per_cent(low.value):g}% for"
                f" {_who(trait, least.label)}"
            ) + (f", whose risks were {risks[0]:g}% and {risks[1]:g}%." if risks[1:] else ".")
            return
