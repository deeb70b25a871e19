"""The facts about a practitioner on a day."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from practitioners import vocabulary
from scoring.engine.calendar import Days, Integers, add_months, days, whole_months
from scoring.engine.columns import Column
from scoring.engine.complaints import COMPLAINT_FACTS, ComplaintTimeline
from scoring.engine.conditions import Between
from scoring.engine.timeline import YES_OR_NO, Fact, Shape, Timeline, yes_or_no

# The categories come joined by commas in one column, `profile`. It has few distinct values, and
# is several times quicker to read and number than five columns.
PROFILE_FIELDS = ["profession", "specialty", "sex", "location", "training"]
REGISTER_FIELDS = ["id", "profile", "birth_date", "registered_from", "registered_to"]
# A card can give points for one of these being blank, through the fact `NAME_recorded`.
MAY_BE_BLANK = ["specialty", "sex", "location", "training", "age", "years_registered"]
RECORDED = {f"{name}_recorded": name for name in MAY_BE_BLANK}


class PractitionerTimeline(ComplaintTimeline):
    """A record `merged` into another is no registration of its own, so no card applies to it."""

    SCORED_WHEN = {"registered": ("yes",)}
    TIER_WHEN = {"complaints_2y": Between(at_least=1)}
    NO_TIER_REASON = "no complaint from the last two years counts"

    def __init__(
        self,
        register: Mapping[str, list[Any]],
        complaints: Mapping[str, list[Any]],
        on: Days | np.datetime64,
        merged: Sequence[int] = (),
    ) -> None:
        super().__init__(register, complaints, on)
        self._merged = np.isin(self.ids, merged)

    def at(self, rows: Integers, on: Days) -> Self:
        seen = super().at(rows, on)
        seen._merged, seen._profiles = self._merged[rows], self._profiles.take(rows)
        seen.registration = (self.registration[0][rows], self.registration[1][rows])
        seen.born = self.born[rows]
        return seen

    def registered(self) -> Column:
        start, end = self.registration
        return yes_or_no(~(self.on < start) & ~(self.on > end) & ~self._merged)

    def registration_changes_on(self) -> Days:
        start, end = self.registration
        return np.fmin(self.if_ahead(start), self.if_ahead(end + 1))

    def category(self, name: str) -> Column:
        return self._profiles.map(lambda profile: profile.split(",")[PROFILE_FIELDS.index(name)])

    def age(self) -> Column:
        return self._years_since(self.born)

    def next_birthday(self) -> Days:
        return self._next_anniversary(self.born)

    def years_registered(self) -> Column:
        return self._years_since(self.registration[0])

    def next_registration_year(self) -> Days:
        return self._next_anniversary(self.registration[0])

    def _years_since(self, start: Days) -> Column:
        return Column.of_array(whole_months(start, self.on) // 12, missing=np.isnat(start))

    def _next_anniversary(self, start: Days) -> Days:
        return add_months(start, 12 * (whole_months(start, self.on) // 12 + 1))

    @cached_property
    def _profiles(self) -> Column:
        return Column.of(self.records["profile"])

    @cached_property
    def registration(self) -> tuple[Days, Days]:
        return days(self.records["registered_from"]), days(self.records["registered_to"])

    @cached_property
    def born(self) -> Days:
        births = Column.of(self.records["birth_date"]).map(vocabulary.birthday)
        return days(births.values)[births.codes]


def _category(name: str, label: str, choices: Mapping[str, str]) -> Fact:
    return Fact(label, Shape.CATEGORY, lambda timeline: timeline.category(name), choices)


def _is_recorded(fact: Fact) -> Fact:
    def values(timeline: Timeline) -> Column:
        return yes_or_no(~fact.values(timeline).missing)

    return Fact(f"{fact.label} is recorded", Shape.CATEGORY, values, YES_OR_NO)


_FACTS = {
    "registered": Fact(
        "Registered",
        Shape.CATEGORY,
        PractitionerTimeline.registered,
        YES_OR_NO,
        changes_on=PractitionerTimeline.registration_changes_on,
    ),
    "profession": _category("profession", "Profession", vocabulary.PROFESSIONS),
    "specialty": _category("specialty", "Specialty", vocabulary.SPECIALTIES),
    "sex": _category("sex", "Sex", vocabulary.SEXES),
    "location": _category("location", "Location", vocabulary.LOCATIONS),
    "training": _category("training", "Training", vocabulary.TRAINING),
    "age": Fact(
        "Age", Shape.NUMBER, PractitionerTimeline.age, changes_on=PractitionerTimeline.next_birthday
    ),
    "years_registered": Fact(
        "Years registered",
        Shape.NUMBER,
        PractitionerTimeline.years_registered,
        changes_on=PractitionerTimeline.next_registration_year,
    ),
    **COMPLAINT_FACTS,
}
PractitionerTimeline.FACTS = _FACTS | {
    asks: _is_recorded(_FACTS[name]) for asks, name in RECORDED.items()
}
