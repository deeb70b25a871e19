"""Which card raises a subject's flags. The others run in shadow."""

from collections.abc import Sequence

from practitioners.vocabulary import DOCTOR
from scoring.engine.card import Card, Kind

_BY_DEFAULT = {DOCTOR: "prone", "pharmacist": "prone-pharm"}


def leading_card(kind: Kind, profession: str | None, in_force: Sequence[Card]) -> str:
    """`in_force` is in the order in which they first started, and the last claim wins."""
    if kind is Kind.EPISODE:
        return "pca"
    claims = (card.slug for card in reversed(in_force) if profession in card.leads)
    return next(claims, _BY_DEFAULT.get(profession or "", "prone-hp"))
