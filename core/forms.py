from django import forms
from django.core.exceptions import ValidationError


def add_errors(form: forms.BaseForm, error: ValidationError) -> None:
    """Show a service's refusal beside the fields that it names, or else above the form."""
    for name, problems in error.update_error_dict({}).items():
        form.add_error(name if name in form.fields else None, ValidationError(problems))
