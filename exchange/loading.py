"""Turns a checked sheet into rows to write, for each kind of record."""

from collections.abc import Sequence
from itertools import chain, compress

from django.db import connection

from complaints.models import Complaint, Respondent
from core import bulk
from core.models import Record
from exchange import changes, matching
from exchange.formats import file_fields
from exchange.kinds import KINDS
from exchange.merging import Merge
from exchange.sheet import Sheet

REFERENCE = "complaint__reference"
RESPONDENT_KEY = [REFERENCE, "practitioner"]

Ids = dict[type[Record], Sequence[int]]


class RecordLoad:
    """A row for each record."""

    def __init__(self, model: type[Record], key: str, sheet: Sheet, quote_stored: bool) -> None:
        merge = Merge(model, [key], sheet)
        merge.apply_rules(quote_stored)
        matching.refuse_twins(model, key, sheet, merge.ids)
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

    def __init__(self, sheet: Sheet, quote_stored: bool) -> None:
        sheet.refuse_disagreements(["reference"], file_fields(Complaint))
        references = sheet.columns[REFERENCE] = sheet.columns["reference"]
        theirs = Respondent.objects.filter(complaint__reference__among=set(references))
        stored = bulk.read(theirs, [*RESPONDENT_KEY, "notified"])
        if "registration_number" in sheet.columns:
            matching.identify_practitioners(sheet)
        else:
            matching.assume_practitioners(sheet, stored)
        complaints = Merge(Complaint, ["reference"], sheet, never_lifted="restricted")
        respondents = Merge(Respondent, RESPONDENT_KEY, sheet, never_lifted="excluded")
        complaints.apply_rules(quote_stored)
        respondents.apply_rules(quote_stored)
        matching.check_respondents_left_out(sheet, stored, quote_stored)
        matching.refuse_twins(Complaint, "reference", sheet, complaints.ids)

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


def prepare(kind: str, sheet: Sheet, *, lock: bool, quote_stored: bool) -> Load:
    """Adds to the sheet's columns and problems, so a sheet serves once."""
    model, key = KINDS[kind].model, KINDS[kind].key
    if lock and connection.features.has_select_for_update:
        # All at once and in order, as a rescore does, so that the two cannot deadlock.
        named = model._default_manager.filter((f"{key}__among", sheet.columns[key]))
        bulk.read(named.order_by("pk").select_for_update(no_key=True), ["id"])
    if model is Complaint:
        return ComplaintLoad(sheet, quote_stored)
    return RecordLoad(model, key, sheet, quote_stored)


def _accepted(sheet: Sheet) -> list[bool]:
    refused = sheet.refused()
    return [number not in refused for number in sheet.numbers]


def _first_of_each(keys: list[str], accepted: list[bool]) -> list[bool]:
    firsts: dict[str, int] = {}
    return [
        taken and firsts.setdefault(key, place) == place
        for place, (key, taken) in enumerate(zip(keys, accepted, strict=True))
    ]
