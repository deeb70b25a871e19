"""A row for each finished stay that a physician judged."""

from datetime import date

import numpy as np

from scoring.engine.calendar import days
from scoring.engine.columns import Column
from scoring.engine.episodes import EpisodeTimeline
from studies.cohorts.cohort import Cohort, Scope
from studies.cohorts.records import Stays


def episode_rows(stays: Stays, scope: Scope, origin: date, first: date, last: date) -> Cohort:
    """A stay belongs to the day of its discharge, when all about it is known."""
    discharged = days(stays.columns["discharged"])
    patient = Column.of(stays.columns["patient_id"]).codes
    inside = (discharged >= np.datetime64(first)) & (discharged <= np.datetime64(last))
    order = np.lexsort((discharged, patient))
    rows = order[inside[order]]
    places = rows.tolist()
    columns = {name: [cells[row] for row in places] for name, cells in stays.columns.items()}
    judged = np.array(columns["judged_complex"], np.float64)
    day = (discharged[rows] - np.datetime64(origin)).astype(np.int64)
    cohort = Cohort(
        scope.rows,
        origin,
        first,
        last,
        patient[rows],
        day,
        day,
        judged == 1,
        *EpisodeTimeline(columns, discharged[rows]).facts(scope.facts).patterns(),
        extras={"pccl": np.array(columns["pccl"], np.float64), "judged": judged},
    ).within(scope)
    return cohort.leaving_out(np.isnan(cohort.extras["judged"]), "Stays that no physician judged")
