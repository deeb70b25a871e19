"""Trying other thresholds on a draft."""

from typing import Any

from django import forms

from scoring.engine import checks
from scoring.engine.card import Card, Threshold
from scoring.engine.tiers import TIERS
from scoring.templatetags.scoring import profession_labels


def revised(card: Card, **changes: Any) -> Card:
    """`model_copy` would keep what the card has worked out from its old parts."""
    return Card(**{name: getattr(card, name) for name in Card.model_fields} | changes)


def moved(threshold: Threshold, at_least: int) -> Threshold:
    """A published sensitivity and specificity hold only where the paper put the threshold."""
    if at_least == threshold.at_least:
        return threshold
    return Threshold(tier=threshold.tier, at_least=at_least, professions=threshold.professions)


class ThresholdsForm(forms.Form):
    """`threshold_1` is the card's first. One that is not given stays where it is."""

    def __init__(self, card: Card, given: Any) -> None:
        self.card = card
        self.names = [f"threshold_{n}" for n in range(1, len(card.thresholds) + 1)]
        self.thresholds = dict(zip(self.names, card.thresholds, strict=True))
        self.unknown = [n for n in given if n.startswith("threshold_") and n not in self.names]
        super().__init__({n: given.get(n, each.at_least) for n, each in self.thresholds.items()})
        for name, each in self.thresholds.items():
            whom = f": {profession_labels(list(each.professions))}" if each.professions else ""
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
        tried = tuple(moved(each, self.cleaned_data[n]) for n, each in self.thresholds.items())
        if tried != self.card.thresholds:
            self.card = revised(self.card, thresholds=tried)
            # The slower checks wait until the thresholds are kept.
            for problem in dict.fromkeys(checks.unordered(self.card)):
                self.add_error(None, f"Thresholds: {problem}")
