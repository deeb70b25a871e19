"""The cards in force, before and after a draft starts."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from governance.impact.cells import UNSETTLED
from practitioners.vocabulary import PROFESSIONS
from scoring.calculation import active_versions
from scoring.engine.calendar import Mask
from scoring.engine.card import Card, Kind
from scoring.engine.columns import Column
from scoring.engine.leading import leading_card
from scoring.engine.points import score
from scoring.engine.timeline import Timeline
from scoring.models import in_order_of_start


class Placed(NamedTuple):
    places: dict[str, Column]
    in_reach: Mask  # who could have a tier under either set of rules, given enough points


@dataclass(frozen=True)
class Change:
    draft: Card
    before: list[Card]  # in the order in which they started
    activation_ids: list[int]

    @classmethod
    def to(cls, draft: Card) -> Self:
        versions = active_versions(draft.subject)
        return cls(draft, in_order_of_start(versions), [v.activation_id for v in versions])

    @property
    def kind(self) -> Kind:
        return self.draft.subject

    @property
    def after(self) -> list[Card]:
        return [*(card for card in self.before if card.slug != self.draft.slug), self.draft]

    def led(self, in_force: list[Card]) -> list[str | None]:
        """The professions for which the draft's card leads. An episode's profession is None."""
        everyone: list[str | None] = [*PROFESSIONS] if self.kind is Kind.PRACTITIONER else [None]
        return [p for p in everyone if leading_card(self.kind, p, in_force) == self.draft.slug]

    @property
    def concerned(self) -> set[str | None]:
        return {*self.led(self.before), *self.led(self.after)}

    def place(self, timeline: Timeline) -> Placed:
        names = {name for card in [*self.before, self.draft] for name in card.facts}
        names |= {"profession"} & timeline.FACTS.keys()
        patterns, pattern_of = timeline.facts(names).patterns()
        before, settled, low = np.zeros((3, len(patterns)), np.int64)
        professions = patterns.columns.get("profession", Column(before.copy(), [None]))
        in_reach = np.zeros(len(patterns), bool)

        def led_by(card: Card, in_force: list[Card]) -> Mask:
            leaders = [leading_card(self.kind, each, in_force) for each in professions.values]
            return np.array([slug == card.slug for slug in leaders], bool)[professions.codes]

        for card in self.before:
            now, later = led_by(card, self.before), led_by(card, self.after)
            if now.any() or later.any():
                scores = score(card, patterns)
                later &= card.slug != self.draft.slug
                before[now], settled[later] = scores.tier[now], scores.tier[later]
                in_reach |= (now | later) & scores.may_have_tier
        scores = score(self.draft, patterns)
        decided = led_by(self.draft, self.after) & scores.may_have_tier
        settled[decided], low[decided] = UNSETTLED, scores.low[decided]
        arrays = {"score": low, "settled": settled, "before": before}
        places = {"profession": professions} | {n: Column.of_array(a) for n, a in arrays.items()}
        return Placed(
            {name: column.take(pattern_of) for name, column in places.items()},
            (in_reach | decided)[pattern_of],
        )
