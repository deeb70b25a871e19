"""Editing one record on a page, when someone else may be editing it too."""

import json
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple, TypeVar

from django import forms
from django.db import models, transaction
from django.db.models import QuerySet
from django.forms.fields import InvalidJSONInput
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.choices import flatten_choices

from core.forms import RecordForm, attempt

M = TypeVar("M", bound=models.Model)


class Overtaken(NamedTuple):
    """A field that someone else changed while the form was open."""

    label: str
    theirs: str
    also_mine: bool


class SeenField(forms.JSONField):
    """The values that a form was opened with."""

    widget = forms.HiddenInput
    default_error_messages = {"invalid": "The page was damaged. Copy your changes, and reload it."}

    def to_python(self, value: Any) -> Any:
        with suppress(ValueError, RecursionError):
            if isinstance(seen := json.loads(value or "{}"), dict):
                return seen
        raise forms.ValidationError(self.error_messages["invalid"])

    def bound_data(self, data: Any, initial: Any) -> Any:
        return InvalidJSONInput(data or "")  # sent back exactly as it came


class EditForm(RecordForm[M]):
    """Carries the values that it was opened with. A service does the saving."""

    seen = SeenField(label="This form", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.names = [name for name in self.fields if name != "seen"]
        stored = self.current()
        self.stored = {n: _plain(self.fields[n].prepare_value(stored.get(n))) for n in self.names}
        self.initial = {**stored, **(kwargs.get("initial") or {})}
        self.initial["seen"] = self.stored

    def current(self) -> dict[str, Any]:
        """The row as this form's fields spell it."""
        return model_to_dict(self.instance, self.names)

    def values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.names}

    def mine(self) -> dict[str, Any]:
        """What this person changed, as they typed it."""
        typed, seen = {name: self[name].value() for name in self.names}, self._seen()
        return {name: value for name, value in typed.items() if _plain(value) != seen.get(name)}

    def overtaken(self) -> list[Overtaken]:
        seen, mine = self._seen(), self.mine()
        return [
            Overtaken(str(self[name].label), self._shown(name), name in mine)
            for name, stored in self.stored.items()
            # The same change, as from a second click, overtakes nothing.
            if stored not in (seen.get(name, stored), _plain(self[name].value()))
        ]

    def _seen(self) -> Mapping[str, Any]:
        with suppress(forms.ValidationError):  # which `is_valid` reports
            return dict(self.fields["seen"].to_python(self["seen"].data) or {})
        return {}

    def _shown(self, name: str) -> str:
        choices: Any = flatten_choices(getattr(self.fields[name], "choices", []))
        labels = {str(key): str(label) for key, label in choices}
        stored = self.stored[name]
        parts = stored if isinstance(stored, list) else [stored] if stored else []
        return ", ".join(labels.get(part, part) for part in parts) or "blank"


def _plain(value: Any) -> str | list[str]:
    """A value in the one spelling that both the database's and a browser's come to."""
    if isinstance(value, list | tuple):
        return sorted(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


def edit_page(
    request: HttpRequest,
    rows: QuerySet[M],
    pk: int,
    form_class: Callable[..., EditForm[M]],
    save: Callable[[M, dict[str, Any]], HttpResponse],
    template: str,
    context: Mapping[str, Any] | None = None,
) -> HttpResponse:
    """Of two people who edit a row, the later gets the form back with both sets of changes.

    `save` takes the row and the valid values, calls the service, and gives the next page.
    """
    posted = request.method == "POST"
    overtaken: list[Overtaken] = []
    with transaction.atomic() if posted else nullcontext():
        rows = rows.select_for_update(no_key=True, of=["self"]) if posted else rows
        row = get_object_or_404(rows, pk=pk)
        # The form writes on its instance while it validates, so it gets a copy.
        form = form_class(request.POST if posted else None, instance=get_object_or_404(rows, pk=pk))
        if posted and (overtaken := form.overtaken()):
            form = form_class(instance=row, initial=form.mine())
        elif response := attempt(form, lambda: save(row, form.values())):
            return response
    return render(
        request, template, {**(context or {}), "row": row, "form": form, "overtaken": overtaken}
    )
