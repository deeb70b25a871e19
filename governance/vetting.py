"""What a card goes through before it is stored as a draft.

A document may claim any source. What is the paper's is decided here, by comparing the two.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from scoring import cards
from scoring.engine.card import Card, Factor, Level, Origin, Provenance, RiskBand, Threshold
from scoring.engine.conditions import meaning
from scoring.models import Version
from scoring.services import require_sound

FROM_THE_JOURNAL = {Provenance.PRINTED, Provenance.DERIVED}


def vet(card: Card, based_on: Version | None) -> Card:
    """The measure is the paper and never `based_on`, which may have left the paper already."""
    require_sound(card)
    vetted = attributed(card)
    require_sound(vetted)  # what was restored counts towards the limits
    return vetted


def attributed(card: Card) -> Card:
    paper = cards.published(card.slug) if card.slug in cards.SLUGS else None
    card = card.but(factors=list(_factors(card, paper)))
    faithful = paper is not None and _follows(card, paper)
    study = paper if faithful else None
    return card.but(
        origin=Origin.PUBLISHED if faithful else Origin.ADAPTED if paper else Origin.LOCAL,
        risk_bands=_risk_bands(card, study),
        thresholds=[_threshold(card, each, study) for each in card.thresholds],
        predictive_values=_predictive_values(card, study) if study else {},
        population=study.population if study else card.population,
        **({"citation": paper.citation, "doi": paper.doi} if paper else {}),
    )


def reach(factors: Iterable[Factor]) -> tuple[int, int]:
    """The least and the most that the card's maximum can be, once every cell is known."""
    tops = [(max(c.low for c in f.levels), max(c.high for c in f.levels)) for f in factors]
    return sum(low for low, _ in tops), sum(high for _, high in tops)


def span_of(levels: Sequence[Level]) -> tuple[int, int]:
    """The points of a level that spans the others."""
    others = [level for level in levels if not cards.spans_the_others(level)] or levels
    return min(level.low for level in others), max(level.high for level in others)


def cell_key(factor: Factor, level: Level) -> Hashable:
    """A cell is known by whom it gives points to, whatever it is called."""
    return frozenset(factor.facts), meaning(level.when)


def _factors(card: Card, paper: Card | None) -> Iterator[Factor]:
    cells = {cell_key(f, c): c for f in (paper.factors if paper else ()) for c in f.levels}
    for factor in card.factors:
        # Each is taken once, so that a repeated factor is not printed twice.
        originals = [cells.pop(cell_key(factor, level), None) for level in factor.levels]
        yield factor.but(
            levels=[
                level.but(provenance=_provenance(card, factor, level, original))
                for level, original in zip(factor.levels, originals, strict=True)
            ]
        )


def _provenance(card: Card, factor: Factor, level: Level, original: Level | None) -> Provenance:
    if original is None:
        return Provenance.LOCAL
    if (level.low, level.high) == (original.low, original.high):
        return original.provenance
    if card.slug not in cards.SCALES or level.low < original.low or level.high > original.high:
        return Provenance.LOCAL
    if cards.spans_the_others(level):
        follows = (level.low, level.high) == span_of(factor.levels)
        return original.provenance if follows else Provenance.LOCAL
    completed = level.low == level.high and level.provenance in FROM_THE_JOURNAL
    return level.provenance if completed else Provenance.LOCAL


def _follows(card: Card, paper: Card) -> bool:
    """Whether it gives the paper's points, for its outcome, to nobody whom it leaves out."""
    if scale := cards.SCALES.get(card.slug):
        least, most = reach(card.factors)
        if not least <= scale.maximum <= most:
            return False
    return (
        _layout(card) == _layout(paper)
        and all(c.provenance is not Provenance.LOCAL for f in card.factors for c in f.levels)
        and {*card.professions} <= {*paper.professions}
        and _scope(card) == _scope(paper)
        and paper.outcome in {None, card.outcome}
    )


def _scope(card: Card) -> Hashable:
    return meaning({name: t for name, t in card.applies_when.items() if name != "profession"})


def _layout(card: Card) -> Counter[Hashable]:
    """The order of levels matters only in a search for codes, which takes the first found."""
    return Counter(
        (tuple if factor.looks_for_codes else frozenset)(meaning(c.when) for c in factor.levels)
        for factor in card.factors
    )


def _risk_bands(card: Card, study: Card | None) -> Sequence[RiskBand]:
    """The paper's fill every gap, or a receipt would say that the study gives no risk there."""
    theirs = study.risk_bands if study else ()
    printed = [band for slug in cards.SLUGS for band in cards.published(slug).risk_bands]
    kept = [
        band.but(local=band.but(local=False) not in theirs)
        for band in card.risk_bands
        if band in theirs or band not in printed
    ]
    missing = [band for band in theirs if not any(_overlap(band, other) for other in kept)]
    return sorted([*kept, *missing], key=lambda band: band.scores)


def _overlap(band: RiskBand, other: RiskBand) -> bool:
    return band.scores[0] <= other.scores[1] and other.scores[0] <= band.scores[1]


def _threshold(card: Card, threshold: Threshold, study: Card | None) -> Threshold:
    for original in study.thresholds if study else ():
        same = (original.tier, original.at_least) == (threshold.tier, threshold.at_least)
        whom = {*(threshold.professions or card.professions)}
        if same and whom <= {*(original.professions or whom)}:
            return threshold.but(sensitivity=original.sensitivity, specificity=original.specificity)
    return threshold.but(sensitivity=None, specificity=None)


def _predictive_values(card: Card, study: Card) -> Mapping[str, float]:
    """Each is labelled as holding at the paper's threshold, and goes if that has been moved."""

    def starts(each: Card, profession: str) -> set[int]:
        return {threshold.at_least for threshold in each.thresholds_for(profession)}

    return {
        profession: value
        for profession, value in study.predictive_values.items()
        if starts(study, profession) <= starts(card, profession)
    }
