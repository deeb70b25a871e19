"""Whom a letter to a practitioner must not name."""

import re
from collections.abc import Iterator
from itertools import pairwise

from anyascii import anyascii

from complaints.models import Complaint, Respondent
from core.errors import Refused
from core.validators import quoted
from practitioners import names

WORD = re.compile(r"[^\W\d_]+")
# Some months are names too, and a random reference may spell one.
NO_NAME = re.compile(r"\b(\d{1,2} (April|May|June|August)|C\d\d-[0-9A-Z]{7})\b")
PHONE_DIGITS = 8  # the end of a number is the same with or without its area's code


def patient_is_secret(case: Complaint) -> bool:
    """A confidential complainant is taken to be the patient, unless the case says otherwise."""
    patient, complainant = _parts(case.patient_name), _parts(case.complainant_name)
    same = bool(patient and complainant) and (patient <= complainant or complainant <= patient)
    return case.confidential and (same or case.complainant_kind not in {"representative", "other"})


def check(case: Complaint, row: Respondent, text: str, *, recipient: str, wording: str) -> None:
    """`wording` is what any such letter says, whose words alone give nobody away."""
    text = " ".join(text.split())
    ordinary = set(WORD.findall(f"{wording} {recipient}"))
    # A relative may share the complainant's surname, and still be named in full.
    nameable = [recipient, "" if patient_is_secret(case) else case.patient_name]
    for who, name, details in _secrets(case, row):
        rest = NO_NAME.sub(",", text)
        for other in filter(None, nameable):
            if other == recipient or not _parts(name) <= _parts(other):
                rest = re.sub(rf"\b{re.escape(other)}\b", ",", rest)
        if found := _name_in(rest, name, ordinary) or _detail_in(text, details):
            raise Refused(f"The letter has {quoted(found)}, which points to {who}. Take it out.")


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


def _detail_in(text: str, details: list[str]) -> str | None:
    plain = anyascii(text)
    for detail in details:
        characters = re.findall(r"[^\W_]", anyascii(detail))
        # However it is spaced or punctuated. A phone number may have more digits before it.
        start = "" if len(detail) == PHONE_DIGITS and detail.isdigit() else r"\b"
        pattern = start + r"[\W_]{0,3}".join(characters) + r"\b"
        if characters and (match := re.search(pattern, plain, re.IGNORECASE)):
            return match[0]
    return None
