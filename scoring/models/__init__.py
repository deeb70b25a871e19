from scoring.models.scores import (
    AboutSubject,
    Cause,
    Counted,
    Pattern,
    Pending,
    Points,
    Run,
    Snapshot,
    describe,
)
from scoring.models.summaries import Census, CensusEntry, Crossing
from scoring.models.versions import (
    Activation,
    Scorecard,
    Version,
    VersionQuerySet,
    in_order_of_start,
    leader,
    parse,
)

__all__ = [
    "AboutSubject",
    "Activation",
    "Cause",
    "Census",
    "CensusEntry",
    "Counted",
    "Crossing",
    "Pattern",
    "Pending",
    "Points",
    "Run",
    "Scorecard",
    "Snapshot",
    "Version",
    "VersionQuerySet",
    "describe",
    "in_order_of_start",
    "leader",
    "parse",
]
