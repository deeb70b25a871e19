"""Tiers, lowest first. A tier's rank is its place here, and no tier is rank 0."""

NO_TIER = ""
FOLLOW_UP = "follow_up"

PRACTITIONER_TIERS = {"review": "Review", "letter": "Letter", "cme": "CME", "referral": "Referral"}
EPISODE_TIERS = {FOLLOW_UP: "Follow-up"}
TIERS = PRACTITIONER_TIERS | EPISODE_TIERS

BY_RANK = [NO_TIER, *TIERS]


def rank(tier: str) -> int:
    return BY_RANK.index(tier)
