"""The letters that there are, and the only fields that each one's template can reach."""

from typing import NamedTuple

from django.db import models


class Kind(models.TextChoices):
    ACKNOWLEDGEMENT = "acknowledgement", "Acknowledgement to the complainant"
    NOTICE = "notice", "Notice to the practitioner"
    COMPLAINANT_OUTCOME = "complainant-outcome", "Outcome to the complainant"
    PRACTITIONER_OUTCOME = "practitioner-outcome", "Outcome to the practitioner"
    WARNING = "warning", "Letter about complaints"
    CME = "cme", "Request for CME"
    CME_REMINDER = "cme-reminder", "Reminder about CME"
    REFERRAL_NOTICE = "referral-notice", "Notice of a proposed referral"


_AFTER_A_DECISION = (Kind.WARNING, Kind.CME, Kind.CME_REMINDER, Kind.REFERRAL_NOTICE)
INTERVENTION_KINDS = {kind.value: kind.label for kind in _AFTER_A_DECISION}
CASE_KINDS = {kind.value: kind.label for kind in Kind if kind not in _AFTER_A_DECISION}
TO_PRACTITIONER = (Kind.NOTICE, Kind.PRACTITIONER_OUTCOME, *_AFTER_A_DECISION)


class Field(NamedTuple):
    meaning: str
    sample: str


_SENDER = {
    "agency": Field("The agency's name", "The agency"),
    "officer": Field("Who issues the letter", "Joy Okafor"),
}
_ADDRESSEE = {
    "practitioner": Field("The practitioner's name", "Eleni Papadopoulou"),
    "registration_number": Field("Their registration number", "MED0012345"),
}
_EVERY = _SENDER | {
    "reference": Field("The case's reference", "C26-7KQ4M2X"),
    "received": Field("The day that the complaint came", "3 March 2026"),
}
_COMPLAINANT = _EVERY | {
    "complainant": Field("The complainant's name", "Nguyễn Thị Hương"),
    "patient": Field("The patient's name", "Trần Văn Minh"),
    "practitioners": Field("Everyone whom the complaint is about", "Eleni Papadopoulou"),
}
_PRACTITIONER = {
    **_EVERY,
    **_ADDRESSEE,
    "complainant": Field("The complainant's name, unless confidential", "Nguyễn Thị Hương"),
    "patient": Field(
        "The patient's name, unless it points to a confidential complainant", "Trần Văn Minh"
    ),
    "issues": Field("This practitioner's issues", "treatment or communication"),
    "summary": Field("What happened", "The results of a blood test were not passed on."),
}
_INTERVENTION = {
    **_SENDER,
    **_ADDRESSEE,
    "complaints": Field(
        "A line for each complaint behind the decision",
        "C26-7KQ4M2X, received 3 March 2026: treatment or communication",
    ),
}
_CME = _INTERVENTION | {
    "topic": Field("What the course is to cover", "Communication with patients"),
    "due": Field("The day by which evidence is due", "1 June 2026"),
}

FIELDS: dict[str, dict[str, Field]] = {
    Kind.ACKNOWLEDGEMENT: _COMPLAINANT
    | {"assess_by": Field("The day by which it is to be assessed", "2 May 2026")},
    Kind.NOTICE: _PRACTITIONER,
    Kind.COMPLAINANT_OUTCOME: _COMPLAINANT
    | {"outcomes": Field("A line for each practitioner", "Eleni Papadopoulou: resolved")},
    Kind.PRACTITIONER_OUTCOME: _PRACTITIONER
    | {"outcome": Field("This practitioner's outcome", "resolved")},
    Kind.WARNING: _INTERVENTION,
    Kind.CME: _CME,
    Kind.CME_REMINDER: _CME,
    Kind.REFERRAL_NOTICE: _INTERVENTION
    | {"reply_days": Field("How many days they have to reply", "28")},
}
