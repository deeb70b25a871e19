from typing import Any

from django import forms
from django.utils import timezone

from complaints.models.complaint import MAX_TEXT_LENGTH
from core.forms import RecordForm, text_field
from interventions.models import Dispute


class DisputeForm(RecordForm[Dispute]):
    class Meta:
        model = Dispute
        fields = ["received", "text"]
        labels = {"received": "Date received"}
        help_texts = {"text": "In their own words. It goes into the evidence pack of any referral."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, initial={"received": timezone.localdate()}, **kwargs)


class AnswerForm(forms.Form):
    upheld = forms.TypedChoiceField(
        label="The dispute is",
        choices=[("yes", "Upheld, wholly or in part"), ("no", "Not upheld")],
        coerce="yes".__eq__,
        widget=forms.RadioSelect,
    )
    answer = text_field(
        "Reasons",
        rows=6,
        max_length=MAX_TEXT_LENGTH,
        help_text="They go into the evidence pack of any referral. Name no complainant or patient.",
    )


class ReferencesField(forms.MultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        """The service says what is wrong with one, under the practitioner's lock."""
        return True


class ConfirmationForm(forms.Form):
    complaints = ReferencesField(
        error_messages={"required": "Tick each complaint that they were told of."}
    )
