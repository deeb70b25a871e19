"""The five published cards, from which `init` makes each card's first version."""

import math
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from scoring.engine.card import Card, Level

SLUGS = ["prone", "prone-hp", "prone-pharm", "pca", "charlson"]


class Scale(NamedTuple):
    """How a paper turns hazard ratios into points, and the most that they add up to."""

    multiplier: float
    maximum: int

    def points(self, hazard_ratio: float) -> int:
        return math.floor(self.multiplier * math.log(hazard_ratio) + 0.5)


# For the cards whose tables an agency can complete from the journal.
SCALES = {"prone-hp": Scale(6.0, 100), "prone-pharm": Scale(14.9, 98)}


@cache
def published(slug: str) -> Card:
    return Card.model_validate(tomllib.loads((files(__name__) / f"{slug}.toml").read_text("utf-8")))


def spans_the_others(level: Level) -> bool:
    """No paper has a row for a sex other than female or male, so its points span both."""
    return level.when == {"sex": ("other",)}
