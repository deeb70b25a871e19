"""The flag rule. It is pure: the same function raises flags and verifies them."""

from dataclasses import dataclass

from scoring.engine.tiers import rank


@dataclass(frozen=True)
class Standing:
    """Where a subject stands on their leading card, now or when a person last decided."""

    tier: str
    complaints: frozenset[int] = frozenset()


def queue_for(
    now: Standing, *, open_in: str | None, decided: Standing | None, may_open: bool = True
) -> str | None:
    """The tier of the subject's open flag, or None if they should have none.

    An open flag only ever moves up, and only a person closes it. After a decision, it takes a
    higher tier or a complaint that the person had not seen to open another.
    """
    if open_in:
        return max(open_in, now.tier, key=rank)
    if not (now.tier and may_open):
        return None
    is_news = (
        decided is None
        or rank(now.tier) > rank(decided.tier)
        or now.complaints - decided.complaints
    )
    return now.tier if is_news else None
