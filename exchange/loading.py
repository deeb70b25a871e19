"""Turns a checked sheet into rows to write, for each kind of record. Runs in a transaction."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any, Protocol

from complaints.models import Complaint, Respondent
from core import bulk
from core.models import Record
from core.signals import bulk_saved
from core.validators import quoted
from episodes.models import Episode
from exchange.formats import file_fields, own_fields
from exchange.merging import Differences, Merge
from exchange.sheet import Sheet
from practitioners.models import Practitioner

REFERENCE = "complaint__reference"


class Load(Protocol):
    new: int
    changed: int
    differences: list[Differences]

    def write(self) -> None: ...


def _ids(model: type[Record], key: str, values: list[Any]) -> dict[Any, int]:
    return dict(bulk.read(model._default_manager.filter((f"{key}__among", values)), [key, "id"]))


class RecordLoad:
    """A row for each record."""

    def __init__(self, model: type[Record], key: str, sheet: Sheet) -> None:
        self._model, self._key = model, key
        merge = Merge(
            model, [key], model._default_manager.filter((f"{key}__among", sheet.columns[key]))
        )
        merge.complete(sheet)
        sheet.drop_refused()
        self._rows = merge.differences(sheet)
        self.new, self.changed = len(self._rows.new), len(self._rows.changed)
        self.differences = [self._rows]

    def write(self) -> None:
        rows = self._rows
        bulk.insert(self._model, rows.fields, rows.new.values())
        bulk.update(self._model, rows.fields, list(rows.changed.values()))
        ids = _ids(self._model, self._key, [key for (key,) in chain(rows.new, rows.changed)])
        bulk_saved.send(self._model, ids=sorted(ids.values()), replaced=rows.replaced)


class ComplaintLoad:
    """A row for each complaint and practitioner."""

    def __init__(self, sheet: Sheet) -> None:
        sheet.refuse_disagreements(["reference"], file_fields(Complaint))
        references = list(set(sheet.columns["reference"]))
        complaints = Merge(
            Complaint, ["reference"], Complaint.objects.filter(reference__among=references)
        )
        respondents = Merge(
            Respondent,
            [REFERENCE, "practitioner"],
            Respondent.objects.filter(complaint__reference__among=references),
        )
        if "registration_number" in sheet.columns:
            _identify_practitioners(sheet)
        else:
            _assume_practitioners(sheet, respondents)
        sheet.columns[REFERENCE] = sheet.columns["reference"]
        for merge, never_lifted in [(complaints, "restricted"), (respondents, "excluded")]:
            if given := sheet.columns.get(never_lifted):
                stored = merge.stored_column(sheet, never_lifted)
                sheet.columns[never_lifted] = [a or b for a, b in zip(given, stored, strict=True)]
            merge.complete(sheet)
        _check_respondents_left_out(sheet, respondents)
        sheet.drop_refused()

        self._complaints, self._respondents = (
            complaints.differences(sheet),
            respondents.differences(sheet),
        )
        self.differences = [self._complaints, self._respondents]
        self.new = len(self._respondents.new)
        self.changed = sum(
            key not in self._respondents.new
            and (key in self._respondents.changed or key[:1] in self._complaints.changed)
            for key in respondents.keys(sheet)
        )

    def write(self) -> None:
        complaints, respondents = self._complaints, self._respondents
        bulk.insert(Complaint, complaints.fields, complaints.new.values())
        bulk.update(Complaint, complaints.fields, list(complaints.changed.values()))
        touched = {
            key[0] for key in chain(complaints.changed, respondents.new, respondents.changed)
        }
        ids = _ids(Complaint, "reference", list(touched))
        fields = ["complaint", *respondents.fields[1:]]
        bulk.insert(
            Respondent, fields, ((ids[row[0]], *row[1:]) for row in respondents.new.values())
        )
        bulk.update(Respondent, fields[1:], [row[1:] for row in respondents.changed.values()])
        bulk_saved.send(Complaint, ids=sorted(ids.values()), replaced=complaints.replaced)


def _identify_practitioners(sheet: Sheet) -> None:
    numbers = sheet.columns["registration_number"]
    ids = _ids(Practitioner, "registration_number", list(set(numbers)))
    for place, number in enumerate(numbers):
        if number and number not in ids:
            sheet.refuse(place, "registration_number", f"{quoted(number)} is not in the register.")
    sheet.columns["practitioner"] = [ids.get(number) for number in numbers]


def _assume_practitioners(sheet: Sheet, respondents: Merge) -> None:
    """A file with no column for them adds nobody to a known complaint."""
    named: dict[str, list[int | None]] = defaultdict(list)
    for reference, practitioner in respondents.stored:
        named[reference].append(practitioner)
    choices = [named.get(reference, [None]) for reference in sheet.columns["reference"]]
    for name in own_fields(Respondent).keys() & sheet.columns.keys():
        for place, practitioners in enumerate(choices):
            if len(practitioners) > 1:
                sheet.refuse(place, name, "The complaint names several. Add registration_number.")
    sheet.columns["practitioner"] = [practitioners[0] for practitioners in choices]


def _check_respondents_left_out(sheet: Sheet, respondents: Merge) -> None:
    """A new date received must also suit the complaint's practitioners who are not in the file."""
    in_file, place = set(respondents.keys(sheet)), respondents.fields.index("notified")
    told: dict[str, str] = {}
    for key, row in respondents.stored.items():
        if key not in in_file and row[place]:
            told[key[0]] = min(row[place], told.get(key[0], row[place]))
    rows = zip(sheet.columns["reference"], sheet.columns["received"], strict=True)
    for n, (reference, received) in enumerate(rows):
        if received and received > told.get(reference, received):
            sheet.refuse(
                n, "received", f"{received} is after a practitioner was told ({told[reference]})."
            )


LOADS: dict[str, Callable[[Sheet], Load]] = {
    "practitioners": partial(RecordLoad, Practitioner, "registration_number"),
    "complaints": ComplaintLoad,
    "episodes": partial(RecordLoad, Episode, "episode_id"),
}
