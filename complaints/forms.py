from typing import Any

from django import forms
from django.utils import timezone
from django.utils.functional import cached_property

from complaints import vocabulary
from complaints.models import Complaint
from complaints.models.complaint import MAX_TEXT_LENGTH as MAX_SUMMARY_LENGTH
from complaints.models.respondent import MAX_RESPONDENTS
from practitioners.models import Practitioner

GROUPED_ISSUES = [
    (group, list(issues.items())) for group, issues in vocabulary.ISSUE_GROUPS.items()
]


class ComplaintForm(forms.Form):
    received = forms.DateField(
        label="Date received", initial=timezone.localdate, widget=forms.DateInput({"type": "date"})
    )
    reference = forms.CharField(
        max_length=Complaint._meta.get_field("reference").max_length,
        help_text="Keep this one, or type your agency's own.",
    )
    summary = forms.CharField(
        label="What happened",
        required=False,
        max_length=MAX_SUMMARY_LENGTH,
        widget=forms.Textarea({"rows": 6}),
    )
    restricted = forms.BooleanField(
        label="Restrict this case",
        required=False,
        help_text="Only supervisors and auditors will be able to find it.",
    )


class RespondentForm(forms.Form):
    practitioner = forms.ModelChoiceField(
        Practitioner.objects.all(), required=False, widget=forms.HiddenInput
    )
    primary_issue = forms.ChoiceField(
        choices=[("", "Choose…"), *GROUPED_ISSUES, (vocabulary.UNKNOWN_ISSUE, "Not known yet")],
        error_messages={"required": "Choose the primary issue, or “Not known yet”."},
    )
    other_issues = forms.MultipleChoiceField(
        choices=[choice for _, choices in GROUPED_ISSUES for choice in choices],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    @cached_property
    def named(self) -> Practitioner | None:
        """Who this form is about, bound or not."""
        try:
            named: Practitioner | None = self.fields["practitioner"].clean(
                self["practitioner"].value()
            )
        except forms.ValidationError:
            return None
        return named

    def respondent(self) -> dict[str, Any]:
        issues = [self.cleaned_data["primary_issue"], *self.cleaned_data["other_issues"]]
        return {"practitioner": self.cleaned_data["practitioner"], "issues": issues}


class _RespondentFormSet(forms.BaseFormSet[RespondentForm]):
    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        # A block left as it was added is an error to point out, and never one to drop.
        return {"empty_permitted": False}


RespondentFormSet = forms.formset_factory(
    RespondentForm,
    _RespondentFormSet,
    extra=0,
    max_num=MAX_RESPONDENTS,
    absolute_max=MAX_RESPONDENTS,
    validate_max=True,
)


class SearchForm(forms.Form):
    search = forms.CharField(
        label="Find a practitioner by name or registration number", required=False, max_length=200
    )


def typed(form: forms.Form) -> dict[str, Any]:
    """What a person has entered so far, to show again without judging it."""
    return {field.name: field.value() for field in form}
