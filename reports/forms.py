from collections.abc import Collection, Mapping
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from core.permissions import Actor
from practitioners.vocabulary import PROFESSIONS
from reports.periods import Period, months_after, this_month
from reports.scope import Scope

USUAL_MONTHS, MOST_MONTHS = 12, 240
EARLIEST = date(1950, 1, 1)


class MonthField(forms.DateField):
    widget = forms.DateInput({"type": "month", "placeholder": "YYYY-MM"}, format="%Y-%m")
    input_formats = ["%Y-%m"]
    default_error_messages = {"invalid": "Give a month as YYYY-MM."}

    def validate(self, value: date | None) -> None:
        if value and not EARLIEST <= value <= this_month():
            raise ValidationError(f"Give a month from {EARLIEST:%Y-%m} to {this_month():%Y-%m}.")


class FilterForm(forms.Form):
    """Pages, charts, files and the API all take these."""

    start = MonthField(label="From", required=False)
    end = MonthField(label="To", required=False)
    profession = forms.ChoiceField(choices={"": "All professions", **PROFESSIONS}, required=False)
    ward = forms.CharField(max_length=100, required=False, widget=forms.Select)

    def __init__(self, given: Mapping[str, Any], offered: Collection[str]) -> None:
        super().__init__(given)
        self.unoffered = self.fields.keys() - {"start", "end", *offered}
        for name in self.unoffered:
            del self.fields[name]

    def clean(self) -> dict[str, Any]:
        if unusable := sorted(name for name in self.unoffered if self.data.get(name)):
            raise ValidationError(f"This report has no filter for {unusable[0]}.")
        if self.errors:
            return self.cleaned_data
        end = self.cleaned_data["end"] or this_month()
        start = self.cleaned_data["start"] or max(months_after(end, 1 - USUAL_MONTHS), EARLIEST)
        if end < start:
            self.add_error("end", "The period ends before it starts.")
        elif months_after(start, MOST_MONTHS) <= end:
            self.add_error("start", f"A period has at most {MOST_MONTHS // 12} years.")
        return self.cleaned_data | {"start": start, "end": end}

    def scope(self, actor: Actor) -> Scope:
        if not self.is_valid():
            raise ValidationError(self.errors.as_data())
        chosen = dict(self.cleaned_data)
        return Scope(actor, Period(chosen.pop("start"), chosen.pop("end")), **chosen)
