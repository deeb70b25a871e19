from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.forms import BoundField

from governance.editor.completing import Cell, Figure, Table
from governance.editor.sections import Section, Values
from scoring.engine.card import Card


class JournalForm(Section):
    """A cell's points field has the cell's name, so that a refusal lands beside it."""

    heading = "Complete from the journal"
    does_not_add_up = False

    despite_maximum = forms.BooleanField(
        label="I have checked these against the journal: save them although they do not add up",
        help_text="The published risks are then withheld.",
        required=False,
    )

    def __init__(self, card: Card, *args: Any, **options: Any) -> None:
        self.table = Table(card)
        super().__init__(card, *args, **options)

    def own_fields(self) -> Mapping[str, forms.Field]:
        fields: dict[str, forms.Field] = {}
        for name, cell in self.table.cells.items():
            place = f"{cell.factor.name}, {cell.bound.label}"
            fields[f"{name}-ratio"] = forms.FloatField(
                label=f"{place}: hazard ratio", required=False
            )
            fields[name] = forms.IntegerField(label=f"{place}: points", required=False)
        return fields

    def current(self) -> Values:
        return {name: cell.completed for name, cell in self.table.cells.items()}

    def lines(self) -> Iterator[tuple[Cell, tuple[BoundField, BoundField]]]:
        for name, cell in self.table.cells.items():
            yield cell, (self[f"{name}-ratio"], self[name])

    def figures(self) -> dict[str, Figure]:
        typed = self.cleaned_data
        return {name: Figure(typed[name], typed[f"{name}-ratio"]) for name in self.table.cells}
