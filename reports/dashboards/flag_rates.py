from bisect import bisect_right
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from audit.models import About
from core import bulk
from core.charts import Chart, Series, Shape
from practitioners.models.practitioner import PERSON
from practitioners.vocabulary import SEXES, TRAINING
from reports import census
from reports.numbers import interval, percent, written
from reports.report import PERCENT, Figure, Report, Table, share

# The bands of PRONE-HP, with its youngest two as one. Each value is the band's first age.
AGES = {"35 or under": 0, "36 to 45": 36, "46 to 55": 46, "56 to 65": 56, "66 or over": 66}
UNKNOWN = "not recorded"
TRAITS = {
    "Sex": list(SEXES),
    "Age": list(AGES),
    "Training": list(TRAINING),
}
COMPARED = {
    "Sex": {"male": "male", "female": "female"},
    "Training": {"international": "internationally trained", "domestic": "domestically trained"},
}

Group = tuple[str, str]


class Rate(NamedTuple):
    flagged: int
    people: int

    @property
    def share(self) -> float | None:
        return percent(*self)

    def overlaps(self, other: "Rate") -> bool:
        (low, high), (other_low, other_high) = interval(*self), interval(*other)
        return max(low or 0, other_low or 0) <= min(high or 0, other_high or 0)


class FlagRates(Report):
    slug, title, about = "flag-rates", "Flag rates", About.FLAG
    purpose = "Who is flagged, by sex, age and training. A card can give points for each."

    @cached_property
    def _flagged(self) -> set[int]:
        flags = self.scope.flags().filter(self.period.holds_time("opened_at"))
        return {pk for (pk,) in bulk.read(flags.annotate(person=PERSON), ["person"])}

    @cached_property
    def _population(self) -> census.Population:
        return census.population(self.scope)

    @cached_property
    def _of_registered(self) -> tuple[census.Tally, census.Tally]:
        flagged = self._tally(self._flagged)
        # After an edit that the census lacks, a group must still hold all who were flagged in it.
        return flagged, self._population.tally | flagged

    @cached_property
    def _of_named(self) -> tuple[census.Tally, census.Tally]:
        respondents = self.scope.respondents().counted().with_person()
        named = {pk for (pk,) in bulk.read(respondents, ["person"]) if pk}
        flagged = self._tally(named & self._flagged)
        return flagged, flagged + self._tally(named - self._flagged)

    def _tally(self, ids: set[int]) -> census.Tally:
        return census.tally(census.registered(self.scope).filter(pk__among=sorted(ids)))

    def _rates(self, tallies: tuple[census.Tally, census.Tally]) -> dict[Group, Rate]:
        flagged, people = map(self._grouped, tallies)
        groups = [(trait, each) for trait, values in TRAITS.items() for each in [*values, UNKNOWN]]
        return {group: Rate(flagged[group], people[group]) for group in groups if people[group]}

    def _grouped(self, tally: census.Tally) -> Counter[Group]:
        groups: Counter[Group] = Counter()
        for key, count in tally.items():
            trait, _, value = key.partition(":")
            if trait == "born":
                groups["Age", self._age_band(int(value)) if value else UNKNOWN] += count
            elif key != census.EVERYONE:
                groups[trait.capitalize(), value or UNKNOWN] += count
        return groups

    def _age_band(self, born: int) -> str:
        return list(AGES)[bisect_right(list(AGES.values())[1:], self.period.last.year - born)]

    def figures(self) -> list[Figure]:
        registered, named = (
            Rate(*(tally[census.EVERYONE] for tally in tallies))
            for tallies in (self._of_registered, self._of_named)
        )
        return [
            Figure("Practitioners flagged", registered.flagged, detail="Backlog included"),
            *(
                Figure(label, rate.share, PERCENT, f"{rate.flagged:,} of {rate.people:,}")
                for label, rate in [
                    ("Of those registered", registered),
                    ("Of those with a complaint", named),
                ]
            ),
        ]

    def verdicts(self) -> list[str]:
        rates, said = self._rates(self._of_named), []
        for trait, pair in COMPARED.items():
            one, other = (rates.get((trait, value)) for value in pair)
            if one and other and one.flagged + other.flagged:
                chance = "overlap" if one.overlaps(other) else "do not overlap"
                first, second = pair.values()
                said.append(
                    f"Among those with a complaint, {written(one.share)}% of {first} and"
                    f" {written(other.share)}% of {second} practitioners were flagged."
                    f" The 95% intervals {chance}."
                )
        return said or ["Too few practitioners were flagged to compare groups."]

    def among_named(self) -> Table:
        note = (
            "Registered practitioners with a complaint received in the period, and those of them"
            " with a flag opened in it. A difference shows where to look, and not why it is there."
        )
        title = "Flagged, among those with a complaint"
        return self._table(title, "With a complaint", self._of_named, note)

    def among_registered(self) -> Table:
        title = "Flagged, among all who were registered"
        return self._table(title, "Registered", self._of_registered, self._population.note)

    def _table(
        self, title: str, people: str, tallies: tuple[census.Tally, census.Tally], note: str
    ) -> Table:
        rows = [
            (f"{trait}: {value}", rate.people, rate.flagged, rate.share, *interval(*rate))
            for (trait, value), rate in self._rates(tallies).items()
        ]
        shares = map(share, ["Rate", "95% interval from", "95% interval to"])
        note = f"{note} Age is that reached in {self.period.last.year}."
        table = Table(title, ["Group", people, "Flagged", *shares], rows, note)
        ends = zip(table.column("95% interval from"), table.column("95% interval to"), strict=True)
        series = Series("Rate", table.column("Rate"), tuple(ends))
        measure = "Per cent flagged, with 95% intervals"
        return table.with_chart(
            Chart(title, Shape.ROWS, "", measure, table.column("Group"), (series,))
        )

    tables = {"with-a-complaint": among_named, "registered": among_registered}
