from collections.abc import Callable
from functools import cached_property

from audit.models import About
from reports.dashboards.concentration import Concentration
from reports.dashboards.flag_rates import FlagRates
from reports.dashboards.overrides import Overrides
from reports.dashboards.queue_flow import QueueFlow
from reports.dashboards.timeliness import Timeliness
from reports.dashboards.volumes import Volumes
from reports.report import Figure, Report, Table

# From each dashboard, its headline and its tables. None of these names a person.
CONTENTS: dict[type[Report], tuple[str, list[str]]] = {
    Volumes: ("Complaints received", ["by-month", "by-issue"]),
    Timeliness: ("Closed in time", ["by-clock"]),
    QueueFlow: ("Flags opened", ["by-queue", "interventions"]),
    Overrides: ("Override rate", ["by-queue"]),
    Concentration: ("Drew half the complaints", ["curve"]),
    FlagRates: ("Practitioners flagged", ["with-a-complaint"]),
}


def _borrowed(source: type[Report], name: str) -> Callable[["Board"], Table]:
    return lambda board: board.parts[source].table(name)


class Board(Report):
    slug, title, about = "board", "Board report", About.COMPLAINT
    purpose = "Complaints, flags and decisions. It names no practitioner or member of staff."
    tables = {
        f"{source.slug}-{name}": _borrowed(source, name)
        for source, (_, names) in CONTENTS.items()
        for name in names
    }

    @cached_property
    def parts(self) -> dict[type[Report], Report]:
        return {source: source(self.scope) for source in CONTENTS}

    def figures(self) -> list[Figure]:
        return [
            next(figure for figure in self.parts[source].figures() if figure.label == headline)
            for source, (headline, _) in CONTENTS.items()
        ]

    def verdicts(self) -> list[str]:
        return [verdict for part in self.parts.values() for verdict in part.verdicts()]
