"""A registered fact as form fields, and those fields as a card's test."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import pydantic
from django import forms

from core.validators import quoted
from scoring.engine import limits
from scoring.engine.card import Kind
from scoring.engine.conditions import AboveCutoff, Between, Includes, Test, When, meaning
from scoring.engine.episodes import EpisodeTimeline
from scoring.engine.practitioners import PractitionerTimeline
from scoring.engine.timeline import Fact, Shape, Timeline

_TIMELINES: dict[Kind, type[Timeline]] = {
    Kind.PRACTITIONER: PractitionerTimeline,
    Kind.EPISODE: EpisodeTimeline,
}
# Every subject who is scored is registered or admitted, so a card gains nothing by asking.
OFFERED = {
    kind: {name: fact for name, fact in timeline.FACTS.items() if name not in timeline.SCORED_WHEN}
    for kind, timeline in _TIMELINES.items()
}
_SIDES = {"": "Not compared", "above": "Above the cut-off", "not_above": "Not above the cut-off"}


def title(name: str, fact: Fact) -> str:
    """The receipt calls both a list of diagnoses and their count "Diagnoses"."""
    label = "Number of diagnoses" if name == "diagnosis_count" else fact.label
    return f"{label} ({fact.unit})" if fact.unit else label


def fact_choices(kind: Kind, without: Collection[str] = ()) -> list[tuple[str, str]]:
    return [(name, title(name, f)) for name, f in OFFERED[kind].items() if name not in without]


def split_codes(typed: str) -> list[str]:
    return [code for code in re.split(r"[\s,;]+", typed) if code]


class Ticks(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, label: str, choices: Mapping[str, str], **options: Any) -> None:
        super().__init__(label=label, choices=list(choices.items()), required=False, **options)


class Number(forms.FloatField):
    def __init__(self, label: str, most: float = limits.NUMBER, **options: Any) -> None:
        super().__init__(label=label, min_value=0, max_value=most, **{"required": False, **options})

    def prepare_value(self, value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value


class Codes(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        codes = split_codes(super().clean(value).upper().replace("–", "-"))
        for code in codes:
            try:
                Includes(includes=(code,))
            except pydantic.ValidationError:
                message = f"{quoted(code)} is not a code or a range of codes."
                raise forms.ValidationError(message) from None
        return codes


class Conditions:
    """The fields that test some facts. A fact whose fields are blank is not tested."""

    def __init__(self, facts: Mapping[str, Fact], with_cutoffs: Collection[str] = ()) -> None:
        self.facts, self.with_cutoffs = facts, with_cutoffs

    def fields(self) -> dict[str, forms.Field]:
        fields: dict[str, forms.Field] = {}
        for name, fact in self.facts.items():
            label = title(name, fact)
            if fact.choices:
                any_of = ": any of" if fact.shape is Shape.CODES else ""
                fields[name] = Ticks(f"{label}{any_of}", fact.choices)
            elif fact.shape is Shape.CODES:
                hint = "Codes match by their start. A range is written C77-C80."
                fields[name] = Codes(label=f"{label}: any of", required=False, help_text=hint)
            else:
                fields[f"{name}_from"] = Number(f"{label} from")
                fields[f"{name}_below"] = Number(f"{label} below")
                if name in self.with_cutoffs:
                    fields[f"{name}_side"] = forms.ChoiceField(
                        label="Or by a cut-off", choices=list(_SIDES.items()), required=False
                    )
        return fields

    def initial(self, when: When) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, test in when.items():
            match test:
                case Between():
                    values |= {f"{name}_from": test.at_least, f"{name}_below": test.below}
                case AboveCutoff():
                    values[f"{name}_side"] = "above" if test.above_cutoff else "not_above"
                case Includes():
                    codes = test.includes
                    values[name] = list(codes) if self.facts[name].choices else ", ".join(codes)
                case _:
                    values[name] = list(test)
        return values

    def when(self, values: Mapping[str, Any], before: Iterable[When] = ()) -> When:
        """One that means the same as one `before` keeps its spelling, and so is no change."""
        when = {name: test for name in self.facts if (test := self._test(name, values))}
        return next((each for each in before if meaning(each) == meaning(when)), when)

    def _test(self, name: str, values: Mapping[str, Any]) -> Test | None:
        fact = self.facts[name]
        if fact.shape is not Shape.NUMBER:
            chosen = tuple(values.get(name) or ())
            return Includes(includes=chosen) if chosen and fact.shape is Shape.CODES else chosen
        start, end, side = (values.get(f"{name}_{part}") for part in ["from", "below", "side"])
        if start is None and end is None:
            return AboveCutoff(above_cutoff=side == "above") if side else None
        if side:
            raise forms.ValidationError(f"{fact.label}: give numbers or a cut-off, and not both.")
        return Between(at_least=start, below=end)
