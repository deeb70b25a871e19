"""How many people were registered in a period: the one figure that needs the whole register."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db import transaction
from django.db.models import Count, Max, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Coalesce, Greatest, Substr
from django.utils import timezone
from django.utils.formats import date_format

from practitioners.models import Practitioner
from practitioners.vocabulary import PROFESSIONS
from reports.models import Census, Headcount
from reports.periods import Period, months_after, this_month
from reports.scope import Scope

MONTHS_KEPT = 120
RETAKEN_AFTER = timedelta(hours=1)
# Fewer entries than this are quick to count afresh.
WORTH_A_CENSUS = 1_000

EVERYONE = "all"
TRAITS: dict[str, str | Substr] = {
    "sex": "sex",
    "training": "training",
    "born": Substr("birth_date", 1, 4),
}
# Counts under EVERYONE, and under keys such as "sex:female" and "born:1970".
Tally = Counter[str]


@dataclass(frozen=True)
class Population:
    tally: Tally
    as_of: datetime | None  # None if it was counted just now

    @property
    def note(self) -> str:
        meaning = "“Registered” is anyone registered at any time in the period."
        if self.as_of is None:
            return meaning
        at = date_format(timezone.localtime(self.as_of), "DATETIME_FORMAT")
        return f"{meaning} That total has every new entry, and edits up to {at}."


def registered(scope: Scope) -> QuerySet[Practitioner]:
    """Kept records. A missing date is no limit."""
    people = Practitioner.objects.filter(merged_into=None)
    people = people.exclude(registered_from__gte=months_after(scope.period.last, 1))
    people = people.exclude(registered_to__lt=scope.period.first)
    return people.filter(Q(profession=scope.profession) if scope.profession else Q())


def tally(people: QuerySet[Practitioner]) -> Tally:
    counts = Tally()
    for *traits, size in people.values_list(*TRAITS.values()).annotate(size=Count("*")):
        _add(counts, traits, size)
    return counts


def _add(counts: Tally, traits: list[str], size: int) -> None:
    counts[EVERYONE] += size
    for name, value in zip(TRAITS, traits, strict=True):
        counts[f"{name}:{value}"] += size


def population(scope: Scope) -> Population:
    """Those whom the actor may see. Whatever the census does not cover is counted now."""
    people, period = registered(scope), scope.period
    counts, census = _from_census(period, scope.profession)
    counts += tally(people.filter(pk__gt=census.last_id if census else 0))
    counts -= tally(people.filter(pk__in=Practitioner.objects.in_conflict_with(scope.actor)))
    return Population(counts, census.taken_at if census else None)


def _from_census(period: Period, profession: str) -> tuple[Tally, Census | None]:
    # One statement, so that every row is from the same census.
    rows = Headcount.objects.filter(month__in=[period.first, period.last], profession=profession)
    found = {row.month: row for row in rows.select_related("census").order_by("census")}
    first, last = found.get(period.first), found.get(period.last)
    if not (first and last):
        return Tally(), None
    return Tally(last.joined) - Tally(first.left), last.census


def is_due() -> bool:
    census = Census.objects.last()
    if census and census.taken_at < timezone.now() - RETAKEN_AFTER:
        return True
    added = Practitioner.objects.filter(pk__gt=census.last_id if census else 0)
    return added[WORTH_A_CENSUS - 1 :].exists()


def take() -> None:
    """The register is read before the transaction, so no writer waits for that."""
    last_id = Practitioner.objects.aggregate(last=Max("pk", default=0))["last"]
    census = Census(taken_at=timezone.now(), last_id=last_id)
    months = Period(months_after(this_month(), -MONTHS_KEPT), months_after(this_month(), 1)).months
    joiners, leavers = _movements(last_id, months[0])
    rows = []
    for profession in ["", *PROFESSIONS]:
        joined, left = (moved[profession][_month(months[0], -1)] for moved in (joiners, leavers))
        for month in months:
            joined += joiners[profession][_month(month)]
            totals = {"joined": dict(joined), "left": dict(left)}
            rows.append(Headcount(census=census, month=month, profession=profession, **totals))
            left += leavers[profession][_month(month)]
    with transaction.atomic():
        Census.objects.all().delete()
        census.save()
        Headcount.objects.bulk_create(rows)


Movements = defaultdict[str, defaultdict[str, Tally]]


def _movements(last_id: int, first: date) -> tuple[Movements, Movements]:
    """Who joined and who left, by profession (blank for all) and month.

    All that came before `first` is put in the month before it.
    """
    earlier = Value(_month(first, -1), TextField())

    def month_of(field: str, otherwise: Value) -> Greatest:
        month = Substr(Cast(field, TextField()), 1, len("2000-01"), output_field=TextField())
        return Greatest(Coalesce(month, otherwise), earlier)

    groups = (
        Practitioner.objects.filter(pk__lte=last_id, merged_into=None)
        .values_list(
            "profession",
            month_of("registered_from", earlier),
            month_of("registered_to", Value(_month(date.max), TextField())),
            *TRAITS.values(),
        )
        .annotate(size=Count("*"))
    )
    joiners: Movements = defaultdict(lambda: defaultdict(Tally))
    leavers: Movements = defaultdict(lambda: defaultdict(Tally))
    for profession, joined, left, *traits, size in groups.iterator():
        for among in ["", profession]:
            _add(joiners[among][joined], traits, size)
            _add(leavers[among][left], traits, size)
    return joiners, leavers


def _month(day: date, later_by: int = 0) -> str:
    return f"{months_after(day, later_by):%Y-%m}"
