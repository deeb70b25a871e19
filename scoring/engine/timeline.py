"""What every kind of subject has: registered facts, and a timeline that works them out."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar

import numpy as np

from scoring.engine.calendar import LAST_DAY, NEVER, Days
from scoring.engine.columns import Column, Facts
from scoring.engine.conditions import When

YES_OR_NO = {"yes": "Yes", "no": "No"}


class Shape(Enum):
    CATEGORY = auto()
    NUMBER = auto()
    CODES = auto()


@dataclass(frozen=True)
class Fact:
    """Something that a card may ask about a subject. Both functions take the timeline."""

    label: str
    shape: Shape
    values: Callable[[Any], Column]
    choices: Mapping[str, str] | None = None
    unit: str = ""
    # For a fact that moves with time alone: the next day on which it does.
    changes_on: Callable[[Any], Days] | None = None


class Timeline:
    """Subjects' records, seen from a day. Each row has its own day, and a subject may repeat."""

    FACTS: ClassVar[Mapping[str, Fact]]
    # These hold for every card, so that no version can loosen them.
    SCORED_WHEN: ClassVar[When]
    TIER_WHEN: ClassVar[When]
    NO_TIER_REASON: ClassVar[str]

    def __init__(self, records: Mapping[str, list[Any]], on: Days | np.datetime64) -> None:
        self.records = records
        self.ids = np.array(records["id"], np.int64)
        self.on: Days = np.broadcast_to(on, self.ids.shape)

    def facts(self, names: Iterable[str]) -> Facts:
        return Facts({name: self.FACTS[name].values(self) for name in sorted(names)})

    def next_change(self, names: Iterable[str]) -> Days:
        """The first later day on which one of these facts changes by time alone, or NaT."""
        soonest = np.full(len(self.ids), NEVER)
        for name in names:
            if changes_on := self.FACTS[name].changes_on:
                soonest = np.fmin(soonest, changes_on(self))
        return np.where(soonest <= LAST_DAY, soonest, NEVER)

    def if_ahead(self, day: Days) -> Days:
        return np.where(day > self.on, day, NEVER)


def yes_or_no(answers: Any) -> Column:
    return Column(answers.astype(np.int64), ["no", "yes"])
