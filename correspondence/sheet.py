"""A letter's content, whether it goes to the screen or to paper."""

import unicodedata
from dataclasses import dataclass
from datetime import date

from django.utils import timezone
from django.utils.formats import date_format

from accounts.models import Agency

MAX_SUBJECT_LENGTH = 300
MAX_BODY_LENGTH = 40_000  # room for the longest template and the longest summary


@dataclass(frozen=True)
class Sheet:
    agency: str
    agency_address: str
    day: str
    recipient: str
    address: str
    subject: str
    body: str


def compose(agency: Agency, *, recipient: str, address: str, subject: str, body: str) -> Sheet:
    return Sheet(
        agency=one_line(str(agency)),
        agency_address=_lines(agency.address),
        day=long_date(timezone.localdate()),
        recipient=one_line(recipient),
        address=_lines(address),
        subject=one_line(subject),  # it becomes an email's header
        body=_lines(body),
    )


def long_date(day: date) -> str:
    return date_format(day, "j F Y")


def _lines(text: str) -> str:
    """Accents joined to their letters, and nothing invisible that pasting brought along."""
    seen = "".join(each for each in text if unicodedata.category(each) != "Cf")
    return "\n".join(unicodedata.normalize("NFC", seen).expandtabs(4).splitlines()).strip()


def one_line(text: str) -> str:
    return " ".join(_lines(text).split())
