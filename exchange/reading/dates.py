"""Days as people and programs write them."""

import re
from contextlib import suppress
from datetime import date, timedelta

from dateutil.parser import parserinfo

ORDERS = {"dmy": "Day first", "mdy": "Month first"}
LONGEST = 100
SPREADSHEET_EPOCH = date(1899, 12, 30)

NAMES = parserinfo()  # of months and weekdays, in English whatever the locale
TIME = re.compile(
    r"(T|,? +|:)\d\d?:\d\d(:\d\d([.,]\d+)?)? *([AP]\.?M\.?)?"
    r" *(Z|[A-Z]{3,4})? *([+-]\d\d(:?\d\d)?)?$",
    re.IGNORECASE | re.ASCII,
)
DAY_NUMBER = re.compile(r"[1-7]\d{4}([.,]\d+)?", re.ASCII)  # from 1927; lower ones look like years
YEAR = r"(?P<year>\d{4}|\d\d)"
DAY, MONTH = r"(?P<day>\d\d?)(st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})"
GAP = r"[-/., ]"
FORMS = [
    re.compile(form, re.IGNORECASE | re.ASCII)
    for form in [
        rf"(?P<year>\d{{4}}){GAP}+(?P<month>\d\d?|[a-z]{{3,9}}){GAP}+{DAY}\.?",
        r"(?P<year>(19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<first>\d\d?){GAP}+(?P<second>\d\d?){GAP}+{YEAR}\.?",
        rf"{DAY}(?: of)?{GAP}*{MONTH}{GAP}*{YEAR}",
        rf"{MONTH}{GAP}*{DAY}{GAP}+{YEAR}",
    ]
]


def without_time(text: str) -> str:
    if DAY_NUMBER.fullmatch(text):
        return text[:5]
    return TIME.sub("", text) if ":" in text and len(text) < LONGEST else text


def readings(text: str, last_year: int) -> dict[str, date]:
    """The day in each order that gives one. A year of two digits is at most `last_year`."""
    if DAY_NUMBER.fullmatch(text):
        return dict.fromkeys(ORDERS, SPREADSHEET_EPOCH + timedelta(int(text)))
    if not (parts := _parts(text)):
        return {}
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year = last_year - (last_year - year) % 100
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        pairs = {"dmy": (second, first), "mdy": (first, second)}
    else:
        month = int(parts["month"]) if parts["month"].isdigit() else NAMES.month(parts["month"])
        pairs = dict.fromkeys(ORDERS, (month or 0, int(parts["day"])))
    found = {}
    for order, pair in pairs.items():
        with suppress(ValueError):
            found[order] = date(year, *pair)
    return found


def could_start_with_year(cell: str) -> bool:
    return bool(re.match(r"\d\d-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])\b", cell.strip()))


def _parts(text: str) -> dict[str, str]:
    words = text.split() if len(text) < LONGEST else []
    if words and NAMES.weekday(words[0].rstrip(",.")) is not None:
        del words[0]
    text = " ".join(words)
    return next((match.groupdict() for form in FORMS if (match := form.fullmatch(text))), {})
