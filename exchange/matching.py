"""Checks of a sheet's identifiers against those that are stored."""

from collections import defaultdict
from typing import Any

from complaints.models import Respondent
from core import bulk
from core.fields import starts_with
from core.models import Record
from core.validators import quoted
from exchange.formats import own_fields
from exchange.sheet import Sheet
from practitioners.models import Practitioner


def refuse_twins(model: type[Record], key: str, sheet: Sheet, ids: list[int | None]) -> None:
    """Or a register that a spreadsheet has saved again would be loaded a second time."""
    if padded := _with_leading_zeros(model, key):
        keys = sheet.columns[key]
        apart = set(padded.values()).intersection(keys)  # a file that has both means both
        for place, (given, pk) in enumerate(zip(keys, ids, strict=True)):
            if pk is None and given in padded and padded[given] not in apart:
                sheet.refuse(place, key, f"{quoted(given)} is new. {_zeros_lost(padded[given])}")


def _with_leading_zeros(model: type[Record], key: str) -> dict[str, str]:
    """Those stored identifiers, by what a spreadsheet would make of them."""
    stored = bulk.read(model._default_manager.filter(starts_with(key, "0")), [key])
    return {each.lstrip("0"): each for (each,) in stored if each.isdigit()}


def _zeros_lost(stored: str) -> str:
    return f"A spreadsheet may have dropped the zeros of {quoted(stored)}."


def identify_practitioners(sheet: Sheet) -> None:
    numbers = sheet.columns["registration_number"]
    named = Practitioner.objects.filter(registration_number__among=set(numbers))
    ids = dict(bulk.read(named, ["registration_number", "id"]))
    unknown = [place for place, number in enumerate(numbers) if number and number not in ids]
    padded = _with_leading_zeros(Practitioner, "registration_number") if unknown else {}
    for place in unknown:
        problem = f"{quoted(number := numbers[place])} is not in the register."
        hint = f" {_zeros_lost(padded[number])}" if number in padded else ""
        sheet.refuse(place, "registration_number", problem + hint)
    sheet.columns["practitioner"] = [ids.get(number) for number in numbers]


def assume_practitioners(sheet: Sheet, stored: list[tuple[Any, ...]]) -> None:
    """A file with no column for them adds nobody to a known complaint."""
    named: dict[str, list[int | None]] = defaultdict(list)
    for reference, practitioner, _ in stored:
        named[reference].append(practitioner)
    choices = [named.get(reference, [None]) for reference in sheet.columns["reference"]]
    for name in own_fields(Respondent).keys() & sheet.columns.keys():
        for place, practitioners in enumerate(choices):
            if len(practitioners) > 1:
                sheet.refuse(place, name, "The complaint names several. Add registration_number.")
    sheet.columns["practitioner"] = [practitioners[0] for practitioners in choices]


def check_respondents_left_out(
    sheet: Sheet, stored: list[tuple[Any, ...]], quote_stored: bool
) -> None:
    """A new date received must also suit the complaint's practitioners who are not in the file."""
    references = sheet.columns["reference"]
    in_file = set(zip(references, sheet.columns["practitioner"], strict=True))
    told: dict[str, str] = {}
    for reference, practitioner, day in stored:
        if day and (reference, practitioner) not in in_file:
            told[reference] = min(day, told.get(reference, day))
    for n, (reference, day) in enumerate(zip(references, sheet.columns["received"], strict=True)):
        if day and day > told.get(reference, day):
            when = f" ({told[reference]})" if quote_stored else ""
            sheet.refuse(n, "received", f"{day} is after a practitioner was told{when}.")
