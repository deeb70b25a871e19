"""This agency's own percentiles, for the cards whose papers call for them. Writes nothing."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from django.utils import timezone

from core.errors import Refused
from interventions.vocabulary import REVIEW
from practitioners.vocabulary import PROFESSIONS
from scoring import cards
from scoring.calculation import read_records
from scoring.engine.calendar import days
from scoring.engine.card import Card, Kind, Threshold
from scoring.engine.conditions import NO, YES, ask
from scoring.engine.points import score
from scoring.engine.timeline import Timeline
from scoring.subjects import every_batch

FEWEST = 100
CUTOFF_PERCENTILE, THRESHOLD_PERCENTILE = 75, 90
BY_PROFESSION = "prone-hp"
LOW_PREDICTIVE_VALUE = 30


@dataclass(frozen=True)
class Finding:
    """For one measure or profession."""

    name: str
    label: str
    count: int
    before: float | None
    after: float | None
    why_not: str = ""  # why it was not calibrated

    def __str__(self) -> str:
        if self.why_not:
            stays = "not set" if self.after is None else f"stays at {self.after:,.10g}"
            return f"{self.label}: {stays} ({self.why_not})."
        was = "" if self.before is None else f", in place of {self.before:,.10g}"
        return f"{self.label}: {self.after:,.10g}{was} (from {self.count:,})."


@dataclass(frozen=True)
class Calibrated:
    card: Card
    method: str
    findings: list[Finding]


def measures(card: Card) -> list[str]:
    """The facts of a stay that the card compares with a cut-off."""
    return card.cutoff_facts if card.subject is Kind.EPISODE else []


def can_calibrate(card: Card) -> bool:
    return card.slug == BY_PROFESSION or bool(measures(card))


def weakly_predicted() -> dict[str, float]:
    """The professions in which, by the paper, few who reach the threshold draw a complaint."""
    values = cards.published(BY_PROFESSION).predictive_values
    return {name: value for name, value in values.items() if value < LOW_PREDICTIVE_VALUE}


def review_thresholds(card: Card) -> dict[str, int]:
    return {
        profession: each.at_least
        for each in card.thresholds
        if each.tier == REVIEW
        for profession in each.professions or card.professions
    }


def _timelines(kind: Kind) -> Iterator[Timeline]:
    today = np.datetime64(timezone.localdate())
    return (read_records(kind, batch, lock=False).timeline(today) for batch in every_batch(kind))


def with_cutoffs(card: Card) -> Calibrated:
    values: dict[str, list[float]] = {name: [] for name in measures(card)}
    for timeline in _timelines(Kind.EPISODE):
        facts = timeline.facts({*values, *card.applies_when})
        discharged = days(timeline.records["discharged"]) <= timeline.on
        counted = discharged & (ask(card.applies_when, facts, card.cutoffs) == YES)
        for name, found in values.items():
            column = facts.columns[name]
            found += column.take(np.flatnonzero(counted & ~column.missing)).cells()

    def finding(name: str, found: list[float]) -> Finding:
        label, before = card.timeline.FACTS[name].label, card.cutoffs.get(name)
        if len(found) < FEWEST:
            return Finding(name, label, len(found), before, before, _too_few(len(found)))
        # Rounded only so far as to shed the noise of floating point.
        cutoff = round(float(np.percentile(found, CUTOFF_PERCENTILE)), 8)
        return Finding(name, label, len(found), before, cutoff)

    findings = [finding(name, found) for name, found in values.items()]
    _require_enough(card, findings, "discharged adult episodes with a value for a measure")
    method = (
        f"Each cut-off is the {CUTOFF_PERCENTILE}th percentile, by linear interpolation, of the"
        " discharged adult episodes that have the value."
    )
    cutoffs = {each.name: each.after for each in findings if each.after is not None}
    return Calibrated(card.but(cutoffs=cutoffs), method, findings)


def with_thresholds(card: Card, include: Collection[str]) -> Calibrated:
    """`include` names the weakly predicted professions that are to have a tier all the same."""
    scores, before = _scores_by_profession(card), review_thresholds(card)
    left_out = {name: value for name, value in weakly_predicted().items() if name not in include}

    def finding(name: str) -> Finding:
        about = (name, PROFESSIONS[name], len(scores[name]), before.get(name))
        if name in left_out:
            return Finding(*about, None, f"the paper's predictive value is {left_out[name]:g}%")
        if len(scores[name]) < FEWEST:
            return Finding(*about, before.get(name), _too_few(len(scores[name])))
        percentile = round(float(np.percentile(scores[name], THRESHOLD_PERCENTILE)), 8)
        return Finding(*about, max(1, math.ceil(percentile)))

    findings = [finding(name) for name in card.professions]
    wanted = [each for each in findings if each.name not in left_out]
    _require_enough(card, wanted, "registered practitioners in a profession that is to have a tier")
    thresholds = [
        *(
            Threshold(tier=REVIEW, at_least=int(each.after), professions=(each.name,))
            for each in findings
            if each.after is not None
        ),
        *(each for each in card.thresholds if each.tier != REVIEW),
    ]
    method = (
        f"A calibrated threshold is the {THRESHOLD_PERCENTILE}th percentile, rounded up, of the low"
        " end of the scores of everyone registered in that profession, with or without a complaint."
    )
    # The published note on thresholds says that most professions have none.
    notes = [note for note in card.notes if f"{THRESHOLD_PERCENTILE}th percentile" not in note]
    return Calibrated(card.but(thresholds=thresholds, notes=[*notes, method]), method, findings)


def _scores_by_profession(card: Card) -> Mapping[str, list[int]]:
    """As in the paper, of all who are registered and not outside the population that it studied."""
    found: dict[str, list[int]] = defaultdict(list)
    studied = card.population.when if card.population else {}
    for timeline in _timelines(Kind.PRACTITIONER):
        patterns, pattern_of = timeline.facts(card.facts | {"profession"}).patterns()
        scores, professions = score(card, patterns), patterns.columns["profession"]
        counted = scores.applies & (ask(studied, patterns, card.cutoffs) != NO)
        sizes = np.bincount(pattern_of)
        for code, profession in enumerate(professions.values):
            theirs = counted & (professions.codes == code)
            found[profession] += np.repeat(scores.low[theirs], sizes[theirs]).tolist()
    return found


def _too_few(count: int) -> str:
    return f"{count} to go on, and it takes {FEWEST}"


def _require_enough(card: Card, findings: list[Finding], what: str) -> None:
    if all(each.why_not for each in findings):
        counts = "; ".join(f"{each.label} has {each.count}" for each in findings)
        raise Refused(f"Calibrating {card.name} takes at least {FEWEST} {what}. {counts}.")
