"""Form parts that the lodging page and the case's own pages share."""

from collections.abc import Mapping
from typing import Any

from django import forms

from complaints import vocabulary

NO_CONCERN = "none"
DETAIL_FIELDS = [
    "received",
    "channel",
    "summary",
    "complainant_kind",
    "complainant_name",
    "complainant_email",
    "complainant_phone",
    "complainant_address",
    "confidential",
    "patient_name",
    "patient_born",
]
DETAIL_WIDGETS = {"summary": forms.Textarea({"rows": 6})}

_GROUPED = [(group, list(issues.items())) for group, issues in vocabulary.ISSUE_GROUPS.items()]


class ConcernsField(forms.MultipleChoiceField):
    """The urgency screen. "None" is an answer, and leaving it blank is not."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self) -> None:
        super().__init__(
            label="Does the complaint suggest any of these?",
            choices={**vocabulary.CONCERNS, NO_CONCERN: "None of these"},
            error_messages={"required": "Tick all that apply, or “None of these”."},
        )

    def clean(self, value: Any) -> list[str]:
        ticked = super().clean(value)
        if NO_CONCERN in ticked and len(ticked) > 1:
            raise forms.ValidationError("Untick “None of these”, or the others.")
        return [concern for concern in ticked if concern != NO_CONCERN]


class IssuesMixin(forms.Form):
    primary_issue = forms.ChoiceField(
        choices=[("", "Choose…"), *_GROUPED, (vocabulary.UNKNOWN_ISSUE, "Not known yet")],
        error_messages={"required": "Choose the primary issue, or “Not known yet”."},
    )
    other_issues = forms.MultipleChoiceField(
        choices=[choice for _, choices in _GROUPED for choice in choices],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


def with_issues(values: Mapping[str, Any]) -> dict[str, Any]:
    """A form's values, with its two issue fields as a respondent's one list."""
    rest = dict(values)
    return {"issues": [rest.pop("primary_issue"), *rest.pop("other_issues")], **rest}
