"""Adding, changing and dropping a factor, and the card that starts from one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django import forms

from core.errors import Refused
from core.forms import text_field
from governance.editor.controls import OFFERED, fact_choices, title
from governance.editor.sections import (
    RowsSection,
    TestsFacts,
    Values,
    figure_or_bounds,
    label_field,
    whole_number,
)
from scoring.engine import limits
from scoring.engine.card import Card, Factor, Kind, Level, Provenance
from scoring.engine.checks import slug_problem
from scoring.engine.conditions import Between, Test
from scoring.engine.timeline import Fact, Shape
from scoring.models import Scorecard


def with_factors(card: Card, factors: Sequence[Factor]) -> Card:
    """A cut-off goes with the last level that was compared with it."""
    if not factors:
        raise Refused("A card needs a factor. Add another before you drop this one.")
    card = card.but(factors=factors)
    return card.but(cutoffs={n: v for n, v in card.cutoffs.items() if n in card.cutoff_facts})


def starting_levels(name: str, fact: Fact) -> list[Level]:
    """They cover everyone, and give no points yet. A search for codes has nothing to start from."""
    tests: dict[str, Test] = {}
    if fact.shape is Shape.NUMBER:
        tests = {"Any": Between(at_least=0)}
    elif fact.shape is Shape.CATEGORY:
        tests = {label: (value,) for value, label in (fact.choices or {}).items()}
    return [
        Level(label=label, when={name: test}, points=0, provenance=Provenance.LOCAL)
        for label, test in tests.items()
    ]


class FactorSection(TestsFacts, RowsSection):
    """Found by its name, because a colleague's edit may move it. `fact` starts a new one."""

    heading = "Factor"
    advice = (
        "Everyone must fall in exactly one level, and a level may test two facts. Among levels that"
        " look for codes or issues, the first that is found counts, and finding none scores 0."
    )
    row_name, most_rows = "level", limits.LEVELS_IN_A_FACTOR

    def __init__(self, card: Card, *args: Any, name: str, fact: str, **options: Any) -> None:
        self.factor = next((each for each in card.factors if each.name == name), None)
        self.levels: Sequence[Level] = self.factor.levels if self.factor else ()
        self.name, self.facts_used = name, self.factor.facts if self.factor else []
        if not self.factor and (first := OFFERED[card.subject].get(fact)):
            self.levels, self.facts_used = starting_levels(fact, first), [fact]
            self.name = title(fact, first)
        super().__init__(card, *args, **options)

    def current_facts(self) -> Iterable[str]:
        return self.facts_used

    def cutoffs_offered(self) -> Iterable[str]:
        return (
            OFFERED[Kind.EPISODE] if self.card.subject is Kind.EPISODE else self.card.cutoff_facts
        )

    def own_fields(self) -> Mapping[str, forms.Field]:
        return {"name": label_field("Name of the factor")}

    def current(self) -> Values:
        return {"name": self.name}

    def row_fields(self) -> Mapping[str, forms.Field]:
        return {
            "label": label_field("Label"),
            "points": whole_number("Points", max_value=limits.POINTS),
            "points_max": whole_number(
                "Up to, if a range", max_value=limits.POINTS, required=False
            ),
            **self.conditions.fields(),
        }

    def current_rows(self) -> Iterator[Values]:
        for level in self.levels:
            high = level.high if level.high != level.low else None
            points = {"label": level.label, "points": level.low, "points_max": high}
            yield points | self.conditions.initial(level.when)

    def part(self, row: Values) -> Level:
        when = self.conditions.when(row, [level.when for level in self.levels])
        if not when:
            raise forms.ValidationError("Say whom this level is for.")
        points = figure_or_bounds(row["points"], row["points_max"])
        typed = Level(label=row["label"], when=when, points=points, provenance=Provenance.LOCAL)
        for level in self.levels:
            if (level.when, level.low, level.high) == (when, typed.low, typed.high):
                return level.but(label=typed.label)
        return typed

    def edited(self) -> Card:
        if not self.parts:
            raise Refused("A factor needs a level. To be rid of it, drop the factor.")
        factor = Factor(name=self.cleaned_data["name"], levels=tuple(self.parts))
        factors = [factor if each is self.factor else each for each in self.card.factors]
        return with_factors(self.card, factors if self.factor else [*factors, factor])


def _first_facts() -> list[tuple[str, list[tuple[str, str]]]]:
    groups = []
    for kind, whom in NewCardForm.SUBJECTS.items():
        codes = [name for name, fact in OFFERED[kind].items() if fact.shape is Shape.CODES]
        choices = [(f"{kind}:{name}", label) for name, label in fact_choices(kind, without=codes)]
        groups.append((whom, choices))
    return groups


class NewCardForm(forms.Form):
    SUBJECTS = {Kind.PRACTITIONER: "Practitioners", Kind.EPISODE: "Hospital stays"}

    name = label_field("Name")
    slug = forms.CharField(
        label="Short name",
        help_text="For addresses and files, such as dental-risk. It never changes.",
    )
    summary = text_field("Summary", 2, max_length=limits.TEXT_LENGTH, help_text="What it predicts.")
    citation = forms.CharField(
        label="Source",
        max_length=limits.TEXT_LENGTH,
        help_text="The study, policy or decision behind its points.",
    )
    first_fact = forms.ChoiceField(
        label="Whom it scores, and its first factor",
        choices=_first_facts,
        help_text="You set the points next, and can then add other factors.",
    )

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        if problem := slug_problem(slug):
            raise forms.ValidationError(f"{problem[0].upper()}{problem[1:]}")
        if other := Scorecard.objects.filter(slug=slug).first():
            raise forms.ValidationError(
                f"{other} has this short name. Clone it, or choose another."
            )
        return slug

    def card(self) -> Card:
        typed = self.cleaned_data
        kind, name = typed["first_fact"].split(":")
        fact = OFFERED[Kind(kind)][name]
        return Card(
            slug=typed["slug"],
            name=typed["name"],
            subject=Kind(kind),
            summary=" ".join(typed["summary"].split()),
            citation=typed["citation"],
            factors=(Factor(name=title(name, fact), levels=tuple(starting_levels(name, fact))),),
        )
