"""The three kinds of file. A column is a model's field, so it has that field's rules."""

from copy import copy
from dataclasses import dataclass
from typing import Any

from django.db import models

from audit.models import About
from complaints.models import Complaint, Respondent
from core.fields import ChoiceListField
from core.models import Record
from episodes.models import Episode
from practitioners.models import Practitioner

Fields = dict[str, "models.Field[Any, Any]"]
BIRTH = "birth_date"  # text, since it may be a year alone
NAME_PARTS = ("first_name", "middle_name", "last_name")


@dataclass(frozen=True)
class Format:
    about: About
    key: list[str]
    fields: Fields

    @property
    def required(self) -> list[str]:
        return [name for name, f in self.fields.items() if not (f.blank or f.has_default())]

    @property
    def targets(self) -> list[str]:
        """What a column can be mapped to."""
        return [*self.fields, *(NAME_PARTS if "name" in self.fields else ())]

    def choices(self, name: str) -> dict[str, str]:
        """A field's categories with their labels, or none if it takes other values."""
        match field := self.fields[name]:
            case ChoiceListField(vocabulary=dict() as labels):
                return labels
            case models.BooleanField():
                return {"yes": "Yes", "no": "No"}
            case _:
                return {value: str(label) for value, label in field.flatchoices}


def file_fields(model: type[Record]) -> Fields:
    fields = own_fields(model)
    return {name: fields[name] for name in model.file_columns or fields}


def own_fields(model: type[models.Model]) -> Fields:
    return {f.name: f for f in model._meta.concrete_fields if not (f.primary_key or f.is_relation)}


def _complaint_columns() -> Fields:
    number = copy(own_fields(Practitioner)["registration_number"])
    number.blank = True  # not identified yet
    complaint = file_fields(Complaint)
    return {
        "reference": complaint.pop("reference"),
        "registration_number": number,
        "received": complaint.pop("received"),
        **own_fields(Respondent),
        **complaint,
    }


FORMATS = {
    "practitioners": Format(About.PRACTITIONER, ["registration_number"], file_fields(Practitioner)),
    "complaints": Format(
        About.COMPLAINT, ["reference", "registration_number"], _complaint_columns()
    ),
    "episodes": Format(About.EPISODE, ["episode_id"], own_fields(Episode)),
}
