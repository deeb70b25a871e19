"""A form for each thing that can be done to a case."""

from typing import Any

from django import forms
from django.utils import timezone
from django.utils.text import capfirst

from accounts.models import Agency, User
from complaints import vocabulary
from complaints.clocks import clocks
from complaints.forms.fields import (
    DETAIL_FIELDS,
    DETAIL_WIDGETS,
    NO_CONCERN,
    ConcernsField,
    IssuesMixin,
)
from complaints.models import Complaint, Respondent
from complaints.services.steps import staff_for
from complaints.services.timeline import correspondents
from complaints.statuses import Status
from core.editing import EditForm
from core.forms import AttachmentField, date_field, text_field
from core.permissions import Can


class DetailsForm(EditForm[Complaint]):
    class Meta:
        model = Complaint
        fields = DETAIL_FIELDS
        widgets = DETAIL_WIDGETS


class ScreenForm(EditForm[Complaint]):
    concerns = ConcernsField()

    class Meta:
        model = Complaint
        fields: list[str] = []

    def current(self) -> dict[str, Any]:
        concerns = self.instance.concerns
        return {"concerns": [NO_CONCERN] if concerns == [] else concerns or []}


class AssignForm(EditForm[Complaint]):
    assignee = forms.ModelChoiceField(
        User.objects.all(), label="Assign to", required=False, empty_label="Nobody"
    )

    class Meta:
        model = Complaint
        fields = ["assignee"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _offer(self.fields["assignee"], staff_for(self.instance))


class StaffField(forms.ModelMultipleChoiceField[User]):
    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError:  # SQLite's answer to an id that is too large for it
            raise forms.ValidationError("Choose from the staff who are listed.") from None


class AccessForm(EditForm[Complaint]):
    named_staff = StaffField(
        User.objects.all(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Name at least one supervisor. With nobody named, every supervisor may see it.",
    )

    class Meta:
        model = Complaint
        fields = ["restricted", "named_staff"]
        labels = {"restricted": "Restrict this case to its named staff and auditors"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        staff = [user for user in User.objects.all() if user.can(Can.WORK_COMPLAINTS)]
        _offer(self.fields["named_staff"], staff)


def _offer(field: Any, users: list[User]) -> None:
    field.queryset = User.objects.filter(pk__in=[user.pk for user in users]).order_by("username")
    field.label_from_instance = lambda user: f"{user} ({', '.join(user.roles)})"


class RespondentForm(IssuesMixin, EditForm[Respondent]):
    field_order = ["primary_issue", "other_issues"]

    class Meta:
        model = Respondent
        fields = ["notified", "outcome"]
        labels = {"notified": "Told of the complaint on"}

    def current(self) -> dict[str, Any]:
        primary, *others = self.instance.issues
        return {**super().current(), "primary_issue": primary, "other_issues": others}


class CaseForm(forms.Form):
    """For a step that adds to a case, and so overwrites nobody's work."""

    def __init__(self, *args: Any, complaint: Complaint, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fit(complaint)

    def fit(self, complaint: Complaint) -> None:
        """Adapt the fields to the case."""


class NoteForm(CaseForm):
    text = text_field("Note", required=False)
    file = AttachmentField()


class ReplyForm(CaseForm):
    sender = forms.ChoiceField(label="From")
    received = date_field("Date received", initial=timezone.localdate)
    text = text_field("What they said", rows=6, required=False)
    file = AttachmentField()

    def fit(self, complaint: Complaint) -> None:
        senders = {key: capfirst(name) for key, name in correspondents(complaint).items()}
        self.fields["sender"] = forms.ChoiceField(label="From", choices=senders)


class ReasonForm(CaseForm):
    reason = text_field("Reason")


class MoveForm(CaseForm):
    status = forms.ChoiceField(choices=Status, widget=forms.HiddenInput)
    reason = text_field("Reason", required=False)


class CloseForm(EditForm[Complaint]):
    reason = text_field("Closing note", required=False)

    class Meta:
        model = Complaint
        fields: list[str] = []

    def __init__(self, *args: Any, instance: Complaint, **kwargs: Any) -> None:
        rows = instance.respondents.select_related("practitioner").filter(excluded="")
        self.counted = {f"outcome_{row.pk}": row for row in rows}
        choices = {"": "Choose…", **vocabulary.OUTCOMES}
        self.base_fields = {  # type: ignore[misc]  # this form's own, for Django to copy
            name: forms.ChoiceField(label=f"Outcome for {row.described}", choices=choices)
            for name, row in self.counted.items()
        } | self.base_fields
        super().__init__(*args, instance=instance, **kwargs)

    def current(self) -> dict[str, Any]:
        return {name: row.outcome for name, row in self.counted.items()}

    def values(self) -> dict[str, Any]:
        outcomes = [
            {"practitioner": row.practitioner, "outcome": self.cleaned_data[name]}
            for name, row in self.counted.items()
        ]
        return {"respondents": outcomes, "reason": self.cleaned_data["reason"]}


class ExcludeForm(CaseForm):
    excluded = forms.ChoiceField(
        label="Ground", choices=vocabulary.EXCLUSIONS, widget=forms.RadioSelect
    )
    reason = text_field("Reason")


class AddRespondentForm(IssuesMixin, CaseForm):
    pass


class AcknowledgeForm(CaseForm):
    on = date_field("Acknowledged on", initial=timezone.localdate)
    how = forms.CharField(label="How", max_length=200, help_text="For example, by phone.")


class ExtendForm(CaseForm):
    clock = forms.ChoiceField()
    working_days = forms.IntegerField(label="Extra working days", min_value=1)
    reason = text_field("Reason")

    def fit(self, complaint: Complaint) -> None:
        unmet = [each.name for each in clocks(complaint, Agency.objects.get()) if not each.stopped]
        self.fields["clock"] = forms.ChoiceField(choices=[(n.value, n.label) for n in unmet])


class LinkForm(CaseForm):
    reference = forms.CharField(label="The other case's reference", max_length=64)
