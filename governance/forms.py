from collections.abc import Iterable
from typing import Any

from django import forms

from core.forms import date_field, text_field
from governance.models import MAX_NOTE_LENGTH
from scoring.models import Version


class ReasonForm(forms.Form):
    reason = text_field(
        "Reason",
        max_length=MAX_NOTE_LENGTH,
        help_text="It goes in the card's history, which all staff can read.",
    )


class StepForm(forms.Form):
    revision = forms.IntegerField(label="This form", widget=forms.HiddenInput)


class ReasonedStepForm(StepForm, ReasonForm):
    pass


class ScheduleForm(StepForm):
    on = date_field("Start on", help_text="It starts just after midnight. Today starts it at once.")


class ImportForm(forms.Form):
    file = forms.FileField(label="The card's JSON file")


class PairForm(forms.Form):
    before = forms.TypedChoiceField(label="From", coerce=int)
    after = forms.TypedChoiceField(label="To", coerce=int)

    def __init__(self, data: Any, versions: Iterable[Version]) -> None:
        super().__init__(data)
        choices = [(each.number, f"Version {each.number}") for each in versions]
        for field in self.fields.values():
            field.choices = choices  # type: ignore[attr-defined]
