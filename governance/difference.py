"""How one version of a card differs from another, in words. It reads only the two documents."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from governance.wording import ORIGINS, condition_in_words, figure, professions_in_words
from practitioners.vocabulary import PROFESSIONS
from scoring.engine.card import Card, Factor, Level
from scoring.engine.receipt import span
from scoring.engine.tiers import TIERS


class Change(NamedTuple):
    part: str
    text: str


def difference(old: Card, new: Card) -> list[Change]:
    parts = {
        "Factors": _factors(old, new),
        "Points": _levels(old, new),
        "Scale": _compare({"The highest score": old.maximum}, {"The highest score": new.maximum}),
        "Thresholds": _thresholds(old, new),
        "Cut-offs": _compare(_cutoffs(old), _cutoffs(new)),
        "Who is scored": _compare(_scope(old), _scope(new)),
        "Leads": _leads(old, new),
        "Source": _origin(old, new),
        "Risk": _figures("risk bands", _bands(old), _bands(new)),
        "Published accuracy": _figures("figures for accuracy", _accuracy(old), _accuracy(new)),
        "Wording": _wording(old, new),
    }
    changes = [Change(part, text) for part, texts in parts.items() for text in texts]
    if not changes and old.model_dump() != new.model_dump():
        return [Change("Wording", "The same rules are set out in another way.")]
    return changes


def _compare(old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[str]:
    for name in {**old, **new}:
        if name not in new:
            yield f"{name} is removed. It was {old[name]}."
        elif name not in old:
            yield f"{name} is set to {new[name]}."
        elif old[name] != new[name]:
            yield f"{name} goes from {old[name]} to {new[name]}."


def _points(low: int, high: int) -> str:
    return f"{span(low, high)} point{'' if low == high == 1 else 's'}"


def _factors(old: Card, new: Card) -> Iterator[str]:
    was, now = ({factor.name: factor for factor in card.factors} for card in (old, new))
    for name, factor in was.items():
        if name not in now:
            most = max(level.high for level in factor.outcomes)
            yield f"{name} is dropped. It gave up to {_points(most, most)}."
    for name, factor in now.items():
        if name not in was:
            yield f"{name} is added. {' '.join(_level(new, each) for each in factor.levels)}"


def _level(card: Card, level: Level) -> str:
    condition = condition_in_words(card, level.when)
    return f"“{level.label}” ({condition}) gives {_points(level.low, level.high)}."


def _levels(old: Card, new: Card) -> Iterator[str]:
    was = {factor.name: factor for factor in old.factors}
    for factor in new.factors:
        if before := was.get(factor.name):
            yield from (f"{factor.name}: {text}" for text in _in_factor(new, before, factor))


def _in_factor(card: Card, old: Factor, new: Factor) -> Iterator[str]:
    left, labels, places = list(old.levels), {level.label for level in new.levels}, []
    for level in new.levels:
        named = [each for each in left if each.label == level.label]
        renamed = [each for each in left if each.when == level.when and each.label not in labels]
        if before := next(iter(named or renamed), None):
            left.remove(before)
            places.append(old.levels.index(before))
            yield from _in_level(card, before, level)
        else:
            yield f"a level is added. {_level(card, level)}"
    yield from (f"“{x.label}” is removed. It gave {_points(x.low, x.high)}." for x in left)
    if new.looks_for_codes and places != sorted(places):
        order = ", ".join(f"“{level.label}”" for level in new.levels)
        yield f"the first level that fits is the one that counts, and the order is now {order}."


def _in_level(card: Card, old: Level, new: Level) -> Iterator[str]:
    name = f"“{new.label}”"
    if old.label != new.label:
        yield f"“{old.label}” is renamed {name}."
    if (old.low, old.high) != (new.low, new.high):
        yield f"{name} goes from {span(old.low, old.high)} to {_points(new.low, new.high)}."
    if old.when != new.when:
        before, after = (condition_in_words(card, level.when) for level in (old, new))
        yield f"{name} now covers “{after}”, in place of “{before}”."
    if old.provenance != new.provenance:
        yield f"{name} is now marked {new.provenance}, and was {old.provenance}."


def _thresholds(old: Card, new: Card) -> Iterator[str]:
    """By their effect on each profession, however the two documents group them."""
    for tier, label in TIERS.items():
        moved = defaultdict(list)
        for profession in PROFESSIONS:
            before, after = (_starts_at(card, tier, profession) for card in (old, new))
            if before != after:
                moved[before, after].append(profession)
        for (before, after), professions in moved.items():
            everyone = len(professions) == len(PROFESSIONS)
            what = label if everyone else f"{label} ({professions_in_words(professions)})"
            if after is None:
                yield f"{what} is removed. It started at {before}."
            elif before is None:
                yield f"{what} is added, and starts at {after}."
            else:
                yield f"{what} starts at {after}, in place of {before}."


def _starts_at(card: Card, tier: str, profession: str) -> int | None:
    return min(
        (t.at_least for t in card.thresholds_for(profession) if t.tier == tier), default=None
    )


def _cutoffs(card: Card) -> dict[str, str]:
    return {
        f"The cut-off for {card.timeline.FACTS[name].label.lower()}": figure(value)
        for name, value in card.cutoffs.items()
        if value is not None
    }


def _scope(card: Card) -> dict[str, str]:
    scope = {"The card's scope": card.applies_when}
    if card.population:
        scope["The studied population"] = card.population.when
    return {name: f"“{condition_in_words(card, when)}”" for name, when in scope.items()}


def _leads(old: Card, new: Card) -> Iterator[str]:
    if gained := [each for each in new.leads if each not in old.leads]:
        yield f"It claims the lead for: {professions_in_words(gained)}."
    if lost := [each for each in old.leads if each not in new.leads]:
        yield f"It no longer claims the lead for: {professions_in_words(lost)}."


def _origin(old: Card, new: Card) -> Iterator[str]:
    if old.origin != new.origin:
        yield ORIGINS[new.origin]


def _figures(what: str, old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
    if old and not new:
        yield f"The {what} are no longer shown."
    else:
        yield from _compare(old, new)


def _bands(card: Card) -> dict[str, str]:
    return {
        f"The risk at a score of {span(*band.scores)}": f"{span(band.low, band.high)}%"
        + (f" ({span(*band.interval)})" if band.interval else "")
        + (", the agency's own figure" if band.local else "")
        for band in card.risk_bands
    }


def _accuracy(card: Card) -> dict[str, str]:
    figures = {
        f"The {measure} of {TIERS[each.tier]} from {each.at_least}": value
        for each in card.thresholds
        for measure, value in [("sensitivity", each.sensitivity), ("specificity", each.specificity)]
    }
    for profession, share in card.predictive_values.items():
        figures[f"The predictive value ({PROFESSIONS[profession]})"] = share
    return {name: f"{figure(value)}%" for name, value in figures.items() if value is not None}


def _wording(old: Card, new: Card) -> Iterator[str]:
    yield from _compare(_texts(old), _texts(new))
    yield from (f"A note is removed: “{note}”" for note in old.notes if note not in new.notes)
    yield from (f"A note is added: “{note}”" for note in new.notes if note not in old.notes)


def _texts(card: Card) -> dict[str, str]:
    texts = {
        "The name": card.name,
        "The summary": card.summary,
        "The citation": card.citation,
        "The DOI": card.doi,
        "The outcome": card.outcome,
        "The note on who was studied": card.population.note if card.population else None,
    }
    return {name: f"“{text}”" for name, text in texts.items() if text}
