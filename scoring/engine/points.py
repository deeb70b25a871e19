"""Facts to points. This one calculation gives both the total and its explanation."""

from dataclasses import dataclass

import numpy as np

from scoring.engine import tiers
from scoring.engine.calendar import Integers, Mask
from scoring.engine.card import Card, Factor
from scoring.engine.columns import Facts
from scoring.engine.conditions import NO, YES, Cutoffs, ask

_BEYOND_ANY_POINTS = 10**9


@dataclass(frozen=True)
class FactorPoints:
    possible: Mask  # by outcome, then by row: the levels that the facts leave open
    low: Integers
    high: Integers


@dataclass(frozen=True)
class Scores:
    """A card's result for each row of facts."""

    applies: Mask
    factors: list[FactorPoints]
    low: Integers
    high: Integers
    may_have_tier: Mask
    tier: Integers  # the rank that the low end reaches
    may_reach: Integers  # the rank that only the high end reaches, else 0


def score(card: Card, facts: Facts) -> Scores:
    # An unknown age is not read as a child's, so a card applies unless it surely does not.
    applies = ask({**card.applies_when, **card.timeline.SCORED_WHEN}, facts, card.cutoffs) != NO
    factors = [factor_points(factor, facts, card.cutoffs) for factor in card.factors]
    low = np.sum([factor.low for factor in factors], axis=0)
    high = np.sum([factor.high for factor in factors], axis=0)
    may_have_tier = applies & (ask(card.timeline.TIER_WHEN, facts, card.cutoffs) == YES)
    tier, top = (ranks_reached(card, facts, total) * may_have_tier for total in (low, high))
    return Scores(applies, factors, low, high, may_have_tier, tier, np.where(top > tier, top, 0))


def factor_points(factor: Factor, facts: Facts, cutoffs: Cutoffs) -> FactorPoints:
    answers = np.array([ask(level.when, facts, cutoffs) for level in factor.outcomes])
    possible = answers != NO
    possible[1:] &= ~np.logical_or.accumulate(answers == YES)[:-1]
    lows, highs = np.array([(level.low, level.high) for level in factor.outcomes]).T
    return FactorPoints(
        possible,
        low=np.where(possible, lows[:, None], _BEYOND_ANY_POINTS).min(axis=0),
        high=np.where(possible, highs[:, None], -_BEYOND_ANY_POINTS).max(axis=0),
    )


def ranks_reached(card: Card, facts: Facts, total: Integers) -> Integers:
    ranks = np.zeros(len(facts), np.int64)
    for threshold in card.thresholds:
        reached = (total >= threshold.at_least) & (ask(threshold.when, facts, card.cutoffs) == YES)
        ranks = np.maximum(ranks, reached * tiers.rank(threshold.tier))
    return ranks
