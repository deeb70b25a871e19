from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import Case, Count, OuterRef, Subquery, TextField, Value, When
from django.db.models.functions import Cast, Substr

from audit.models import About
from core.charts import Shape
from core.permissions import Can
from reports.numbers import counted, percent, written
from reports.report import PERCENT, Column, Figure, Report, Row, Table, share
from scoring.engine.tiers import FOLLOW_UP
from scoring.models import Points, Snapshot, Version

CARD = "pca"
COMPLEX, NOT_COMPLEX, MAY_CROSS = 1, 2, 3
SHARES = AT_LEAST, AT_MOST, BY_PHYSICIAN = "PCA, at least", "PCA, at most", "By physician"
COLUMNS: list[Column | str] = [
    *("Discharges", "Complex", "Not complex", "May cross", "Not scored"),
    *(share(AT_LEAST), share(AT_MOST)),
    *("Judged", "Judged complex"),
    share(BY_PHYSICIAN),
]
NO_WARD = "No ward recorded"


@dataclass
class Stays:
    by_card: Counter[int | None] = field(default_factory=Counter)
    by_physician: Counter[bool | None] = field(default_factory=Counter)

    @property
    def scored(self) -> int:
        return self.by_card.total() - self.by_card[None]

    @property
    def judged(self) -> int:
        return self.by_physician[True] + self.by_physician[False]

    @property
    def at_least(self) -> float | None:
        return percent(self.by_card[COMPLEX], self.scored)

    @property
    def at_most(self) -> float | None:
        return percent(self.by_card[COMPLEX] + self.by_card[MAY_CROSS], self.scored)

    @property
    def physician_share(self) -> float | None:
        return percent(self.by_physician[True], self.judged)

    @property
    def cells(self) -> Row:
        counts = (self.by_card[each] for each in (COMPLEX, NOT_COMPLEX, MAY_CROSS, None))
        judgement = self.judged, self.by_physician[True], self.physician_share
        return self.by_card.total(), *counts, self.at_least, self.at_most, *judgement


class Wards(Report):
    slug, title, about = "wards", "Complex patients", About.EPISODE
    purpose = "The share of discharged patients who were complex, by ward and month."
    permission, filters = Can.VIEW_EPISODES, ("ward",)

    @cached_property
    def _groups(self) -> list[tuple[Any, ...]]:
        month = Substr(Cast("discharged", TextField()), 1, len("2000-01"))
        stays = self.scope.episodes().values_list(month, "ward", _verdict(), "judged_complex")
        return [
            (date.fromisoformat(f"{month}-01"), ward or NO_WARD, *rest)
            for month, ward, *rest in stays.annotate(size=Count("*"))
        ]

    def _by(self, key: Callable[[date, str], Any]) -> defaultdict[Any, Stays]:
        found: defaultdict[Any, Stays] = defaultdict(Stays)
        for month, ward, verdict, judged, size in self._groups:
            stays = found[key(month, ward)]
            stays.by_card[verdict] += size
            stays.by_physician[judged] += size
        return found

    @cached_property
    def _all(self) -> Stays:
        return self._by(lambda month, ward: None)[None]

    def figures(self) -> list[Figure]:
        stays = self._all
        return [
            Figure("Discharges", stays.by_card.total()),
            Figure("Complex by PCA", stays.at_least, PERCENT, f"Of {stays.scored:,} scored"),
            Figure(
                "May cross",
                percent(stays.by_card[MAY_CROSS], stays.scored),
                PERCENT,
                "Neither complex nor not",
            ),
            Figure("Judged complex", stays.physician_share, PERCENT, f"Of {stays.judged:,} judged"),
        ]

    def verdicts(self) -> list[str]:
        stays, said = self._all, []
        if stays.scored:
            said.append(
                f"PCA found {written(stays.at_least)}% complex, of the"
                f" {counted(stays.scored, 'stay')} that it scored."
            )
        if stays.by_card[MAY_CROSS]:
            said.append(
                f"Missing inputs or cut-offs leave {stays.by_card[MAY_CROSS]:,} unsettled,"
                f" so the share could be as high as {written(stays.at_most)}%."
            )
        if stays.judged:
            said.append(
                f"Physicians found {written(stays.physician_share)}% complex, of the"
                f" {counted(stays.judged, 'stay')} that they judged."
            )
        return said or ["No discharge has a score or a physician's judgement."]

    def by_month(self) -> Table:
        found = self._by(lambda month, ward: month)
        rows = [(month, *found[month].cells) for month in self.period.months]
        note = (
            "A range of points that may cross the threshold is neither complex nor not. “At most”"
            " is the share if all of those crossed. PCA does not score children."
        )
        table = _table("month", ["Month"], rows, note)
        return table.charted(Shape.LINES, "Per cent complex", SHARES)

    def by_ward(self) -> Table:
        found = self._by(lambda month, ward: ward)
        table = _table("ward", ["Ward"], [(ward, *found[ward].cells) for ward in sorted(found)])
        return table.charted(Shape.ROWS, "Discharges", ["Complex", "May cross", "Not complex"])

    def by_ward_and_month(self) -> Table:
        found = self._by(lambda month, ward: (ward, month))
        rows = [(*key, *found[key].cells) for key in sorted(found)]
        return _table("ward and month", ["Ward", "Month"], rows)

    tables = {"by-month": by_month, "by-ward": by_ward, "by-ward-and-month": by_ward_and_month}


def _table(by: str, labels: list[str], rows: Iterable[Row], note: str = "") -> Table:
    return Table(f"Complex patients by {by}", [*labels, *COLUMNS], rows, note)


def _verdict() -> Subquery:
    """What the active card makes of a stay's latest facts. Null if it gives no score."""
    version = Version.objects.active().get(scorecard__slug=CARD)
    verdict = Case(
        When(tier=FOLLOW_UP, then=COMPLEX),
        When(may_reach=FOLLOW_UP, then=MAY_CROSS),
        default=Value(NOT_COMPLEX),
    )
    latest = Snapshot.objects.filter(episode=OuterRef(OuterRef("pk"))).order_by("-id")
    points = Points.objects.filter(version=version, pattern=Subquery(latest.values("pattern")[:1]))
    return Subquery(points.values_list(verdict))
