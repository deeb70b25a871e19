from typing import Any

from django import forms

from accounts.calendar import WEEKDAYS
from accounts.models import Agency
from core.editing import EditForm


class AgencyForm(EditForm[Agency]):
    working_week = forms.MultipleChoiceField(choices=WEEKDAYS, widget=forms.CheckboxSelectMultiple)
    closed_on = forms.CharField(
        label="Other days off",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One date on each line, as YYYY-MM-DD.",
    )

    class Meta:
        model = Agency
        fields = [field.name for field in Agency._meta.fields if not field.primary_key]
        widgets = {"address": forms.Textarea({"rows": 3})}

    def current(self) -> dict[str, Any]:
        return {**super().current(), "closed_on": "\n".join(self.instance.closed_on)}

    def clean_closed_on(self) -> list[str]:
        return sorted(self.cleaned_data["closed_on"].replace(",", " ").split())

    def clean_holiday_region(self) -> str:
        return str(self.cleaned_data["holiday_region"]).upper()
