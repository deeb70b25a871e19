"""A scorecard's document. It is only data: it names registered facts, and nothing in it is run."""

import re
from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import Annotated, TypeVar

from pydantic import Field

from practitioners.vocabulary import PROFESSIONS
from scoring.engine.conditions import AboveCutoff, Includes, Part, When
from scoring.engine.episodes import EpisodeTimeline
from scoring.engine.practitioners import PractitionerTimeline
from scoring.engine.tiers import EPISODE_TIERS, PRACTITIONER_TIERS
from scoring.engine.timeline import Timeline

Percent = Annotated[float, Field(ge=0, le=100)]
N = TypeVar("N", int, float)

_ALWAYS_KNOWN = re.compile(
    r"profession|complaints|(complaints|issues|primary_issues)_\d+y|\w+_recorded"
)


def _bounds(figure: N | tuple[N, N]) -> tuple[N, N]:
    return figure if isinstance(figure, tuple) else (figure, figure)


class Kind(StrEnum):
    """What a card scores."""

    PRACTITIONER = "practitioner"
    EPISODE = "episode"

    @property
    def tiers(self) -> Mapping[str, str]:
        return PRACTITIONER_TIERS if self is Kind.PRACTITIONER else EPISODE_TIERS


class Provenance(StrEnum):
    PRINTED = "printed"
    DERIVED = "derived"
    BOUNDED = "bounded"
    LOCAL = "local"


PROVENANCES = {
    Provenance.PRINTED: "the paper prints these points",
    Provenance.DERIVED: "worked out from a printed hazard ratio, by the paper's own formula",
    Provenance.BOUNDED: "the paper's wording only limits the points, so they are a range",
    Provenance.LOCAL: "set by this agency",
}


class Origin(StrEnum):
    """How a card's points, taken together, stand to a paper's."""

    PUBLISHED = "published"
    ADAPTED = "adapted"
    LOCAL = "local"


class Level(Part):
    """One cell of the card's table. Its points are two bounds where no figure is published."""

    label: str
    when: When
    points: int | tuple[int, int]
    provenance: Provenance

    @property
    def low(self) -> int:
        return _bounds(self.points)[0]

    @property
    def high(self) -> int:
        return _bounds(self.points)[1]


ABSENT = Level(label="None", when={}, points=0, provenance=Provenance.PRINTED)


class Factor(Part):
    """A subject gets the points of one level."""

    name: str
    levels: tuple[Level, ...] = Field(min_length=1)

    @cached_property
    def facts(self) -> list[str]:
        return list(dict.fromkeys(name for level in self.levels for name in level.when))

    @cached_property
    def looks_for_codes(self) -> bool:
        return any(isinstance(t, Includes) for level in self.levels for t in level.when.values())

    @cached_property
    def outcomes(self) -> tuple[Level, ...]:
        """A search for codes gives the first level that it finds, and may find none."""
        return (*self.levels, ABSENT) if self.looks_for_codes else self.levels


class Population(Part):
    """Whom the paper studied. Anyone else is scored, and shown the note."""

    when: When
    note: str


class RiskBand(Part):
    scores: tuple[int, int]
    percent: Percent | tuple[Percent, Percent]
    interval: tuple[Percent, Percent] | None = None
    local: bool = False  # the agency's own figure, and not the paper's

    @property
    def low(self) -> float:
        return _bounds(self.percent)[0]

    @property
    def high(self) -> float:
        return _bounds(self.percent)[1]


class Threshold(Part):
    tier: str
    at_least: int
    professions: tuple[str, ...] | None = None
    sensitivity: Percent | None = None
    specificity: Percent | None = None

    @property
    def when(self) -> When:
        return {"profession": self.professions} if self.professions else {}


class Card(Part):
    slug: str
    name: str
    subject: Kind
    summary: str
    citation: str
    doi: str | None = None
    origin: Origin = Origin.PUBLISHED
    notes: tuple[str, ...] = ()
    applies_when: When = {}
    population: Population | None = None
    cutoffs: Mapping[str, float | None] = {}
    factors: tuple[Factor, ...] = Field(min_length=1)
    outcome: str | None = None
    risk_bands: tuple[RiskBand, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    # For each profession, at the paper's own threshold for it.
    predictive_values: Mapping[str, Percent] = {}
    # The professions whose flags it takes over when it is activated.
    leads: tuple[str, ...] = ()

    @property
    def timeline(self) -> type[Timeline]:
        return PractitionerTimeline if self.subject is Kind.PRACTITIONER else EpisodeTimeline

    @cached_property
    def conditions(self) -> dict[str, When]:
        """Every condition that scoring puts, by its place in the card."""
        return {
            "every card": {**self.timeline.SCORED_WHEN, **self.timeline.TIER_WHEN},
            "applies_when": self.applies_when,
            "population": self.population.when if self.population else {},
            **{f"threshold {n}": each.when for n, each in enumerate(self.thresholds, 1)},
            **{
                f"{factor.name}, level {n}": level.when
                for factor in self.factors
                for n, level in enumerate(factor.levels, 1)
            },
        }

    @cached_property
    def facts(self) -> frozenset[str]:
        return frozenset(name for when in self.conditions.values() for name in when)

    @cached_property
    def maximum(self) -> int:
        return sum(max(level.high for level in factor.outcomes) for factor in self.factors)

    @property
    def professions(self) -> tuple[str, ...]:
        """Those to which it applies. A card for episodes has none."""
        named = self.applies_when.get("profession", tuple(PROFESSIONS))
        return named if self.subject is Kind.PRACTITIONER and isinstance(named, tuple) else ()

    @property
    def uncertain_scope(self) -> list[str]:
        """The facts in `applies_when` that a record can lack. The card then applies."""
        return [name for name in self.applies_when if not _ALWAYS_KNOWN.fullmatch(name)]

    @property
    def cutoff_facts(self) -> list[str]:
        tests = (test for when in self.conditions.values() for test in when.items())
        return list(dict.fromkeys(name for name, test in tests if isinstance(test, AboveCutoff)))

    @property
    def has_local_risks(self) -> bool:
        return any(band.local for band in self.risk_bands)

    def thresholds_for(self, profession: str | None) -> list[Threshold]:
        return [t for t in self.thresholds if not t.professions or profession in t.professions]

    def risk_band(self, score: int) -> RiskBand | None:
        return next((b for b in self.risk_bands if b.scores[0] <= score <= b.scores[1]), None)
