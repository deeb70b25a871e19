"""The statement that sex, age or country of training alone makes a tier."""

from typing import NamedTuple

from scoring.engine.demographics import Counterfactual, label
from scoring.selectors import ScoreSheet


class RestsOn(NamedTuple):
    label: str
    counterfactuals: tuple[Counterfactual, ...]


def rests_on(sheet: ScoreSheet) -> RestsOn | None:
    """On the leading card. None if the tier does not, or if the receipt is withheld."""
    if sheet.withhold_receipts or sheet.leading is None:
        return None
    found = sheet.leading.version.counterfactuals(sheet.moments[-1].pattern)
    return RestsOn(label(found), found) if found else None
