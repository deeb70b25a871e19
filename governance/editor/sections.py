"""The parts of a card that are edited one at a time. Each turns a form into the whole card."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict

from core.forms import text_field
from governance.editor.controls import Conditions, Number, Ticks, fact_choices, title
from practitioners.vocabulary import PROFESSIONS
from scoring import cards
from scoring.engine import limits
from scoring.engine.card import Card, Kind, N, RiskBand, Threshold
from scoring.models import Version, leader

Values = dict[str, Any]


def label_field(label: str, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=limits.LABEL_LENGTH, **options)


def whole_number(label: str, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, **options)


def figure_or_bounds(low: N, high: N | None) -> N | tuple[N, N]:
    return low if high is None or high == low else (low, high)


class Section(forms.Form):
    heading: ClassVar[str]
    advice: ClassVar[str] = ""
    row_name: ClassVar[str] = ""

    revision = forms.IntegerField(label="This form", widget=forms.HiddenInput)

    def __init__(self, card: Card, data: QueryDict | None = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.card = card
        self.fields |= self.own_fields()
        self.initial = {**self.current(), **self.initial}

    @classmethod
    def suits(cls, card: Card) -> bool:
        return True

    def own_fields(self) -> Mapping[str, forms.Field]:
        return {}

    def current(self) -> Values:
        return {}

    def edited(self) -> Card:
        raise NotImplementedError

    def typed(self) -> Values:
        """Options for a fresh form that shows all that was typed, and finds no fault yet."""
        return {"initial": {field.name: field.value() for field in self}}


class Row(forms.Form):
    def __init__(self, *args: Any, section: "RowsSection", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.section = section
        self.fields |= section.row_fields()
        self.fields["drop"] = forms.BooleanField(label=f"Drop this {section.row_name}")
        self.fields["drop"].required = False

    @property
    def has_values(self) -> bool:
        return self.has_changed() if self.is_bound else bool(self.initial)

    @property
    def wanted(self) -> bool:
        return self.has_changed() and not self["drop"].value()

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound and not self.wanted:
            self.errors.clear()

    def clean(self) -> None:
        if not self.errors:
            self.part = self.section.part(self.cleaned_data)


class RowsSection(Section):
    """With a list of rows, which always ends in a blank one."""

    most_rows: ClassVar[int]

    def __init__(self, *args: Any, rows: list[Values] | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self._rows = rows

    def row_fields(self) -> Mapping[str, forms.Field]:
        raise NotImplementedError

    def current_rows(self) -> Iterable[Values]:
        raise NotImplementedError

    def part(self, row: Values) -> Any:
        """The piece of the card that a valid row describes."""
        raise NotImplementedError

    @cached_property
    def rows(self) -> "forms.BaseFormSet[Row]":
        most = self.most_rows + 1
        formset = forms.formset_factory(Row, max_num=most, absolute_max=most)
        options: Values = {"prefix": "rows", "form_kwargs": {"section": self}}
        if not self.is_bound:
            rows = list(self.current_rows()) if self._rows is None else self._rows
            return formset(initial=rows, **options)
        # The rows replace the stored ones, so all are new, and any blank one is passed over.
        data = QueryDict(mutable=True)
        data.update(self.data)
        data["rows-INITIAL_FORMS"] = "0"
        return formset(data, **options)

    @property
    def parts(self) -> list[Any]:
        return [row.part for row in self.rows if row.wanted]

    def is_valid(self) -> bool:
        return all([super().is_valid(), self.rows.is_valid()])

    def typed(self) -> Values:
        rows = [{field.name: field.value() for field in row} for row in self.rows if row.wanted]
        return {**super().typed(), "rows": rows}


class About(Section):
    heading = "Name and notes"

    def own_fields(self) -> Mapping[str, forms.Field]:
        fields = {
            "name": label_field("Name"),
            "summary": text_field("Summary", 2, max_length=limits.TEXT_LENGTH),
            "notes": text_field("Notes", 8, required=False, help_text="One to a line."),
        }
        if self.card.slug not in cards.SLUGS:
            fields["citation"] = forms.CharField(label="Source", max_length=limits.TEXT_LENGTH)
        return fields

    def current(self) -> Values:
        texts = self.card.model_dump(include={"name", "summary", "citation"})
        return {**texts, "notes": "\n".join(self.card.notes)}

    def edited(self) -> Card:
        typed = self.cleaned_data
        return self.card.but(
            name=typed["name"],
            summary=" ".join(typed["summary"].split()),
            notes=[line.strip() for line in typed["notes"].splitlines() if line.strip()],
            citation=typed.get("citation", self.card.citation),
        )


class TestsFacts(Section):
    """Its conditions are on a few facts, to which the person can add."""

    facts = forms.Field(label="Facts", required=False, widget=forms.MultipleHiddenInput)
    another = forms.ChoiceField(label="Also test", required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["facts"] = list(self.conditions.facts)
        others = fact_choices(self.card.subject, without=self.conditions.facts)
        self.fields["another"].choices = [("", "Choose a fact…"), *others]  # type: ignore[attr-defined]

    def current_facts(self) -> Iterable[str]:
        raise NotImplementedError

    def cutoffs_offered(self) -> Iterable[str]:
        return ()

    @cached_property
    def conditions(self) -> Conditions:
        asked = self["facts"].data if self.is_bound else self.initial.get("facts")
        known = self.card.timeline.FACTS
        names = [name for name in asked or self.current_facts() if name in known]
        facts = {name: known[name] for name in names[: 2 * limits.FACTS_IN_A_FACTOR]}
        return Conditions(facts, {*self.cutoffs_offered()})

    def typed(self) -> Values:
        options = super().typed()
        options["initial"] |= {
            "facts": [*self.conditions.facts, self["another"].data],
            "another": "",
        }
        return options


class Scope(TestsFacts):
    heading = "Whom it applies to"
    advice = (
        "A fact left blank limits nobody, and the card still scores someone whose record lacks a"
        " fact. Every factor needs a level for all whom it scores, so add levels before you widen"
        " it."
    )

    def current_facts(self) -> Iterable[str]:
        usual = "profession" if self.card.subject is Kind.PRACTITIONER else "age"
        return [usual, *self.card.applies_when]

    def own_fields(self) -> Mapping[str, forms.Field]:
        return self.conditions.fields()

    def current(self) -> Values:
        shown = {n: t for n, t in self.card.applies_when.items() if n in self.conditions.facts}
        return self.conditions.initial(shown)

    def edited(self) -> Card:
        when = self.conditions.when(self.cleaned_data, [self.card.applies_when])
        return self.card.but(applies_when=when)


class Thresholds(RowsSection):
    heading = "Thresholds"
    advice = (
        "A tier starts at its threshold, and follows the low end of a range. The paper's"
        " sensitivity and specificity are shown only at the paper's own threshold."
    )
    row_name, most_rows = "threshold", limits.THRESHOLDS

    def row_fields(self) -> Mapping[str, forms.Field]:
        tiers = [("", "Choose…"), *self.card.subject.tiers.items()]
        fields = {
            "tier": forms.ChoiceField(label="Tier", choices=tiers),
            "at_least": whole_number("From a score of"),
        }
        if len(self.card.professions) > 1 or any(t.professions for t in self.card.thresholds):
            choices = {name: PROFESSIONS[name] for name in self.card.professions}
            hint = "With none ticked, it holds for every profession."
            fields["professions"] = Ticks("Only for", choices, help_text=hint)
        return fields

    def current_rows(self) -> Iterable[Values]:
        return (
            {"tier": t.tier, "at_least": t.at_least, "professions": list(t.professions or ())}
            for t in self.card.thresholds
        )

    def part(self, row: Values) -> Threshold:
        whom = row.get("professions") or None
        before = (t.professions for t in self.card.thresholds)
        whom = next((each for each in before if {*(each or ())} == {*(whom or ())}), whom)
        return Threshold(tier=row["tier"], at_least=row["at_least"], professions=whom)

    def edited(self) -> Card:
        return self.card.but(thresholds=self.parts)


class Cutoffs(Section):
    heading = "Cut-offs"
    advice = (
        "A value must be strictly above its cut-off. While one is blank, its factor is a range."
        " A published card's risks hold only with cut-offs that are set as its notes describe."
    )

    @classmethod
    def suits(cls, card: Card) -> bool:
        return bool(card.cutoff_facts)

    def own_fields(self) -> Mapping[str, forms.Field]:
        known = self.card.timeline.FACTS
        return {name: Number(title(name, known[name])) for name in self.card.cutoff_facts}

    def current(self) -> Values:
        return dict(self.card.cutoffs)

    def edited(self) -> Card:
        typed = {name: self.cleaned_data[name] for name in self.card.cutoff_facts}
        changed = {name: v for name, v in typed.items() if v != self.card.cutoffs.get(name)}
        return self.card.but(cutoffs={**self.card.cutoffs, **changed})


class Risks(RowsSection):
    heading = "Risk bands"
    advice = (
        "A band that you add or change is shown as this agency's own figure. While the points and"
        " the outcome are the paper's, the published bands fill any scores that yours leave out."
    )
    row_name, most_rows = "band", limits.RISK_BANDS

    def own_fields(self) -> Mapping[str, forms.Field]:
        hint = "It ends the sentence “26% of those scoring 3–5 …”."
        return {"outcome": label_field("Outcome", required=False, help_text=hint)}

    def current(self) -> Values:
        return {"outcome": self.card.outcome}

    def row_fields(self) -> Mapping[str, forms.Field]:
        return {
            "first": whole_number("Scores from"),
            "last": whole_number("Scores to"),
            "percent": Number("Risk, %", 100, required=True),
            "percent_max": Number("Up to, if a range", 100),
            "lower": Number("95% interval from", 100),
            "upper": Number("95% interval to", 100),
        }

    def current_rows(self) -> Iterator[Values]:
        for band in self.card.risk_bands:
            high = band.high if band.high != band.low else None
            values = [*band.scores, band.low, high, *(band.interval or (None, None))]
            yield dict(zip(self.row_fields(), values, strict=True))

    def part(self, row: Values) -> RiskBand:
        if (row["lower"] is None) != (row["upper"] is None):
            raise forms.ValidationError("Give both ends of the interval, or neither.")
        band = RiskBand(
            scores=(row["first"], row["last"]),
            percent=figure_or_bounds(row["percent"], row["percent_max"]),
            interval=None if row["lower"] is None else (row["lower"], row["upper"]),
        )
        return band if band in self.card.risk_bands else band.but(local=True)

    def edited(self) -> Card:
        bands = sorted(self.parts, key=lambda band: band.scores)
        return self.card.but(outcome=self.cleaned_data["outcome"] or None, risk_bands=bands)


class Leads(Section):
    heading = "Where it leads"
    advice = (
        "Only a profession's leading card raises its flags, and the others run in shadow."
        " Once this version is active, it takes over the professions that you tick."
    )

    @classmethod
    def suits(cls, card: Card) -> bool:
        return card.subject is Kind.PRACTITIONER

    def own_fields(self) -> Mapping[str, forms.Field]:
        in_force = list(Version.objects.active())
        names = {version.card.slug: version.card.name for version in in_force}
        choices = {
            name: f"{PROFESSIONS[name]} (now {names[leader(Kind.PRACTITIONER, name, in_force)]})"
            for name in self.card.professions
        }
        return {"leads": Ticks("Take the lead for", choices)}

    def current(self) -> Values:
        return {"leads": list(self.card.leads)}

    def edited(self) -> Card:
        leads = self.cleaned_data["leads"]
        return self.card if {*leads} == {*self.card.leads} else self.card.but(leads=leads)


SECTIONS: dict[str, type[Section]] = {
    "about": About,
    "scope": Scope,
    "thresholds": Thresholds,
    "cutoffs": Cutoffs,
    "risks": Risks,
    "leads": Leads,
}
