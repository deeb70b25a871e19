from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.db.models import F

from accounts.models import User
from audit.models import About
from core import bulk
from core.charts import Shape
from interventions.models.flags import Outcome
from reports.numbers import counted, percent, written
from reports.periods import moments
from reports.report import PERCENT, Figure, Report, Table, share
from scoring.engine.tiers import PRACTITIONER_TIERS

OVERRIDES = [Outcome.RAISED, Outcome.LOWERED, Outcome.DISMISSED]
NAMES = [outcome.capitalize() for outcome in Outcome.values]
RATE = (
    "The override rate is raised, lowered and dismissed, as a share of those and accepted."
    " A deferral settles nothing, so it is in neither."
)


def _settled(outcomes: Counter[str]) -> int:
    return outcomes.total() - outcomes[Outcome.DEFERRED]


def _rate(outcomes: Counter[str]) -> float | None:
    return percent(sum(outcomes[outcome] for outcome in OVERRIDES), _settled(outcomes))


class Overrides(Report):
    slug, title, about = "overrides", "Overrides", About.FLAG
    purpose = "How often supervisors depart from what a score proposes."

    @cached_property
    def _decisions(self) -> dict[str, list[Any]]:
        fields = {name: F(f"decisions__{name}") for name in ["outcome", "queue", "decided_by"]}
        flags = self.scope.flags().filter(self.period.holds_time("decisions__decided_at"))
        decisions = flags.annotate(**fields, at=F("decisions__decided_at"))
        return bulk.read_columns(decisions, [*fields, "at"])

    def figures(self) -> list[Figure]:
        outcomes = Counter(self._decisions["outcome"])
        return [
            Figure("Flags decided", _settled(outcomes)),
            Figure("Override rate", _rate(outcomes), PERCENT, "Raised, lowered or dismissed"),
            Figure("Dismissed", percent(outcomes[Outcome.DISMISSED], _settled(outcomes)), PERCENT),
            Figure("Deferrals", outcomes[Outcome.DEFERRED]),
        ]

    def verdicts(self) -> list[str]:
        outcomes = Counter(self._decisions["outcome"])
        if not (settled := _settled(outcomes)):
            return ["No flag was decided."]
        raised, lowered, dismissed = (outcomes[outcome] for outcome in OVERRIDES)
        return [
            f"Supervisors overrode the score in {written(_rate(outcomes))}% of"
            f" {counted(settled, 'decision')}: they raised {raised:,}, lowered {lowered:,} and"
            f" dismissed {dismissed:,}."
        ]

    def by_queue(self) -> Table:
        table = self._table("Queue", self._decisions["queue"], PRACTITIONER_TIERS, RATE)
        return table.charted(Shape.ROWS, "Decisions", NAMES)

    def by_month(self) -> Table:
        places = self.period.place_times(moments(self._decisions["at"])).tolist()
        table = self._table("Month", places, dict(enumerate(self.period.months)))
        return table.charted(Shape.STACKED, "Decisions", NAMES)

    def by_supervisor(self) -> Table:
        deciders = self._decisions["decided_by"]
        names = User.objects.filter(pk__in=set(deciders)).order_by("username")
        note = (
            "Supervisors work different queues, so a different rate is a question, not a finding."
        )
        return self._table("Supervisor", deciders, dict(names.values_list("pk", "username")), note)

    def _table(self, by: str, keys: list[Any], labels: Mapping[Any, Any], note: str = "") -> Table:
        groups: defaultdict[Any, Counter[str]] = defaultdict(Counter)
        pairs = Counter(zip(keys, self._decisions["outcome"], strict=True))
        for (key, outcome), count in pairs.items():
            groups[key][outcome] = count
        rows = [
            (label, *(groups[key][outcome] for outcome in Outcome), _rate(groups[key]))
            for key, label in labels.items()
        ]
        return Table(f"Decisions by {by.lower()}", [by, *NAMES, share("Override rate")], rows, note)

    tables = {"by-queue": by_queue, "by-month": by_month, "by-supervisor": by_supervisor}
