import math
from collections import Counter
from functools import cached_property

from audit.models import About
from core import bulk
from core.charts import Chart, Series, Shape
from reports import census
from reports.numbers import counted, percent, written
from reports.report import PERCENT, Figure, Report, Table, share


class Concentration(Report):
    slug, title, about = "concentration", "Concentration", About.COMPLAINT
    purpose = "How few practitioners account for how many complaints."

    @cached_property
    def _people_by_count(self) -> list[tuple[int, int]]:
        """(complaints, how many people drew that many), the most complaints first."""
        named = self.scope.respondents().counted().with_person()
        # A set, as one complaint may name two records that have since been merged.
        drawn = Counter(person for person, _ in set(bulk.read(named, ["person", "complaint"])))
        del drawn[None]
        people = bulk.read(census.registered(self.scope).filter(pk__among=drawn), ["id"])
        return sorted(Counter(drawn[pk] for (pk,) in people).items(), reverse=True)

    @cached_property
    def _population(self) -> census.Population:
        return census.population(self.scope)

    @property
    def _named(self) -> int:
        return sum(people for _, people in self._people_by_count)

    @property
    def _registered(self) -> int:
        return max(self._population.tally[census.EVERYONE], self._named)

    @property
    def _complaints(self) -> int:
        return sum(count * people for count, people in self._people_by_count)

    @property
    def _drew_half(self) -> int:
        """The fewest people who drew at least half of the complaints."""
        needed, fewest = math.ceil(self._complaints / 2), 0
        for count, people in self._people_by_count:
            taken = min(people, math.ceil(max(needed, 0) / count))
            needed, fewest = needed - taken * count, fewest + taken
        return fewest

    def figures(self) -> list[Figure]:
        repeated = sum(people for count, people in self._people_by_count if count > 1)
        groups = {
            "Drew half the complaints": self._drew_half,
            "Drew any complaint": self._named,
            "Drew two or more": repeated,
        }
        return [
            *(
                Figure(label, percent(n, self._registered), PERCENT, counted(n, "practitioner"))
                for label, n in groups.items()
            ),
            Figure("Registered in the period", self._registered),
        ]

    def verdicts(self) -> list[str]:
        if not self._complaints:
            return ["No registered practitioner drew a complaint."]
        half = written(percent(self._drew_half, self._registered))
        none = written(percent(self._registered - self._named, self._registered))
        return [
            f"{half}% of practitioners ({self._drew_half:,} of {self._registered:,}) drew half"
            f" the complaints, and {none}% drew none."
        ]

    def curve(self) -> Table:
        rows, people_so_far, complaints_so_far = [], 0, 0
        for count, people in self._people_by_count:
            people_so_far += people
            complaints_so_far += count * people
            rows.append(
                (
                    f"{count} or more",
                    people_so_far,
                    percent(people_so_far, self._registered),
                    complaints_so_far,
                    percent(complaints_so_far, self._complaints),
                )
            )
        x, y = "Share of registered", "Share of complaints"
        table = Table(
            "Complaints among practitioners",
            ["Complaints each", "Practitioners", share(x), "Complaints", share(y)],
            rows,
            f"A complaint counts once for each registered practitioner whom it names."
            " Over a short period most people draw none, so chance alone makes the share small."
            f" {self._population.note}",
        )
        # Unrounded, because the corners of the curve can lie very close together.
        along = (100 * people / self._registered for people in table.column("Practitioners"))
        chart = Chart(
            table.title,
            Shape.CURVE,
            "Per cent of registered practitioners, those with most complaints first",
            "Per cent of complaints",
            (0, *along),
            (Series(y, (0, *table.column(y))),),
            levels=((50, "Half"),),
        )
        return table.with_chart(chart)

    tables = {"curve": curve}
