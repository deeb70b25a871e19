from typing import Any

from django import forms
from django.utils import timezone
from django.utils.functional import cached_property

from complaints.forms.fields import DETAIL_FIELDS, DETAIL_WIDGETS, ConcernsField, IssuesMixin
from complaints.models import Complaint
from complaints.models.respondent import MAX_RESPONDENTS
from core.forms import RecordForm
from core.permissions import Actor
from practitioners.models import Practitioner


class ComplaintForm(RecordForm[Complaint]):
    reference = forms.CharField(
        required=False, help_text="Leave it blank for a new one, or type your agency's own."
    )
    concerns = ConcernsField()
    assign_to_me = forms.BooleanField(label="Assign it to me", required=False, initial=True)

    class Meta:
        model = Complaint
        fields = [*DETAIL_FIELDS, "restricted"]
        widgets = DETAIL_WIDGETS
        labels = {"restricted": "Restrict this case"}
        help_texts = {"restricted": "Only supervisors and auditors will be able to find it."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["received"] = self.initial.get("received") or timezone.localdate()


class RespondentForm(IssuesMixin):
    practitioner = forms.ModelChoiceField(
        Practitioner.objects.none(),
        required=False,
        widget=forms.HiddenInput,
        error_messages={"invalid_choice": "You cannot name them. Remove them, and search again."},
    )

    def __init__(self, *args: Any, actor: Actor, **kwargs: Any) -> None:
        # A block left as it was added is an error to point out, and never one to drop.
        super().__init__(*args, **{**kwargs, "empty_permitted": False})
        self.fields["practitioner"].queryset = Practitioner.objects.visible_to(actor)  # type: ignore[attr-defined]

    @cached_property
    def named(self) -> Practitioner | None:
        """Who this form is about, bound or not."""
        named: Practitioner | None = readable(self, "practitioner")
        return named


RespondentFormSet = forms.formset_factory(
    RespondentForm,
    extra=0,
    max_num=MAX_RESPONDENTS,
    absolute_max=MAX_RESPONDENTS,
    validate_max=True,
)


class SearchForm(forms.Form):
    search = forms.CharField(
        label="Find a practitioner by name or registration number", required=False, max_length=200
    )

    @property
    def query(self) -> str:
        return str(self.cleaned_data["search"]) if self.is_valid() else ""


def typed(form: forms.BaseForm) -> dict[str, Any]:
    """What a person has entered so far, to show again without judging it."""
    return {field.name: field.value() for field in form}


def readable(form: forms.BaseForm, name: str) -> Any:
    """One field's value, or None while it is not valid."""
    try:
        return form.fields[name].clean(form[name].value())
    except forms.ValidationError:
        return None
