"""What the measures come to, for someone who reads nothing else."""

import re
from collections import Counter
from collections.abc import Iterator

from reports.numbers import counted
from scoring.engine.card import Origin
from studies.cohorts.cohort import Cohort, Rows
from studies.evaluation.appraisal import Appraisal
from studies.evaluation.bands import Band
from studies.evaluation.unevenness import unevenness
from studies.evaluation.wording import per_cent, range_text

GOOD, MODEST = 0.7, 0.6
GRADES = {0.8: "very well", GOOD: "well", MODEST: "only modestly well", 0.5: "poorly"}
# Under this many, an estimate of c or of calibration is usually too loose to act on.
EVENTS_TO_BE_SURE = 100
# A stated risk within this share of the observed one is close enough for a decision.
CLOSE = 0.1

_FITTED = "Fitted on this agency's records from"

PAPERS_C = {"prone": 0.70, "prone-hp": 0.77, "prone-pharm": 0.70, "pca": 0.78}
PAIRS = {
    Rows.COMPLAINTS: "Of two practitioners, only one of whom drew another complaint,",
    Rows.PERIODS: "Of two practitioners, only one of whom drew a complaint,",
    Rows.EPISODES: "Of two stays, only one of which was judged complex,",
}
HAD_IT = {
    Rows.COMPLAINTS: "were followed by another complaint",
    Rows.PERIODS: "went on to draw a complaint",
    Rows.EPISODES: "were judged complex",
}
SCORED = {Rows.COMPLAINTS: "complaints", Rows.PERIODS: "practitioners", Rows.EPISODES: "stays"}


def fitted_note(training: Cohort) -> str:
    return f"{_FITTED} {training.first} to {training.last}."


def flattered(found: Appraisal) -> Iterator[str]:
    """For a derived card that is validated on years which it was fitted on."""
    first, last = str(found.cohort.first), str(found.cohort.last)
    for note in found.card.notes:
        dates = re.fullmatch(rf"{_FITTED} (\S+) to (\S+)\.", note)
        if dates and dates[1] <= last and first <= dates[2]:
            yield (
                f"The card was fitted on records up to {dates[2]}, so these figures flatter it."
                " For a fair test, start after that day."
            )


def advice(found: Appraisal) -> str:
    if not found.is_for_this_outcome:
        return "Do not keep or drop the card on this study alone."
    if found.c.high < MODEST:
        return "Do not rely on this card here. Review its tiers, and try deriving one."
    if found.c.low <= 0.5 or found.c.value < MODEST:
        return "It is too early to judge the card. Test it again when there are more records."
    steps = ["The card is good enough to guide who is looked at first."]
    if any(_misses(band) for band in found.bands):
        steps.append("Quote this agency's risks, and not those on the card.")
    if found.ranged.mean() > 0.5:
        steps.append("Most scores are ranges, so complete the card or the records.")
    if found.c.value < GOOD:
        steps.append("A card derived from this agency's records may do better.")
    return " ".join(steps)


def verdict(found: Appraisal, called: str = "") -> Iterator[str]:
    yield _ranking(found, called or found.card.name)
    yield from _outcome(found)
    yield from _risks(found)
    yield from _tiers(found)
    if by_group := " ".join(unevenness(found, MODEST)):
        yield by_group
    if found.cohort.events < EVENTS_TO_BE_SURE:
        yield f"With under {EVENTS_TO_BE_SURE} events, all of this is rough."


def _ranking(found: Appraisal, name: str) -> str:
    c = found.c
    if c.low > 0.5:
        grade = next(words for least, words in GRADES.items() if c.value >= least)
        opening = f"{name} ranks risk {grade} here."
    elif c.high < 0.5:
        opening = f"{name} ranks risk the wrong way round here, and should not guide decisions."
    else:
        opening = f"{name} ranks risk no better than chance here, as far as the records show."
    paper = PAPERS_C.get(found.card.slug) if found.card.origin is Origin.PUBLISHED else None
    beside = f", and its paper found {100 * paper:.0f}" if paper else ""
    return (
        f"{opening} {PAIRS[found.cohort.rows]} it scored that one higher {100 * c.value:.0f} times"
        f" in 100. A coin would manage 50{beside}."
    )


def _outcome(found: Appraisal) -> Iterator[str]:
    measured = f"who {found.cohort.rows.outcome}"
    if found.card.outcome is None:
        yield (
            "The card names no outcome, so it makes no claim that can be tested. For comparison"
            f" only, it was measured on {measured}."
        )
    elif not found.is_for_this_outcome:
        yield (
            f"The card gives the share who “{found.card.outcome}”, which this study cannot test."
            f" It was measured on {measured}, so its own risks are not compared."
        )
    if not found.sample.is_followed_in_full:
        yield (
            f"The dates allow only {found.sample.horizon} days of follow-up. The risks are for"
            " that time, and cannot be compared with two-year ones."
        )


def _misses(band: Band) -> str:
    if band.risk and band.stated and band.stated[1] < (1 - CLOSE) * band.risk.low:
        return "too low"
    if band.risk and band.stated and band.stated[0] > (1 + CLOSE) * band.risk.high:
        return "too high"
    return ""


def _risks(found: Appraisal) -> Iterator[str]:
    checked = [(band, band.risk, band.stated) for band in found.bands if band.risk and band.stated]
    if wrong := [each for each in checked if _misses(each[0])]:
        sides = Counter(_misses(band) for band, *_ in wrong)
        said = " and ".join(f"{side} in {count}" for side, count in sides.items())
        band, risk, stated = max(wrong, key=lambda each: each[0].size)
        yield (
            f"Its risks are {said} of the {counted(len(checked), 'band')} that could be checked."
            f" For a score of {band.label} it says {range_text(stated)}, and the risk here was"
            f" {per_cent(risk.value):g}%."
        )
    elif checked:
        yield "Nothing here shows that the risks which it states are wrong."


def _tiers(found: Appraisal) -> Iterator[str]:
    """Of the highest tier that flags anybody, as a wrong flag there does most harm."""
    rows = found.cohort.rows
    for tier, each in reversed(found.by_tier.items()):
        if each and each.ppv and found.risk:
            yield (
                f"“{tier}” would have flagged {per_cent(each.flagged):g}% of {SCORED[rows]}. Of"
                f" those, {per_cent(each.ppv.value):g}% {HAD_IT[rows]}, against"
                f" {per_cent(found.risk.value):g}% of all."
            )
            return
    if found.by_tier:
        yield "Its tiers would have flagged few people or none."
