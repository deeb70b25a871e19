"""How large a new card may be. A version that is already stored opens whatever its size."""

import unicodedata
from collections.abc import Iterator

from scoring.engine.card import Card
from scoring.engine.conditions import Includes

DOCUMENT_BYTES = 100_000
FACTORS = 40
LEVELS_IN_A_FACTOR = 60
LEVELS = 300
FACTS = 30
FACTS_IN_A_LEVEL = 3
FACTS_IN_A_FACTOR = 4
FACTS_IN_A_SCOPE = 4
# Combinations of values that one factor tells apart.
CASES = 5_000
CODES = 2_000
THRESHOLDS = 80
RISK_BANDS = 40
NOTES = 20
POINTS = 1_000
NUMBER = 1_000_000_000
SLUG_LENGTH = 40
LABEL_LENGTH = 100
TEXT_LENGTH = 1_000


def size_problems(card: Card) -> Iterator[str]:
    for place, count, what, most in _counts(card):
        if count > most:
            yield f"{place}: {count:,} {what}, and the limit is {most:,}."
            return  # what is left to count may be vast
    for place, text, longest in _texts(card):
        if not text.strip():
            yield f"{place}: it is blank."
        elif len(text) > longest:
            yield f"{place}: {len(text):,} characters, and the limit is {longest:,}."
        elif any(unicodedata.category(character) == "Cc" for character in text):
            yield f"{place}: it holds a line break or a control character."


def _counts(card: Card) -> Iterator[tuple[str, int, str, int]]:
    yield "Factors", len(card.factors), "factors", FACTORS
    yield "Factors", sum(len(factor.levels) for factor in card.factors), "levels in all", LEVELS
    yield "Thresholds", len(card.thresholds), "thresholds", THRESHOLDS
    yield "Risk bands", len(card.risk_bands), "bands", RISK_BANDS
    yield "notes", len(card.notes), "notes", NOTES
    size = len(card.model_dump_json(exclude_defaults=True).encode())
    yield "The document", size, "bytes", DOCUMENT_BYTES
    for place in ["applies_when", "population"]:
        yield place, len(card.conditions[place]), "facts", FACTS_IN_A_SCOPE
    codes = 0
    for factor in card.factors:
        name = factor.name[:LABEL_LENGTH]
        yield name, len(factor.levels), "levels", LEVELS_IN_A_FACTOR
        for n, level in enumerate(factor.levels, 1):
            yield f"{name}, level {n}", len(level.when), "facts", FACTS_IN_A_LEVEL
        yield name, len(factor.facts), "facts", FACTS_IN_A_FACTOR
    yield "The document", len(card.facts), "facts", FACTS
    for place, when in card.conditions.items():
        codes += sum(len(test.prefixes) for test in when.values() if isinstance(test, Includes))
        yield place, codes, "codes in the card so far", CODES


def _texts(card: Card) -> Iterator[tuple[str, str, int]]:
    yield "name", card.name, LABEL_LENGTH
    yield "summary", card.summary, TEXT_LENGTH
    yield "citation", card.citation, TEXT_LENGTH
    for place, text in {"doi": card.doi, "outcome": card.outcome}.items():
        if text is not None:
            yield place, text, LABEL_LENGTH
    if card.population:
        yield "population", card.population.note, TEXT_LENGTH
    for n, note in enumerate(card.notes, 1):
        yield f"Note {n}", note, TEXT_LENGTH
    for place_of_factor, factor in enumerate(card.factors, 1):
        yield f"The name of factor {place_of_factor}", factor.name, LABEL_LENGTH
        for n, level in enumerate(factor.levels, 1):
            yield f"{factor.name[:LABEL_LENGTH]}, the label of level {n}", level.label, LABEL_LENGTH
