"""Which words are misspellings of which, without comparing a word with all the others."""

import re

from rapidfuzz.distance import OSA

SHORTEST, LONGEST = 3, 40
# Clues come from a word's start alone, so that a long word has no more of them.
STEM = 7
_ALIKE = str.maketrans("cqzv", "kksf")


def is_correctable(word: str) -> bool:
    """Nearly every two letters are one edit from a name, and a number is never nearly right."""
    return SHORTEST <= len(word) <= LONGEST and word.isalpha()


def clues(word: str) -> set[str]:
    """Its start, that less any one letter, and its sound.

    Two words that differ by a wrong, missing, extra or swapped letter share a clue.
    """
    stem = word[:STEM]
    return {stem, sound(word), *(stem[:n] + stem[n + 1 :] for n in range(len(stem)))}


def sound(word: str) -> str:
    """The consonants, in capitals: Stephen and Steven are both STFN."""
    letters = word.replace("ph", "f").translate(_ALIKE)
    return re.sub(r"(.)\1+", r"\1", letters[0] + re.sub("[aeiouyhw]", "", letters[1:])).upper()


def distance(typed: str, word: str) -> int:
    return OSA.distance(typed, word)


def is_near(typed: str, word: str) -> bool:
    """One edit in a short word and two in a long one, and up to three if they sound alike."""
    edits, length = distance(typed, word), max(len(typed), len(word))
    return edits <= (1 if length < 6 else 2) or (
        edits <= min(3, length / 2) and sound(typed) == sound(word)
    )
