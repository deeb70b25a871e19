from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from accounts.roles import Role
from core.forms import text_field
from staff.changes import LONGEST_REASON


def _roles_field() -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(choices=Role.choices, widget=forms.CheckboxSelectMultiple)


def _password_field(label: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, widget=widget, strip=False, **options)


class InviteForm(forms.Form):
    username = forms.CharField(max_length=150, help_text="Letters, digits and @ . + - _")
    full_name = forms.CharField(max_length=150, required=False, help_text="Signs their letters.")
    email = forms.EmailField(
        required=False, help_text="For the link and the daily digest. Blank for none."
    )
    roles = _roles_field()


class RolesForm(forms.Form):
    roles = _roles_field()
    seen = forms.CharField(widget=forms.HiddenInput)


class ReasonForm(forms.Form):
    reason = text_field(
        "Reason", max_length=LONGEST_REASON, help_text="Administrators and auditors can read it."
    )


class PasswordForm(forms.Form):
    password = _password_field(
        "Password",
        validators=[validate_password],
        help_text="At least 12 characters, and not a common one.",
    )
    again = _password_field("The same again")

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError("The two passwords differ.")
        return again
