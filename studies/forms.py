from datetime import date
from typing import Any

from django import forms

from core.forms import date_field
from studies.options import Option, options_of, plan_from
from studies.plan import Plan


class PlanForm(forms.Form):
    """With no recipe, that of a validation."""

    def __init__(self, data: Any, recipe: str = "") -> None:
        super().__init__(data)
        self.recipe = recipe
        # The seed is the least of anyone's concerns.
        options = sorted(options_of(recipe), key=lambda option: option.name == "seed")
        self.fields.update({option.name: _field(option) for option in options})

    def plan(self) -> Plan:
        return plan_from(self.cleaned_data, self.recipe)


def _field(option: Option) -> forms.Field:
    common: dict[str, Any] = {"label": option.label, "help_text": option.hint}
    common |= {"initial": option.default, "required": bool(option.choices)}
    if option.choices:
        return forms.ChoiceField(choices=list(option.choices.items()), **common)
    if option.kind is date:
        return date_field(**common)
    return forms.BooleanField(**common) if option.kind is bool else forms.IntegerField(**common)
