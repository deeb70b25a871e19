"""Trying other thresholds on a draft."""

from typing import Any

from django import forms

from governance.wording import professions_in_words
from scoring.engine import checks
from scoring.engine.card import Card
from scoring.engine.tiers import TIERS


class ThresholdsForm(forms.Form):
    """`threshold_1` is the card's first. One that is not given stays where it is."""

    def __init__(self, card: Card, given: Any) -> None:
        self.card = card
        self.names = [f"threshold_{n}" for n in range(1, len(card.thresholds) + 1)]
        self.thresholds = dict(zip(self.names, card.thresholds, strict=True))
        self.unknown = [n for n in given if n.startswith("threshold_") and n not in self.names]
        super().__init__({n: given.get(n, each.at_least) for n, each in self.thresholds.items()})
        for name, each in self.thresholds.items():
            whom = f": {professions_in_words(each.professions)}" if each.professions else ""
            self.fields[name] = forms.IntegerField(
                label=f"{TIERS[each.tier]}{whom}",
                min_value=0,
                max_value=card.maximum,
                help_text=f"The draft has {each.at_least}.",
            )

    def clean(self) -> None:
        for name in self.unknown:
            self.add_error(None, f"{name}: the draft has no such threshold.")
        if self.errors:
            return
        tried = tuple(
            each.but(at_least=self.cleaned_data[n]) for n, each in self.thresholds.items()
        )
        if tried != self.card.thresholds:
            self.card = self.card.but(thresholds=tried)
            # The slower checks wait until the thresholds are kept.
            for problem in dict.fromkeys(checks.unordered(self.card)):
                self.add_error(None, f"Thresholds: {problem}")
