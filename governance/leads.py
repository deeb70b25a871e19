"""Who leads for each profession, and how an activation would change that."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from governance.wording import professions_in_words
from practitioners.vocabulary import PROFESSIONS
from scoring.engine.card import Card, Kind
from scoring.engine.leading import leading_card
from scoring.models import Version, in_order_of_start


class Lead(NamedTuple):
    kind: Kind
    professions: list[str]  # none, for stays
    card: Card | None  # None if the card that would lead does not score them
    shadows: list[Card]

    @property
    def whom(self) -> str:
        return professions_in_words(self.professions) if self.professions else "Inpatient stays"


class Handover(NamedTuple):
    professions: list[str]
    before: str
    after: str

    @property
    def text(self) -> str:
        whom = professions_in_words(self.professions)
        return f"{whom}: {self.after} will raise the flags, in place of {self.before}."


def leads(active: Iterable[Version]) -> list[Lead]:
    """Professions with the same cards share a row."""
    cards, rows = in_order_of_start(active), dict[tuple[str, ...], Lead]()
    for kind, profession in [*((Kind.PRACTITIONER, p) for p in PROFESSIONS), (Kind.EPISODE, None)]:
        slug = leading_card(kind, profession, cards)
        scoring = {
            card.slug: card
            for card in sorted(cards, key=lambda card: card.name)
            if card.subject is kind and profession in (None, *card.professions)
        }
        key, leader = (kind, slug, *scoring), scoring.pop(slug, None)
        row = rows.setdefault(key, Lead(kind, [], leader, list(scoring.values())))
        row.professions.extend(filter(None, [profession]))
    return list(rows.values())


def handovers(card: Card, active: Iterable[Version]) -> list[Handover]:
    """What activating this card today would do."""
    now = in_order_of_start(active)
    return _handovers(now, [*(each for each in now if each.slug != card.slug), card])


def handovers_back(restored: Version, active: Sequence[Version]) -> list[Handover]:
    """What rolling back to this version would do."""
    others = [each for each in active if each.scorecard_id != restored.scorecard_id]
    return _handovers(in_order_of_start(active), in_order_of_start([*others, restored]))


def _handovers(now: Sequence[Card], then: Sequence[Card]) -> list[Handover]:
    names, moved = {each.slug: each.name for each in then}, defaultdict(list)
    for profession in PROFESSIONS:
        before, after = (leading_card(Kind.PRACTITIONER, profession, c) for c in (now, then))
        if before != after:
            moved[names[before], names[after]].append(profession)
    return [Handover(professions, *pair) for pair, professions in moved.items()]


def claims_held(slug: str, active: Iterable[Version]) -> list[str]:
    """The professions that a card has claimed, and that no other has taken since."""
    cards = in_order_of_start(active)
    claimed = (profession for card in cards if card.slug == slug for profession in card.leads)
    return [each for each in claimed if leading_card(Kind.PRACTITIONER, each, cards) == slug]
