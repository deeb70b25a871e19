"""Scoring by any version or draft, from typed facts or a subject's records. Nothing is stored."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from django import forms
from django.utils import timezone

from core.errors import Refused
from core.permissions import Actor, require
from core.validators import quoted
from episodes.models import Episode
from governance.editor.controls import Number, Ticks, split_codes, title
from scoring.calculation import read_records
from scoring.engine.card import Card, Kind
from scoring.engine.practitioners import RECORDED
from scoring.engine.timeline import Fact, Shape
from scoring.selectors import score_sheet
from scoring.subjects import TABLES

NONE = "none"


class IssuesField(Ticks):
    def __init__(self, label: str, choices: Mapping[str, str]) -> None:
        super().__init__(label, {NONE: "None", **choices})

    def clean(self, value: Any) -> list[str] | None:
        ticked = super().clean(value)
        return [issue for issue in ticked if issue != NONE] if ticked else None


class ClinicalCodesField(forms.CharField):
    """Read as an episode's own list is."""

    def __init__(self, name: str, label: str) -> None:
        self.model_field: Any = Episode._meta.get_field(name)
        hint = "Codes, with spaces or commas between them."
        hint += " Type none for no drugs." if name == "admission_drugs" else ""
        super().__init__(label=label, required=False, help_text=hint)

    def clean(self, value: Any) -> Any:
        codes = split_codes(super().clean(value))
        return self.model_field.to_python(codes) if codes else None


def _field(name: str, fact: Fact) -> forms.Field:
    label = title(name, fact)
    if fact.shape is Shape.NUMBER:
        return Number(label)
    if fact.shape is Shape.CODES:
        return IssuesField(label, fact.choices) if fact.choices else ClinicalCodesField(name, label)
    choices = [("", "Not recorded"), *(fact.choices or {}).items()]
    return forms.ChoiceField(label=label, choices=choices, required=False)


class FactsForm(forms.Form):
    """The card's own facts. A blank is a missing one."""

    def __init__(self, card: Card, data: Mapping[str, Any] | None) -> None:
        super().__init__(data)
        timeline = card.timeline
        for name, fact in timeline.FACTS.items():
            if name in card.facts and name not in {*timeline.SCORED_WHEN, *RECORDED}:
                self.fields[name] = _field(name, fact)
                if name in timeline.TIER_WHEN:
                    self.fields[name].help_text = "A tier needs at least one."

    @classmethod
    def from_json(cls, card: Card, facts: Mapping[str, Any]) -> "FactsForm":
        data: dict[str, Any] = {}
        form = cls(card, None)
        if unknown := facts.keys() - form.fields.keys():
            asked = ", ".join(form.fields)
            raise Refused(f"facts: {quoted(min(unknown))} is not one of this card's: {asked}.")
        for name, value in facts.items():
            if isinstance(value, list):
                codes = [str(code) for code in value] or [NONE]
                ticks = isinstance(form.fields[name], Ticks)
                data[name] = codes if ticks else " ".join(codes)
            elif value is not None:
                data[name] = str(value)
        return cls(card, data)

    def facts(self) -> dict[str, Any]:
        typed = self.cleaned_data if self.is_bound else {}
        given = {name: value for name, value in typed.items() if value != ""}
        if given.get("diagnoses") and given.get("diagnosis_count") is None:
            given["diagnosis_count"] = len(given["diagnoses"])
        return given


class SubjectForm(forms.Form):
    subject = forms.CharField(max_length=200)

    def __init__(self, card: Card, data: Mapping[str, Any] | None) -> None:
        super().__init__(data)
        self.card = card
        key = "Episode ID" if card.subject is Kind.EPISODE else "Registration number"
        self.fields["subject"].label = key

    def facts(self, actor: Actor) -> dict[str, Any]:
        return facts_of(actor, self.card, self.cleaned_data["subject"])


def facts_of(actor: Actor, card: Card, key: str) -> dict[str, Any]:
    """As of today, for someone who may see this subject's receipt."""
    table = TABLES[card.subject]
    require(actor, table.permission)
    subjects: Any = table.model.objects.visible_to(actor)
    if (subject := subjects.filter(**{table.key: key}).first()) is None:
        raise Refused(f"There is no record of {quoted(key)} for you to see.")
    if score_sheet(actor, subject).withhold_receipts:
        raise Refused("You may see this subject's total and tier, and not a receipt.")
    records = read_records(card.subject, [subject.pk], lock=False)
    facts = records.timeline(np.datetime64(timezone.localdate())).facts(card.facts)
    return dict(zip(facts.columns, next(facts.rows()), strict=True))
