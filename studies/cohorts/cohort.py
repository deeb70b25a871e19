"""The one table that every kind of study row goes into."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reports.dashboards.flag_rates import AGES
from scoring.engine.calendar import Integers, Mask
from scoring.engine.card import Card, Factor, Kind
from scoring.engine.columns import Column, Facts
from scoring.engine.conditions import NO, Between, When, ask, implies
from scoring.engine.points import Scores, score
from scoring.engine.practitioners import MAY_BE_BLANK

Floats = NDArray[np.float64]

FOLLOW_UP_YEARS = 2


class Rows(StrEnum):
    COMPLAINTS = "complaints"  # a day on which a practitioner drew a complaint
    PERIODS = "periods"  # a stretch of registration, in which no level changes
    EPISODES = "episodes"  # a finished stay that a physician judged

    @classmethod
    def suiting(cls, card: Card) -> "Rows":
        if card.subject is Kind.EPISODE:
            return cls.EPISODES
        for rows in (cls.COMPLAINTS, cls.PERIODS):
            if card.outcome == rows.outcome:
                return rows
        after_one = implies(card.applies_when, {"complaints": Between(at_least=1)})
        return cls.COMPLAINTS if after_one else cls.PERIODS

    @property
    def outcome(self) -> str:
        """As a card words it."""
        return {
            Rows.COMPLAINTS: "drew another complaint within two years of their last",
            Rows.PERIODS: "drew a complaint within two years",
            Rows.EPISODES: "were judged complex",
        }[self]

    @property
    def person(self) -> str:
        return "patient" if self is Rows.EPISODES else "practitioner"


@dataclass(frozen=True)
class Scope:
    """Who is studied, and all that will be asked about them."""

    rows: Rows
    applies_when: When
    population: When = field(default_factory=dict)
    asked: tuple[When, ...] = ()
    lead_in_years: int = 0  # of each practitioner's periods, which serve only as history

    @classmethod
    def of(
        cls, card: Card, *rivals: Card, factors: Iterable[Factor] = (), lead_in_years: int = 0
    ) -> Self:
        """Those whom the card is for. The rivals and factors can be put to the same rows."""
        asked = [when for each in (card, *rivals) for when in each.conditions.values()]
        asked += [level.when for factor in factors for level in factor.levels]
        population = card.population.when if card.population else {}
        return cls(Rows.suiting(card), card.applies_when, population, tuple(asked), lead_in_years)

    @property
    def conditions(self) -> list[When]:
        bands = [{"age": Between(at_least=age)} for age in AGES.values()]
        return [self.applies_when, self.population, *self.asked, *bands]

    @property
    def facts(self) -> set[str]:
        names = {name for when in self.conditions for name in when}
        if self.rows is Rows.EPISODES:
            return names | {"admitted", "sex"}
        names |= {"registered", "complaints_2y", "profession", "sex", "training"}
        return names | {f"{name}_recorded" for name in names.intersection(MAY_BE_BLANK)}


@dataclass(frozen=True)
class Cohort:
    """Rows are in order of subject and day. Days are counted from `origin`.

    A row's facts are those of day `start`. It is followed over `(start, stop]`, and `event` says
    whether a complaint came on day `stop`. For a stay, both are the day of discharge.
    """

    rows: Rows
    origin: date
    first: date
    last: date
    subject: Integers  # a number for each person, from 0
    start: Integers
    stop: Integers
    event: Mask
    patterns: Facts
    pattern_of: Integers
    # NaN where unknown: `clinical_hours` for periods, and `pccl` for stays.
    extras: Mapping[str, Floats] = field(default_factory=dict)
    left_out: Mapping[str, int] = field(default_factory=dict)  # people, by the reason
    # Shared with every part of the cohort, as the patterns are.
    _scored: dict[str, Scores] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.subject)

    @cached_property
    def events(self) -> int:
        return int(self.event.sum())

    @cached_property
    def people(self) -> int:
        return count_people(self.subject)

    def counts(self, prefix: str = "") -> dict[str, int]:
        counts = {f"{self.rows.person}s": self.people, "rows": len(self), "events": self.events}
        return {f"{prefix}{name}".capitalize(): count for name, count in counts.items()}

    @property
    def facts(self) -> Facts:
        """With a row for each row."""
        return Facts({name: self.fact(name) for name in self.patterns.columns})

    def fact(self, name: str) -> Column:
        return self.patterns.columns[name].take(self.pattern_of)

    def with_facts(self, facts: Facts) -> Self:
        """The same rows with other facts, such as imputed ones."""
        patterns, pattern_of = facts.patterns()
        return replace(self, patterns=patterns, pattern_of=pattern_of, _scored={})

    def pattern_scores(self, card: Card) -> Scores:
        if (document := card.model_dump_json()) not in self._scored:
            self._scored[document] = score(card, self.patterns)
        return self._scored[document]

    def scores(self, card: Card) -> Integers:
        """The low end, which sets the tier."""
        return self.pattern_scores(card).low[self.pattern_of]

    def may_meet(self, when: When) -> Mask:
        met: Mask = (ask(when, self.patterns, {}) != NO)[self.pattern_of]
        return met

    def take(self, kept: Mask) -> Self:
        if kept.all():
            return self
        rows = np.flatnonzero(kept)
        return replace(
            self,
            subject=self.subject[rows],
            start=self.start[rows],
            stop=self.stop[rows],
            event=self.event[rows],
            pattern_of=self.pattern_of[rows],
            extras={name: values[rows] for name, values in self.extras.items()},
        )

    def leaving_out(self, unwanted: Mask, why: str) -> Self:
        if not unwanted.any():
            return self
        left_out = {**self.left_out, why: count_people(self.subject[unwanted])}
        return replace(self.take(~unwanted), left_out=left_out)

    def within(self, scope: Scope) -> Self:
        cohort = self.take(self.may_meet(scope.applies_when))
        if self.rows is not Rows.EPISODES:
            registered = cohort.may_meet({"registered": ("yes",)})
            cohort = cohort.leaving_out(~registered, "Days outside their registration")
        inside = cohort.may_meet(scope.population)
        return cohort.leaving_out(~inside, "Time outside the population that the card is for")


def count_people(subject: Integers) -> int:
    """Of rows in order of subject."""
    return int(np.count_nonzero(subject[1:] != subject[:-1])) + bool(len(subject))
