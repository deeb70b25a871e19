from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.conf import settings
from django.core.exceptions import BadRequest, ValidationError
from django.db.models import Model
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat

from core.errors import Refused

M = TypeVar("M", bound=Model)
T = TypeVar("T")


class RecordForm(forms.ModelForm[M]):
    """A form with a record's own fields and rules. A service does the saving."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if isinstance(field, forms.DateField):
                field.widget = forms.DateInput({"type": "date"})
            elif isinstance(field, forms.TypedChoiceField):
                blank = "Choose…" if field.required else "Not recorded"
                field.choices = [(key, label if key else blank) for key, label in field.choices]  # type: ignore[misc, union-attr]

    def clean(self) -> dict[str, Any]:
        """A browser sends each line break as two characters, which would pass for a change."""
        super().clean()
        return {
            name: value.replace("\r\n", "\n") if isinstance(value, str) else value
            for name, value in self.cleaned_data.items()
        }

    def add_error(self, field: str | None, error: Any) -> None:
        """A record's rule may blame a field that this form leaves out."""
        if not hasattr(error, "error_dict"):
            super().add_error(field, error)
            return
        for name, problems in error.error_dict.items():
            super().add_error(name if name in self.fields else None, ValidationError(problems))

    def validate_unique(self) -> None:
        """The service does, under a lock."""


def attempt(form: forms.BaseForm, action: Callable[[], T]) -> T | None:
    """Act on a valid form. A service's refusal goes on the form, and gives None."""
    if not form.is_valid():
        return None
    try:
        return action()
    except Refused as error:
        form.add_error(None, str(error))
    except ValidationError as error:
        for name, problems in error.update_error_dict({}).items():
            form.add_error(name if name in form.fields else None, ValidationError(problems))
    return None


def date_field(label: str, **options: Any) -> forms.DateField:
    return forms.DateField(label=label, widget=forms.DateInput({"type": "date"}), **options)


def text_field(label: str, rows: int = 3, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, widget=forms.Textarea({"rows": rows}), **options)


class AttachmentField(forms.FileField):
    def __init__(self) -> None:
        limit = settings.MAX_ATTACHMENT_SIZE
        super().__init__(
            label="Attach a file",
            required=False,
            max_length=255,
            help_text=f"Any kind, up to {filesizeformat(limit)}.",
            widget=forms.FileInput({"data-largest": limit}),
        )


def check_filters(form: forms.BaseForm, given: Iterable[str]) -> None:
    """For an export, where a filter passed over for a slip would let out more than was meant."""
    for name in given:
        if name not in form.fields:
            known = ", ".join(form.fields) or "none"
            raise Refused(f"There is no filter for {name}. This list has: {known}.")
    if not form.is_valid():
        raise Refused(
            " ".join(
                f"{name}: {error}" if name in form.fields else str(error)
                for name, errors in form.errors.items()
                for error in errors
            )
        )


def filters_of(request: HttpRequest) -> dict[str, str]:
    """Those that are not blank. Of a name that is repeated, the last, as a form takes it."""
    return {name: value for name in request.GET if (value := request.GET.getlist(name)[-1])}


@contextmanager
def as_bad_request() -> Iterator[None]:
    """For a download, which has no form in which to show a refusal."""
    try:
        yield
    except Refused as error:
        raise BadRequest(str(error)) from None
