from django import forms

from interventions.models.flags import MAX_REASON_LENGTH, Outcome, Status


class DecisionForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    outcome = forms.ChoiceField(label="Decision", choices=Outcome.choices, widget=forms.RadioSelect)
    reason = forms.CharField(max_length=MAX_REASON_LENGTH, widget=forms.Textarea({"rows": 3}))


class QueueForm(forms.Form):
    status = forms.ChoiceField(choices=Status, required=False)
    backlog = forms.NullBooleanField(
        label="Raised by",
        widget=forms.Select(
            choices=[("", "Anything"), ("false", "New work"), ("true", "An import")]
        ),
    )
