from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from django.db.models import F, Q
from django.utils import timezone
from numpy.typing import NDArray

from audit.models import About
from core import bulk
from core.charts import Shape
from interventions.models.flags import STATUS_AFTER, Status
from interventions.vocabulary import RESULTS, State
from reports.numbers import counted, median
from reports.periods import moment, moments
from reports.report import Figure, Report, Table
from scoring.engine.calendar import Integers, Mask
from scoring.engine.tiers import PRACTITIONER_TIERS

FINAL = [outcome for outcome, status in STATUS_AFTER.items() if status != Status.OPEN]
AGES = {"Under 7 days": 0, "7 to 29 days": 7, "30 to 89 days": 30, "90 days or more": 90}
FLOWS = ["Opened", "Decided", "Waiting"]
BACKLOG = "Backlog, raised by an import, is counted apart."
NOT_YET = "9999-01-01 00:00:00"


@dataclass(frozen=True)
class Flags:
    """Those that were open at some time in the period. Months are places in the period."""

    tier: NDArray[np.str_]
    backlog: Mask
    opened: Integers
    decided: Integers
    waiting: Mask  # at the period's end
    days_open: Integers  # until the decision, or the period's end


class QueueFlow(Report):
    slug, title, about = "queue-flow", "Queue flow", About.FLAG
    purpose = "Whether decisions keep up with flags on practitioners, and what follows from them."

    @cached_property
    def _flags(self) -> Flags:
        period, fields = self.period, ["tier", "backlog", "opened_at"]
        flags = self.scope.flags().filter(opened_at__lt=period.closes)
        settled = flags.filter(
            decisions__outcome__in=FINAL, decisions__decided_at__gte=period.opens
        )
        rows = [
            *((*row, NOT_YET) for row in bulk.read(flags.filter(status=Status.OPEN), fields)),
            *bulk.read(settled.annotate(at=F("decisions__decided_at")), [*fields, "at"]),
        ]
        tier, backlog, opened_at, decided_at = ([row[n] for row in rows] for n in range(4))
        opened, decided = moments(opened_at), moments(decided_at)
        until = np.minimum(decided, moment(min(period.closes, timezone.now())))
        return Flags(
            tier=np.array(tier, str),
            backlog=np.array(backlog, bool),
            opened=period.place_times(opened),
            decided=period.place_times(decided),
            waiting=decided >= moment(period.closes),
            days_open=(until - opened).astype("timedelta64[D]").astype(np.int64),
        )

    def _flow(self, chosen: Mask) -> tuple[list[int], list[int], list[int]]:
        """For each month: opened, decided, and waiting at its end."""
        flags, tally = self._flags, self.period.tally
        opened, decided = tally(flags.opened[chosen]), tally(flags.decided[chosen])
        carried = int((flags.opened[chosen] < 0).sum())
        changes = (came - went for came, went in zip(opened, decided, strict=True))
        return opened, decided, list(accumulate(changes, initial=carried))[1:]

    def _totals(self, chosen: Mask) -> tuple[int, int, int]:
        opened, decided, waiting = self._flow(chosen)
        return sum(opened), sum(decided), waiting[-1]

    def _days(self, chosen: Mask) -> list[int]:
        found: list[int] = self._flags.days_open[chosen].tolist()
        return found

    def _queues(self) -> dict[str, Mask]:
        flags = self._flags
        return {
            f"{label}{suffix}": kind & (flags.tier == tier)
            for suffix, kind in [("", ~flags.backlog), (", backlog", flags.backlog)]
            for tier, label in PRACTITIONER_TIERS.items()
            if not suffix or kind.any()
        }

    def figures(self) -> list[Figure]:
        flags = self._flags
        new, backlog = self._totals(~flags.backlog), self._totals(flags.backlog)
        labels = ["Flags opened", "Flags decided", "Waiting at the end"]
        return [
            *(
                Figure(label, count, detail=f"And {old:,} of the backlog" if old else "")
                for label, count, old in zip(labels, new, backlog, strict=True)
            ),
            Figure(
                "Median days to a decision", median(self._days(~flags.backlog & ~flags.waiting))
            ),
        ]

    def verdicts(self) -> list[str]:
        flags = self._flags
        opened, decided, waiting = self._totals(~flags.backlog)
        said = [
            f"Scores raised {counted(opened, 'new flag')}, and supervisors decided {decided:,},"
            f" which left {waiting:,} waiting."
        ]
        if (usual := median(self._days(~flags.backlog & ~flags.waiting))) is not None:
            wait = counted(usual, "day") if usual else "under a day"
            said.append(f"The median time to a decision was {wait}.")
        if flags.backlog.any():
            _, decided, waiting = self._totals(flags.backlog)
            said.append(
                f"Of the backlog from imported history, they decided {decided:,},"
                f" which left {waiting:,}."
            )
        return [" ".join(said)]

    def by_month(self) -> Table:
        backlog = self._flags.backlog
        table = Table(
            "Flags by month",
            ["Month", *FLOWS, *(f"Backlog {flow.lower()}" for flow in FLOWS)],
            zip(self.period.months, *self._flow(~backlog), *self._flow(backlog), strict=True),
            f"“Waiting” is at the month's end, and includes deferred flags. {BACKLOG}",
        )
        return table.charted(Shape.LINES, "Flags, without the backlog", FLOWS)

    def by_queue(self) -> Table:
        rows = [
            (label, *self._totals(chosen), median(self._days(chosen & ~self._flags.waiting)))
            for label, chosen in self._queues().items()
        ]
        columns = ["Queue", *FLOWS, "Median days to a decision"]
        return Table("Flags by queue", columns, rows, "A flag counts in the last queue it reached.")

    def by_month_and_queue(self) -> Table:
        flows = {label: self._flow(chosen) for label, chosen in self._queues().items()}
        rows = [
            (month, label, *counts)
            for place, month in enumerate(self.period.months)
            for label, flow in flows.items()
            if any(counts := [each[place] for each in flow])
        ]
        return Table("Flags by month and queue", ["Month", "Queue", *FLOWS], rows)

    def ages(self) -> Table:
        rows = []
        for label, chosen in self._queues().items():
            ages = self._days(chosen & self._flags.waiting)
            bands = np.bincount(np.digitize(ages, list(AGES.values())[1:]), minlength=len(AGES))
            rows.append((label, *bands.tolist(), median(ages), max(ages, default=None)))
        table = Table(
            "How long flags had waited, at the period's end",
            ["Queue", *AGES, "Median days", "Most days"],
            rows,
        )
        return table.charted(Shape.ROWS, "Flags waiting", AGES)

    @cached_property
    def _interventions(self) -> list[tuple[Any, ...]]:
        """Those that were live at some time in the period, with the months of start and end."""
        period = self.period
        live = self.scope.interventions().filter(
            Q(ended_at=None) | Q(ended_at__gte=period.opens), started_at__lt=period.closes
        )
        read = bulk.read_columns(live, ["tier", "state", "result", "started_at", "ended_at"])
        started, ended = (
            period.place_times(moments([at or NOT_YET for at in read[name]])).tolist()
            for name in ["started_at", "ended_at"]
        )
        return list(zip(read["tier"], read["state"], read["result"], started, ended, strict=True))

    def interventions(self) -> Table:
        after = len(self.period.months)
        counts: Counter[tuple[str, str]] = Counter()
        for tier, state, _, started, ended in self._interventions:
            counts[tier, "started"] += started >= 0
            counts[tier, "live" if ended == after else state] += 1
        kinds = ["started", State.COMPLETED, State.CANCELLED, "live"]
        return Table(
            "Interventions",
            ["Kind", "Started", "Completed", "Cancelled", "Under way at the end"],
            [
                (label, *(counts[tier, k] for k in kinds))
                for tier, label in PRACTITIONER_TIERS.items()
            ],
        )

    def interventions_by_month(self) -> Table:
        started, ended = (
            self.period.tally(np.array([row[n] for row in self._interventions], np.int64))
            for n in (-2, -1)
        )
        rows = zip(self.period.months, started, ended, strict=True)
        table = Table("Interventions by month", ["Month", "Started", "Ended"], rows)
        return table.charted(Shape.BARS, "Interventions", ["Started", "Ended"])

    def results(self) -> Table:
        after = len(self.period.months)
        counts = Counter(
            (PRACTITIONER_TIERS[tier], RESULTS.get(result) or State(state).label)
            for tier, state, result, _, ended in self._interventions
            if ended < after
        )
        rows = [(*key, count) for key, count in sorted(counts.items())]
        return Table("How interventions ended", ["Kind", "Result", "Interventions"], rows)

    tables = {
        "by-month": by_month,
        "by-queue": by_queue,
        "ages": ages,
        "by-month-and-queue": by_month_and_queue,
        "interventions": interventions,
        "interventions-by-month": interventions_by_month,
        "results": results,
    }
