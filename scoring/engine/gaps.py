"""Why a factor's points are a range, and so what would settle them."""

from enum import StrEnum
from typing import NamedTuple

from scoring.engine.calendar import Mask
from scoring.engine.card import Card, Factor, Provenance
from scoring.engine.columns import Facts
from scoring.engine.conditions import AboveCutoff
from scoring.engine.points import FactorPoints


class Lack(StrEnum):
    INPUT = "input"  # of the subject's record
    FIGURE = "figure"  # of the card: a cell that is not published, or a cut-off that is not set


class Gap(NamedTuple):
    lack: Lack
    text: str
    fact: str = ""  # for a missing input


def gaps(card: Card, factor: Factor, points: FactorPoints, facts: Facts) -> dict[Gap, Mask]:
    """Each cause of a range in this factor, with the rows that it holds for."""
    ranged = points.low < points.high
    if not ranged.any():
        return {}
    level_known = points.possible.sum(axis=0) == 1
    found: dict[Gap, Mask] = {}

    def add(gap: Gap, rows: Mask) -> None:
        found[gap] = found[gap] | rows if gap in found else rows

    for level, possible in zip(factor.outcomes, points.possible & ranged, strict=True):
        if not possible.any():
            continue
        given = "set" if level.provenance is Provenance.LOCAL else "published"
        unpublished = f"{factor.name}: no exact points are {given} for “{level.label}”"
        add(Gap(Lack.FIGURE, unpublished), possible & level_known)
        undecided = possible & ~level_known
        for name, test in level.when.items():
            label, missing = card.timeline.FACTS[name].label, facts.columns[name].missing
            add(Gap(Lack.INPUT, f"{label}: not recorded", name), undecided & missing)
            if isinstance(test, AboveCutoff) and card.cutoffs.get(name) is None:
                add(Gap(Lack.FIGURE, f"{label}: this hospital's cut-off is not set"), undecided)
    return found
