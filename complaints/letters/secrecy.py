"""Whom a letter to a practitioner must not name."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from anyascii import anyascii

from complaints.models import Complaint, Respondent
from complaints.vocabulary import ANONYMOUS
from core.validators import quoted
from practitioners import names

WORD = re.compile(r"[^\W\d_]+")
# Some months are names too, and a random reference may spell one.
NO_NAME = re.compile(r"\b(\d{1,2} (April|May|June|August)|C\d\d-[0-9A-Z]{7})\b")
PHONE_DIGITS = 8  # the end of a number is the same with or without its area's code


def patient_is_secret(case: Complaint) -> bool:
    """A confidential complainant is taken to be the patient, unless the case says otherwise."""
    same = _alike(case.patient_name, case.complainant_name)
    return case.confidential and (same or case.complainant_kind not in {"representative", "other"})


def patient_gives_away(case: Complaint) -> bool:
    """Whoever knows the patient can guess who speaks for them."""
    return patient_is_secret(case) or (
        case.confidential and case.complainant_kind == "representative"
    )


def caution(case: Complaint) -> str | None:
    """What the check cannot see, for whoever writes to a practitioner."""
    if case.confidential:
        patient = patient_gives_away(case) and not patient_is_secret(case)
        return (
            "The complainant is confidential. Their name and contact details are refused here."
            + (" They represent the patient, whose name points to them." if patient else "")
            + " The text may still identify them, so read it for anything that would."
        )
    if case.complainant_kind == ANONYMOUS and case.summary:
        return "The complainant is anonymous. Text quoted from the summary may still identify them."
    return None


def leak(
    case: Complaint, row: Respondent, text: str, *, recipient: str, signer: str, wording: str
) -> str | None:
    """`wording` is what any such letter says, whose words alone give nobody away."""
    text = " ".join(text.split())
    ordinary = set(WORD.findall(wording))
    plain = _without_recipient(NO_NAME.sub(",", text), recipient)
    # These may share a word with a secret name, and still be named in full.
    nameable = [signer, "" if patient_is_secret(case) else case.patient_name]
    for who, name, details in _secrets(case, row):
        rest = plain
        for other in nameable:
            if len(_parts(other)) > 1 and not _alike(name, other):
                rest = re.sub(rf"\b{_spaced(other.split())}\b", ",", rest)
        if found := _name_in(rest, name, ordinary) or detail_in(text, details):
            return f"The letter has {quoted(found)}, which points to {who}."
    return None


def _without_recipient(text: str, recipient: str) -> str:
    """Only their full name and "Dr Surname" surely mean them, and not a relative."""
    words = [word for word in recipient.split() if _fold(word) not in names.TITLES]
    if not words:
        return text
    surname = _spaced(" ".join(words).partition(",")[0].split()[-1:])
    full = _spaced(words) if len(words) > 1 else f"Dear {surname}"
    pattern = rf"(?<!\w)(?:{full}|Dr\.? {surname})(?!\w)"
    return re.sub(pattern, ",", text, flags=re.IGNORECASE)


def _spaced(words: list[str]) -> str:
    return re.escape(unicodedata.normalize("NFC", " ".join(words)))


def _alike(one: str, other: str) -> bool:
    first, second = _parts(one), _parts(other)
    return bool(first and second) and (first <= second or second <= first)


def _secrets(case: Complaint, row: Respondent) -> Iterator[tuple[str, str, list[str]]]:
    if case.confidential:
        phone = re.sub(r"\D", "", case.complainant_phone)[-PHONE_DIGITS:]
        street = re.split(r"[,\n]", case.complainant_address)[0]
        details = [case.complainant_email, phone, street if re.search(r"\d", street) else ""]
        yield "the confidential complainant", case.complainant_name, details
    if patient_is_secret(case):
        yield "the patient, who is the confidential complainant", case.patient_name, []
    for other in case.respondents.select_related("practitioner__merged_into"):
        if other.practitioner and other.scored_id != row.scored_id:
            for record in filter(None, [other.practitioner, other.practitioner.merged_into]):
                yield "another practitioner in this case", record.name, [record.registration_number]


def _parts(name: str) -> set[str]:
    """O'Brien may be written with its apostrophe or without."""
    parts = {*names.words(name), *(_fold(word) for word in WORD.findall(name))}
    return {part for part in parts if len(part) > 1} - names.TITLES


def _fold(word: str) -> str:
    return "".join(names.words(word))


def _name_in(text: str, name: str, ordinary: set[str]) -> str | None:
    """Any word of the name that is not ordinary as it is written, or any two together."""
    parts, words = _parts(name), WORD.findall(text)
    for word, following in pairwise([*words, ""]):
        if _fold(word) in parts:
            if _fold(following) in parts - {_fold(word)}:
                return f"{word} {following}"
            if word not in ordinary:
                return str(word)
    return None


def detail_in(text: str, details: list[str]) -> str | None:
    plain = anyascii(text)
    for detail in details:
        characters = re.findall(r"[^\W_]", anyascii(detail))
        # However it is spaced or punctuated. A phone number may have more digits before it.
        start = "" if len(detail) == PHONE_DIGITS and detail.isdigit() else r"\b"
        pattern = start + r"[\W_]{0,3}".join(characters) + r"\b"
        if characters and (match := re.search(pattern, plain, re.IGNORECASE)):
            return match[0]
    return None
