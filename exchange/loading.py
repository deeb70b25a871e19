"""Turns a checked sheet into rows to write, for each kind of record."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, compress
from typing import Any

from django.db import connection

from complaints.models import Complaint, Respondent
from core import bulk
from core.models import Record
from core.validators import quoted
from exchange import changes
from exchange.formats import file_fields, own_fields
from exchange.kinds import KINDS
from exchange.merging import Merge
from exchange.sheet import Sheet
from practitioners.models import Practitioner

REFERENCE = "complaint__reference"
RESPONDENT_KEY = [REFERENCE, "practitioner"]

Ids = dict[type[Record], Sequence[int]]


class RecordLoad:
    """A row for each record."""

    def __init__(self, model: type[Record], key: str, sheet: Sheet) -> None:
        merge = Merge(model, [key], sheet)
        accepted = _accepted(sheet)
        self.records = merge.differences(accepted)
        self.differences = [self.records]
        self.new, self.changed = self.records.new, len(self.records.changed)
        self.unchanged = sum(accepted) - self.new - self.changed
        self.changed_ids = [change.pk for change in self.records.changes]

    def write(self) -> Ids:
        """Gives the ids of the rows that it added."""
        rows = self.records
        changes.write(rows.model, rows.changes)
        new = bulk.insert_numbered(rows.model, rows.fields, rows.new_rows(rows.fields), rows.new)
        return {rows.model: new}


class ComplaintLoad:
    """A row for each complaint and practitioner."""

    def __init__(self, sheet: Sheet) -> None:
        sheet.refuse_disagreements(["reference"], file_fields(Complaint))
        references = sheet.columns[REFERENCE] = sheet.columns["reference"]
        theirs = Respondent.objects.filter(complaint__reference__among=set(references))
        stored = bulk.read(theirs, [*RESPONDENT_KEY, "notified"])
        if "registration_number" in sheet.columns:
            _identify_practitioners(sheet)
        else:
            _assume_practitioners(sheet, stored)
        complaints = Merge(Complaint, ["reference"], sheet, never_lifted="restricted")
        respondents = Merge(Respondent, RESPONDENT_KEY, sheet, never_lifted="excluded")
        _check_respondents_left_out(sheet, stored)

        accepted = _accepted(sheet)
        self.records = complaints.differences(_first_of_each(references, accepted))
        self.respondents = parts = respondents.differences(accepted)
        self.differences = [self.records, parts]
        self.complaint_ids = complaints.ids  # for each row, if its complaint is stored
        amended = {change.pk for change in self.records.changes}
        self.places = [
            place
            for place in compress(range(len(accepted)), accepted)
            if parts.is_new[place] or place in parts.changed or complaints.ids[place] in amended
        ]
        self.new, self.changed = parts.new, len(self.places) - parts.new
        self.unchanged = sum(accepted) - len(self.places)
        self.changed_ids = sorted({pk for place in self.places if (pk := complaints.ids[place])})

    def write(self) -> Ids:
        cases, parts = self.differences
        changes.write(Complaint, cases.changes)
        changes.write(Respondent, parts.changes)
        new = bulk.insert_numbered(Complaint, cases.fields, cases.new_rows(cases.fields), cases.new)
        ids = dict(zip(chain.from_iterable(cases.new_rows(["reference"])), new, strict=True))
        rows = zip(
            compress(self.complaint_ids, parts.is_new), parts.new_rows(parts.fields), strict=True
        )
        added = ((pk or ids[reference], *values) for pk, (reference, *values) in rows)
        fields = ["complaint", *parts.fields[1:]]
        return {
            Complaint: new,
            Respondent: bulk.insert_numbered(Respondent, fields, added, parts.new),
        }


Load = RecordLoad | ComplaintLoad


def prepare(kind: str, sheet: Sheet, *, lock: bool) -> Load:
    """Adds to the sheet's columns and problems, so a sheet serves once."""
    model, key = KINDS[kind].model, KINDS[kind].key
    if lock and connection.features.has_select_for_update:
        # All at once and in order, as a rescore does, so that the two cannot deadlock.
        named = model._default_manager.filter((f"{key}__among", sheet.columns[key]))
        bulk.read(named.order_by("pk").select_for_update(no_key=True), ["id"])
    return ComplaintLoad(sheet) if model is Complaint else RecordLoad(model, key, sheet)


def _accepted(sheet: Sheet) -> list[bool]:
    refused = sheet.refused()
    return [number not in refused for number in sheet.numbers]


def _first_of_each(keys: list[str], accepted: list[bool]) -> list[bool]:
    firsts: dict[str, int] = {}
    return [
        taken and firsts.setdefault(key, place) == place
        for place, (key, taken) in enumerate(zip(keys, accepted, strict=True))
    ]


def _identify_practitioners(sheet: Sheet) -> None:
    numbers = sheet.columns["registration_number"]
    named = Practitioner.objects.filter(registration_number__among=set(numbers))
    ids = dict(bulk.read(named, ["registration_number", "id"]))
    for place, number in enumerate(numbers):
        if number and number not in ids:
            sheet.refuse(place, "registration_number", f"{quoted(number)} is not in the register.")
    sheet.columns["practitioner"] = [ids.get(number) for number in numbers]


def _assume_practitioners(sheet: Sheet, stored: list[tuple[Any, ...]]) -> None:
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


def _check_respondents_left_out(sheet: Sheet, stored: list[tuple[Any, ...]]) -> None:
    """A new date received must also suit the complaint's practitioners who are not in the file."""
    references = sheet.columns["reference"]
    in_file = set(zip(references, sheet.columns["practitioner"], strict=True))
    told: dict[str, str] = {}
    for reference, practitioner, day in stored:
        if day and (reference, practitioner) not in in_file:
            told[reference] = min(day, told.get(reference, day))
    for n, (reference, day) in enumerate(zip(references, sheet.columns["received"], strict=True)):
        if day and day > told.get(reference, day):
            sheet.refuse(n, "received", f"{day} is after a practitioner was told.")
