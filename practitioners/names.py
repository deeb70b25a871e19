"""Names as the search index holds them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from anyascii import anyascii

from practitioners import spelling

MAX_LENGTH = 200
MAX_KEY_LENGTH = 200
MAX_TERMS = 8
TITLES = {"dr", "prof", "mr", "mrs", "ms"}


@lru_cache(maxsize=100_000)
def _fold(word: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", re.sub(r"['`]", "", anyascii(word).lower()))


def words(name: str) -> list[str]:
    """Lower-case ASCII, so that "nunez" finds Núñez and "obrien" finds O'Brien."""
    return [folded for word in name.split() for folded in _fold(word)]


def keys(name: str) -> list[str]:
    """The name once for each of its words, starting there: "ann lee" and "lee ann".

    One stretch of the sorted keys then holds everyone with a given word, in alphabetical order,
    and the rest of a query is tested on the keys themselves.
    """
    parts = words(name)
    if len(parts) == 2:  # as nearly all are, and a register has millions
        first, last = parts
        return [f"{first} {last}"[:MAX_KEY_LENGTH], f"{last} {first}"[:MAX_KEY_LENGTH]]
    return [" ".join(parts[n:] + parts[:n])[:MAX_KEY_LENGTH] for n in range(len(parts))]


def search_terms(query: str) -> list[str]:
    terms = words(query)[:MAX_TERMS]
    return terms[1:] if len(terms) > 1 and terms[0] in TITLES else terms


def misfit(terms: Sequence[str], name: str) -> int:
    """The edits between a query and a name: none when its words start with the terms."""
    parts = words(name) or [""]
    return sum(
        min(0 if word.startswith(term) else spelling.distance(term, word) for word in parts)
        for term in terms
    )
