from typing import Any, cast

from django import forms

from core.editing import EditForm
from core.forms import text_field
from practitioners.models import Practitioner
from practitioners.models.practitioner import MAX_REASON_LENGTH


class LinesField(forms.CharField):
    """A list, typed one to a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class EntryForm(EditForm[Practitioner]):
    former_names = LinesField(
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One to a line. A search finds these too.",
    )

    class Meta:
        model = Practitioner
        fields = ["former_names", *Practitioner.file_columns]
        labels = {"birth_date": "Born"}
        help_texts = {"birth_date": "A date such as 1980-03-15, or only the year."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if isinstance(field, forms.ChoiceField):
                _, *choices = cast("list[Any]", field.choices)
                field.choices = [("", "Choose one" if field.required else "Not recorded"), *choices]


class ChangeForm(EntryForm):
    name_was_typo = forms.BooleanField(
        label="The old name was a typo",
        required=False,
        help_text="Otherwise a name that you change is kept as a former name.",
    )

    class Meta(EntryForm.Meta):
        fields = [name for name in EntryForm.Meta.fields if name != "registration_number"]


class ReasonForm(forms.Form):
    reason = text_field(
        "Reason", max_length=MAX_REASON_LENGTH, help_text="It is kept in the audit trail."
    )
