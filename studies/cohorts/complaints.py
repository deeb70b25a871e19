"""A row for each day on which a practitioner drew a complaint."""

from datetime import date

import numpy as np

from correspondence.sheet import long_date
from scoring.engine.calendar import NEVER, Days, Mask, add_months
from scoring.engine.columns import Facts
from studies.cohorts.cohort import FOLLOW_UP_YEARS, Cohort, Scope
from studies.cohorts.records import Register

# Beside the facts, the primary issue of the complaint that makes the row.
ISSUE = "primary_issue"


def complaint_rows(
    register: Register, scope: Scope, origin: date, first: date, last: date
) -> Cohort:
    """The outcome is another complaint on a later day, up to the same date two years on."""
    subject, day = register.complaint_days
    following = np.where(subject == np.append(subject[1:], -1), np.roll(day, -1), NEVER)
    inside = (day >= np.datetime64(first)) & (day <= np.datetime64(last))
    subject, day, following = subject[inside], day[inside], following[inside]
    horizon, zero = add_months(day, 12 * FOLLOW_UP_YEARS), np.datetime64(origin)
    timeline = register.timeline.at(subject, day)
    facts = {**timeline.facts(scope.facts).columns, ISSUE: timeline.latest_primary_issue()}
    cohort = Cohort(
        scope.rows,
        origin,
        first,
        last,
        subject,
        (day - zero).astype(np.int64),
        (np.fmin(following, horizon) - zero).astype(np.int64),
        following <= horizon,
        *Facts(facts).patterns(),
    ).within(scope)

    # Rows go by their dates alone. To keep those that had the outcome early would inflate it.
    def runs_past(end: Days | np.datetime64) -> Mask:
        return add_months(zero + cohort.start, 12 * FOLLOW_UP_YEARS) > end

    why = f"Complaints whose two years of follow-up run past {long_date(last)}"
    cohort = cohort.leaving_out(runs_past(np.datetime64(last)), why)
    why = "Complaints whose two years of follow-up run past the end of registration"
    return cohort.leaving_out(runs_past(register.timeline.registration[1][cohort.subject]), why)
