"""A plan's fields as people meet them. The form, the API and the commands are built from these."""

import dataclasses
from collections.abc import Mapping
from datetime import date
from typing import Any

import pydantic
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError

from studies.plan import PROFESSION_CHOICES, Plan
from studies.recipes import RECIPES

OF_EVERY_STUDY = ("start", "end", "test_from", "seed")
_NAMES = {"start": "from", "end": "to"}
_CHOICES = {"profession": PROFESSION_CHOICES}
_IN_A_VALIDATION = {"test_from": "Judge the card only from this day. Blank for the whole period."}


@dataclasses.dataclass(frozen=True)
class Option:
    field: str
    hint: str = dataclasses.field(default="", compare=False)

    @property
    def name(self) -> str:
        return _NAMES.get(self.field, self.field)

    @property
    def flag(self) -> str:
        """That of a yes or no turns it from its default."""
        return f"--{'no-' if self.default is True else ''}{self.name.replace('_', '-')}"

    @property
    def label(self) -> str:
        return Plan.model_fields[self.field].title or self.name

    @property
    def default(self) -> Any:
        return Plan.model_fields[self.field].default

    @property
    def kind(self) -> type:
        return date if self.default is None else type(self.default)

    @property
    def choices(self) -> Mapping[str, str]:
        return _CHOICES.get(self.field, {})

    @property
    def only_for(self) -> list[str]:
        return [recipe.name for recipe in RECIPES.values() if self.field in recipe.options]


EVERY_OPTION = [Option(name, each.description or "") for name, each in Plan.model_fields.items()]


def options_of(recipe: str) -> list[Option]:
    """With no recipe, those of a validation."""
    fields = (*OF_EVERY_STUDY, *(RECIPES[recipe].options if recipe else ()))
    hints = {each.field: each.hint for each in EVERY_OPTION} | ({} if recipe else _IN_A_VALIDATION)
    return [Option(field, hints[field]) for field in fields]


def settings_of(plan: Plan, recipe: str) -> dict[str, Any]:
    """What `plan_from` takes."""
    return {option.name: getattr(plan, option.field) for option in options_of(recipe)}


def plan_from(values: Mapping[str, Any], recipe: str) -> Plan:
    """None is the default. An option that the study would ignore is refused."""
    given = {each: values[each.name] for each in EVERY_OPTION if values.get(each.name) is not None}
    if idle := [each for each in given if each not in options_of(recipe)]:
        raise ValidationError(
            {each.name: f"“{each.label}” is only for {', '.join(each.only_for)}." for each in idle}
        )
    try:
        return Plan(**{option.field: value for option, value in given.items()})
    except pydantic.ValidationError as error:
        raise ValidationError(dict(map(_blamed, error.errors()))) from None


def _blamed(problem: Mapping[str, Any]) -> tuple[str, str]:
    message = problem["msg"].removeprefix("Value error, ")
    if not problem["loc"]:
        return NON_FIELD_ERRORS, message
    option = Option(problem["loc"][0])
    return option.name, f"{message.replace('Input', f'“{option.label}”', 1).rstrip('.')}."
