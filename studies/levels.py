"""Which level of a factor each row is at, and which levels have too few rows to stand alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from core.errors import Refused
from governance.impact.disclosure import SMALLEST_GROUP
from scoring.engine.calendar import Integers
from scoring.engine.card import ABSENT, Factor, Level, Provenance
from scoring.engine.columns import Facts
from scoring.engine.conditions import Between, Cutoffs
from scoring.engine.points import factor_points
from scoring.engine.practitioners import MAY_BE_BLANK, RECORDED, PractitionerTimeline
from studies.cohorts.cohort import Cohort, Rows, count_people

NOT_RECORDED = "Not recorded"
FEWEST_EVENTS = 5
# Events more or fewer than the other level's rate would give.
BEYOND_CHANCE = 20


def level_of(factor: Factor, facts: Facts, cutoffs: Cutoffs) -> Integers:
    """A place in `factor.outcomes`, or the place after them where a blank leaves it open."""
    possible = factor_points(factor, facts, cutoffs).possible
    return np.where(possible.sum(axis=0) == 1, possible.argmax(axis=0), len(factor.outcomes))


def with_a_level_for_blanks(factor: Factor) -> Factor | None:
    """None for a factor of which a card cannot ask whether it is blank."""
    blankable = [name for name in factor.facts if name in MAY_BE_BLANK]
    if len(blankable) != 1:
        return None
    (name,), asks = blankable, f"{blankable[0]}_recorded"
    # What else its levels test, such as being a doctor for a specialty, must be one thing.
    rest = [{n: t for n, t in c.when.items() if n != name} for c in factor.levels if name in c.when]
    if asks in factor.facts or any(each != rest[0] for each in rest):
        return None
    known = [
        level.but(when={**level.when, asks: ("yes",)}) if name in level.when else level
        for level in factor.levels
    ]
    label = f"{PractitionerTimeline.FACTS[name].label} not recorded" if rest[0] else NOT_RECORDED
    blank = Level(
        label=label, when={**rest[0], asks: ("no",)}, points=0, provenance=Provenance.LOCAL
    )
    return factor.but(levels=[*known, blank])


def is_for_blanks(level: Level) -> bool:
    return any(level.when.get(asks) == ("no",) for asks in RECORDED)


@dataclass
class Grouping:
    """One factor's levels in the training rows. Levels of one group share a coefficient."""

    factor: Factor
    cohort: Cohort
    level_of: Integers  # by pattern
    notes: list[str] = field(default_factory=list)
    unmeasured: set[int] = field(default_factory=set)  # levels that the card can only bound
    reference: int = 0

    def __post_init__(self) -> None:
        self.labels = [*(level.label for level in self.factor.outcomes), NOT_RECORDED]
        self.group_of = np.arange(len(self.labels))
        self._by_row = self.level_of[self.cohort.pattern_of]
        self._people: dict[tuple[int, ...], int] = {}
        cohort, size = self.cohort, len(self.labels)
        days = cohort.stop - cohort.start if cohort.rows is Rows.PERIODS else None
        self._exposure = np.bincount(self._by_row, days, size)
        self._events = np.bincount(self._by_row[cohort.event], minlength=size)

    @property
    def groups(self) -> list[int]:
        """Those with rows, each known by one of its levels."""
        return sorted({int(group) for group in self.group_of[self._exposure > 0]})

    def members(self, group: int) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.group_of == group).tolist())

    def label(self, group: int) -> str:
        """Without the unmeasured levels, or it would show that they hold somebody."""
        return "; ".join(self.labels[n] for n in self.members(group) if n not in self.unmeasured)

    def people(self, group: int) -> int:
        if (levels := self.members(group)) not in self._people:
            rows = np.flatnonzero((self.group_of == group)[self._by_row])
            self._people[levels] = count_people(self.cohort.subject[rows])
        return self._people[levels]

    def events(self, group: int) -> int:
        return int(self._events[self.group_of == group].sum())

    def exposure(self, group: int) -> float:
        """Days for periods, and otherwise rows."""
        return float(self._exposure[self.group_of == group].sum())

    def join(self, group: int, other: int) -> None:
        self.group_of[self.group_of == group] = self.group_of[other]

    def settle(self, reference: str | None, same: Mapping[str, str]) -> None:
        for label, other in same.items():
            self.join(self.labels.index(label), self.labels.index(other))
        lacking = [n for n in range(len(self.factor.levels)) if not self.exposure(self.group_of[n])]
        scarce, sound = {*lacking}, set[int]()
        while len(self.groups) > 1 and (unchecked := {*self.groups} - sound):
            group = min(sorted(unchecked), key=self.exposure)
            if self.people(group) < SMALLEST_GROUP:
                scarce.update(self.members(group))
                sound.discard(self._absorb(group))
            elif (fault := self._fault(group)) and not self._stands_out(group):
                sound.discard(self._pool(group, fault))
            else:
                sound.add(group)
        for level in lacking:
            self._absorb(level)
        # One sentence for nobody and for a few, which must not be told apart.
        if (named := sorted(scarce - {len(self.labels) - 1})) and len(self.groups) > 1:
            levels = ", ".join(f"“{self.labels[level]}”" for level in named)
            self.notes.append(f"{self.factor.name}: too few people to measure are at {levels}.")
        wanted = reference or (ABSENT.label if self.factor.looks_for_codes else self.labels[0])
        first = int(self.group_of[self.labels.index(wanted)])
        self.reference = first if first in self.groups else max(self.groups, key=self.exposure)

    def _absorb(self, group: int) -> int:
        """A range of numbers takes its neighbour's points. Anything else is left unmeasured."""
        others = [each for each in self.groups if each != group]
        if (into := self._neighbour(group, others)) is None:
            into = max(others, key=self.exposure)
            self.unmeasured.update(self.members(group))
        self.join(group, into)
        return into

    def _fault(self, group: int) -> str:
        events, others = self.events(group), self.exposure(group) - self.events(group)
        if not events or not others:
            return "has only events" if events else "has no events"
        if events < FEWEST_EVENTS:
            return "has too few events"
        return "has too few rows without an event" if others < FEWEST_EVENTS else ""

    def _nearest(self, group: int) -> int:
        """Its neighbour, or else the level whose rate is most like its own."""
        others = [each for each in self.groups if each != group]
        if (into := self._neighbour(group, others)) is None:
            into = min(others, key=lambda each: abs(self._rate(each) - self._rate(group)))
        return into

    def _is_beyond_chance(self, group: int) -> bool:
        expected = self._rate(self._nearest(group)) * self.exposure(group)
        return abs(expected - self.events(group)) >= BEYOND_CHANCE

    def _stands_out(self, group: int) -> bool:
        """Its few events are a finding, which pooling would erase."""
        return 0 < self._rate(group) < 1 and self._is_beyond_chance(group)

    def _pool(self, group: int, fault: str) -> int:
        if len(self.groups) == 2 and self._is_beyond_chance(group):
            # The fact has probably been written from the outcome.
            raise Refused(
                f"{self.factor.name}: “{self.label(group)}” {fault} in the training rows. The"
                " factor separates those with the outcome from the rest, so its effect has no"
                " finite estimate. Check how it is recorded."
            )
        into = self._nearest(group)
        self.notes.append(
            f"{self.factor.name}: “{self.label(group)}” {fault} in the training rows, so it was"
            f" fitted together with “{self.label(into)}”."
        )
        self.join(group, into)
        return into

    def _rate(self, group: int) -> float:
        return self.events(group) / self.exposure(group)

    def _neighbour(self, level: int, groups: list[int]) -> int | None:
        """For a range of numbers, the nearest other range, and the lower of two."""
        ranges = [
            place
            for place, each in enumerate(self.factor.levels)
            if any(isinstance(test, Between) for test in each.when.values())
        ]
        near = [place for place in ranges if self.group_of[place] in groups]
        if level not in ranges or not near:
            return None
        return int(self.group_of[min(near, key=lambda place: abs(place - level))])
