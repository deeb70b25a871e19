"""What a card goes through before it is stored as a draft."""

from scoring.engine.card import Card
from scoring.models import Version
from scoring.services import require_sound


def vet(card: Card, based_on: Version | None) -> Card:
    require_sound(card)
    return card
