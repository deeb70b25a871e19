"""What the measures come to, for someone who reads nothing else."""

import re
from collections.abc import Iterator

from governance.impact.disclosure import SMALLEST_GROUP
from studies.cohorts.cohort import Cohort, Rows
from studies.evaluation.appraisal import Appraisal
from studies.evaluation.bands import Band
from studies.evaluation.groups import SMALLER, Group
from studies.evaluation.wording import per_cent
from studies.levels import NOT_RECORDED

GRADES = {0.8: "very well", 0.7: "well", 0.6: "only modestly well", 0.5: "poorly"}
# Under this many, an estimate of c or of calibration is usually too loose to act on.
EVENTS_TO_BE_SURE = 100
# A stated risk within this share of the observed one is close enough for a decision.
CLOSE = 0.1
# The usual sign of unequal treatment: one group's rate is under four fifths of another's.
FOUR_FIFTHS = 0.8

_FITTED = "Fitted on this agency's records from"

PAIRS = {
    Rows.COMPLAINTS: "a complaint that another followed within two years, and one that none did",
    Rows.PERIODS: "a practitioner who drew a complaint on some day, and one who did not",
    Rows.EPISODES: "a stay that was judged complex, and one that was not",
}


def fitted_note(training: Cohort) -> str:
    return f"{_FITTED} {training.first} to {training.last}."


def flattered(found: Appraisal) -> Iterator[str]:
    """For a derived card that is validated on years which it was fitted on."""
    for note in found.card.notes:
        if dates := re.fullmatch(rf"{_FITTED} (\S+) to (\S+)\.", note):
            if dates[1] <= str(found.cohort.last) and str(found.cohort.first) <= dates[2]:
                yield (
                    f"The card was fitted on records up to {dates[2]}, so these figures flatter it."
                    " For a fair test, start after that day."
                )


def verdict(found: Appraisal, called: str = "") -> Iterator[str]:
    yield _ranking(found, called or found.card.name)
    yield from _outcome(found)
    yield from _risks(found)
    yield from _tiers(found)
    yield from _groups(found)
    if found.cohort.events < EVENTS_TO_BE_SURE:
        yield f"With under {EVENTS_TO_BE_SURE} events, all of this is rough. Test again later."


def _ranking(found: Appraisal, name: str) -> str:
    c = found.c
    if c.low > 0.5:
        grade = next(words for least, words in GRADES.items() if c.value >= least)
        opening = f"{name} ranks risk {grade} here."
    elif c.high < 0.5:
        opening = f"{name} ranks risk the wrong way round here, and should not guide decisions."
    else:
        opening = f"{name} ranks risk no better than chance here, as far as the records show."
    return (
        f"{opening} Take {PAIRS[found.cohort.rows]}: the first has the higher score"
        f" {100 * c.value:.0f} times in 100, where tossing a coin gives 50."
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


def _risks(found: Appraisal) -> Iterator[str]:
    compared = [(band, band.risk, band.stated) for band in found.bands]
    sides: dict[str, list[Band]] = {"too low": [], "too high": [], "": []}
    for band, risk, stated in compared:
        if risk and stated:
            low, high = stated[1] < (1 - CLOSE) * risk.low, stated[0] > (1 + CLOSE) * risk.high
            sides["too low" if low else "too high" if high else ""].append(band)
    total, sound = sum(map(len, sides.values())), sides.pop("")
    if total and len(sound) == total:
        yield "The risks that it states are in line with what happened here."
    elif total:
        said = " and ".join(f"{side} in {len(bands)}" for side, bands in sides.items() if bands)
        worst = max((b for bands in sides.values() for b in bands), key=lambda band: band.size)
        if worst.risk and worst.stated:
            yield (
                f"The risks that it states are {said} of its {total} bands that could be checked."
                f" For a score of {worst.label} it says {per_cent(sum(worst.stated) / 2):g}%, and"
                f" the risk here was {per_cent(worst.risk.value):g}%."
            )


def _tiers(found: Appraisal) -> Iterator[str]:
    for tier, each in found.by_tier.items():
        if each and not each.flagged:
            yield f"“{tier}” would have flagged nobody."
        elif each and each.ppv and each.sensitivity:
            yield (
                f"“{tier}” would have flagged {per_cent(each.flagged):g}%. Of those,"
                f" {per_cent(each.ppv.value):g}% had the outcome, and they were"
                f" {per_cent(each.sensitivity.value):g}% of all who did."
            )


def _groups(found: Appraisal) -> Iterator[str]:
    for trait, groups in found.groups.items():
        named = [g for g in groups if g.label not in {NOT_RECORDED, SMALLER.capitalize()}]
        weak = [g.label for g in named if g.c and g.c.high < min(found.c.low, 0.6)]
        if weak:
            yield f"By {trait}, it ranks poorly within: {'; '.join(weak)}."
        if trait != "profession" and len(named) > 1:
            yield from _uneven(found, trait, named)


def _uneven(found: Appraisal, trait: str, groups: list[Group]) -> Iterator[str]:
    """Of the lowest tier at which the rates clearly differ."""
    for tier, patterns in found.rules.items():
        rates = {g.label: g.sample.share(patterns[g.sample.pattern_of]) for g in groups}
        least = min(groups, key=lambda group: rates[group.label].high)
        most = max(groups, key=lambda group: rates[group.label].low)
        low, high = rates[least.label], rates[most.label]
        flagged = most.sample.people(patterns[most.sample.pattern_of])
        if (
            low.high < high.low
            and low.value < FOUR_FIFTHS * high.value
            and flagged >= SMALLEST_GROUP
        ):
            risks = [group.sample.risk() for group in (most, least)]
            theirs = " and ".join(f"{per_cent(risk.value):g}%" for risk in risks if risk)
            yield (
                f"Flags fall unevenly by {trait}: “{tier}” takes in {per_cent(high.value):g}% of"
                f" “{most.label}” and {per_cent(low.value):g}% of “{least.label}”."
            ) + (f" Their risks were {theirs}." if all(risks) else "")
            return
