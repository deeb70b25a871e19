"""What starting a draft would do, as figures and tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from core.charts import Shape
from governance.impact.cells import Counts
from governance.impact.change import Change
from governance.impact.disclosure import SMALLEST_GROUP, pooled
from governance.impact.survey import AGE_BANDS, REPLAYED_MONTHS, TRAITS, Summary
from practitioners.vocabulary import PROFESSIONS, SEXES, TRAINING
from reports.dashboards.flag_rates import UNKNOWN
from reports.numbers import interval, percent, written
from reports.report import Column, Figure, Table, share
from scoring.engine.card import Card, Kind
from scoring.engine.complaints import RECENT_YEARS
from scoring.engine.tiers import NO_TIER, rank

NO_TIER_LABEL = "No tier"
POOL = "smaller groups together"
PRESENT, PROPOSED = "Present rules", "Proposed rules"
COUNTED = {
    Kind.PRACTITIONER: "Registered practitioners whom a leading card scores, with a counted"
    f" complaint in the last {RECENT_YEARS} years. Nobody else can have a tier.",
    Kind.EPISODE: "Every stay that a leading card scores, however long ago it ended.",
}
ASSUMED = {
    Kind.PRACTITIONER: "Each practitioner is scored on each day that a complaint about them was"
    " received, and every flag is taken to be decided before the next complaint. A flag that a"
    " birthday alone would open is not counted. Records are as they stand today.",
    Kind.EPISODE: "Each stay is scored once, on its record as it stands today, and counted in the"
    " month of its discharge. Patients who have died are left out.",
}


@dataclass
class Group:
    size: int = 0
    in_tier_before: int = 0
    in_tier_after: int = 0
    up: int = 0
    down: int = 0

    def add(self, before: int, after: int, size: int) -> None:
        self.size += size
        self.in_tier_before += size * (before > 0)
        self.in_tier_after += size * (after > 0)
        self.up += size * (after > before)
        self.down += size * (after < before)


@dataclass(frozen=True)
class Preview:
    change: Change
    summary: Summary
    card: Card  # the draft, with the thresholds being tried

    @cached_property
    def lead(self) -> str:
        """Whose flags the card would raise."""
        change, name = self.change, self.card.name
        before, after = change.led(change.before), change.led(change.after)
        if self.in_shadow:
            return f"{name} runs in shadow: it raises no flags, so this version changes no queue."
        if change.kind is Kind.EPISODE:
            return f"{name} leads for inpatient stays."
        scored = self.card.professions
        groups: dict[str, Iterable[str | None]] = {
            "would take the lead for": [p for p in after if p not in before],
            "would give up the lead for": [p for p in before if p not in after],
            "would go on leading for": [p for p in scored if p in before and p in after],
            "runs in shadow, and changes no queue, for": [
                p for p in scored if p not in before and p not in after
            ],
        }
        return " ".join(
            f"{name} {what}: {', '.join(PROFESSIONS[str(each)] for each in professions)}."
            for what, professions in groups.items()
            if professions
        )

    @cached_property
    def in_shadow(self) -> bool:
        return not self.change.concerned

    @cached_property
    def totals(self) -> dict[str, int]:
        everyone, queues = Group(), self._queues
        for (_, before, after), size in self._by_profession.items():
            everyone.add(before, after, size)
        return {
            "move_up": everyone.up,
            "move_down": everyone.down,
            "flags_opened": queues["opened"].total(),
            "flags_moved_up": queues["in"].total(),
            "flags_held": queues["newly held"].total(),
            "flags_released": queues["released"].total(),
            "interventions_held": queues["interventions"].total(),
        }

    def figures(self) -> list[Figure]:
        totals, released = self.totals, written(self.totals["flags_released"])
        return [
            Figure("Move up a tier", totals["move_up"], detail="Or into one"),
            Figure("Move down a tier", totals["move_down"], detail="Or out of one"),
            Figure("Flags opened", totals["flags_opened"], detail="When it starts"),
            Figure("Flags moved up", totals["flags_moved_up"], detail="To a graver queue"),
            Figure("Flags newly held", totals["flags_held"], detail=f"{released} released"),
            Figure("Interventions held", totals["interventions_held"], detail="Until reviewed"),
        ]

    def tables(self) -> dict[str, Table]:
        tables = {"queues": self.queues(), "tiers": self.tiers()}
        if self.change.kind is Kind.PRACTITIONER:
            tables["professions"] = self.professions()
        return tables | {"months": self.months(), "rates": self.rates()}

    def queues(self) -> Table:
        columns = {
            "now": "Now",
            "opened": "Opened",
            "in": "Moved in",
            "out": "Moved out",
            "after": "After",
            "held now": "Held now",
            "held after": "Held after",
        }
        present, proposed = Counter[int](), Counter[int]()
        for (_, before, after), size in self._by_month.items():
            present[before] += size
            proposed[after] += size
        rows = [
            (
                label,
                *(self._queues[name][tier] for name in columns),
                *(round(each[rank(tier)] / REPLAYED_MONTHS, 1) for each in (present, proposed)),
            )
            for tier, label in self.change.kind.tiers.items()
        ]
        note = (
            "Open flags, with those that are deferred. A lower score never closes a flag: it stays"
            " in its queue, held, until a person decides. The monthly figures are the average of"
            " the new flags in the replay below."
        )
        names = ["Queue", *columns.values(), "Monthly now", "Monthly after"]
        return Table("Queues", names, rows, note)

    def tiers(self) -> Table:
        labels = {NO_TIER: NO_TIER_LABEL, **self.change.kind.tiers}
        moves: Counts = Counter()
        for (_, before, after), size in self._by_profession.items():
            moves[before, after] += size
        rows = [
            (label, *(moves[rank(before), rank(after)] for after in labels))
            for before, label in labels.items()
        ]
        columns = ["From", *(f"To {_lower(label)}" for label in labels.values())]
        return Table("Moves between tiers", columns, rows, COUNTED[self.change.kind])

    def professions(self) -> Table:
        rows = [
            (label[0].upper() + label[1:], g.size, g.in_tier_before, g.in_tier_after, g.up, g.down)
            for label, g in _groups(self._by_profession, PROFESSIONS).items()
        ]
        columns = ["Profession", "People", "In a tier now", "In a tier after", "Up", "Down"]
        return Table("By profession", columns, rows, _SMALL)

    def months(self) -> Table:
        months: dict[int, Group] = defaultdict(Group)
        for (month, before, after), size in self._by_month.items():
            months[month].add(before, after, size)
        rows = [
            (month, months[n].in_tier_before, months[n].in_tier_after)
            for n, month in enumerate(self.summary.replayed.months)
        ]
        _, *columns = zip(*rows, strict=True)
        present, proposed = (written(round(fmean(column), 1)) for column in columns)
        note = (
            f"On average {present} a month under the present rules, and {proposed} under the"
            f" proposed. {ASSUMED[self.change.kind]}"
        )
        table = Table("New flags a month, replayed", ["Month", PRESENT, PROPOSED], rows, note)
        return table.charted(Shape.LINES, "New flags", [PRESENT, PROPOSED])

    def rates(self) -> Table:
        kind = self.change.kind
        values: dict[str, Iterable[str]] = {
            "sex": SEXES,
            "age": AGE_BANDS[kind],
            "training": TRAINING,
        }
        rows = [
            (
                f"{trait.capitalize()}: {label}",
                group.size,
                *_rate(group.in_tier_before, group.size),
                *_rate(group.in_tier_after, group.size),
            )
            for trait in TRAITS[kind]
            for label, group in _groups(self._count(trait), {v: v for v in values[trait]}).items()
        ]
        people = "People" if kind is Kind.PRACTITIONER else "Stays"
        now, after = ([share(w), Column(f"{w}, 95% interval")] for w in ["Now", "After"])
        narrowed = kind is Kind.PRACTITIONER and not self.in_shadow
        whose = ", in the professions for which this card leads now or would" if narrowed else ""
        note = (
            "The share of each group that is in a tier, among those counted in the moves between"
            f" tiers{whose}."
            f" A difference shows where to look, and not why it is there. {_SMALL}"
        )
        return Table("Flag rates", ["Group", people, *now, *after], rows, note)

    def _count(self, by: str) -> Counts:
        return self.summary.cells[by].count(self.card, by)

    @cached_property
    def _by_month(self) -> Counts:
        return self._count("month")

    @cached_property
    def _by_profession(self) -> Counts:
        return self._count("profession")

    @cached_property
    def _queues(self) -> Mapping[str, Counter[str | None]]:
        """For each thing that can happen to a flag, how often it does in each queue."""
        found: dict[str, Counter[str | None]] = defaultdict(Counter)
        for (footing, _, after), size in self._count("footing").items():
            was_in, goes_to, held = (
                footing.open_in,
                footing.queues[after],
                footing.holds_flag[after],
            )
            moves = bool(was_in) and was_in != goes_to
            for name, queue, times in [
                ("now", was_in, bool(was_in)),
                ("held now", was_in, footing.is_held),
                ("opened", goes_to, bool(goes_to) and not was_in),
                ("out", was_in, moves),
                ("in", goes_to, moves),
                ("after", goes_to, bool(goes_to)),
                ("held after", goes_to, held),
                ("newly held", goes_to, held and not footing.is_held),
                ("released", goes_to, footing.is_held and not held),
                ("interventions", None, footing.holds_interventions[after]),
            ]:
                if times:
                    found[name][queue] += size * times
        return found


_SMALL = f"A group of under {SMALLEST_GROUP} is pooled with others, or left out."


def _groups(counts: Counts, labels: Mapping[str, str]) -> dict[str, Group]:
    """In the order of `labels`, and none too small to show."""
    sizes: Counter[str | None] = Counter()
    for (value, _, _), size in counts.items():
        sizes[value] += size
    pool = pooled(sizes)
    groups = {label: Group() for label in [*labels.values(), UNKNOWN, POOL]}
    for (value, before, after), size in counts.items():
        groups[POOL if value in pool else labels.get(value, UNKNOWN)].add(before, after, size)
    return {label: group for label, group in groups.items() if group.size >= SMALLEST_GROUP}


def _rate(part: int, whole: int) -> Iterable[float | str | None]:
    low, high = interval(part, whole)
    return percent(part, whole), f"{written(low)}–{written(high)}"


def _lower(label: str) -> str:
    return label if label.isupper() else label.lower()
