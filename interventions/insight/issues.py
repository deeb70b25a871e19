"""A practitioner's counted complaints, by issue."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

import numpy as np
from django.utils import timezone

from complaints.vocabulary import ISSUES
from scoring.engine.complaints import CountedComplaint
from scoring.selectors import ScoreSheet


class IssueCount(NamedTuple):
    issue: str
    label: str
    complaints: int
    as_primary: int
    recent: int
    latest: date


def counted_today(sheet: ScoreSheet) -> list[CountedComplaint]:
    return sheet.records.timeline(np.datetime64(timezone.localdate())).history(0)


def issues_of(sheet: ScoreSheet) -> list[IssueCount] | None:
    """The commonest first. None if they are withheld."""
    if sheet.withhold_receipts:
        return None
    by_issue = defaultdict(list)
    for complaint in counted_today(sheet):
        for issue in dict.fromkeys(complaint.issues):
            by_issue[issue].append(complaint)
    counts = [
        IssueCount(
            issue,
            ISSUES[issue],
            complaints=len(theirs),
            as_primary=sum(each.issues[0] == issue for each in theirs),
            recent=sum(each.recent for each in theirs),
            latest=theirs[-1].received,
        )
        for issue, theirs in by_issue.items()
    ]
    return sorted(counts, key=lambda c: (c.complaints, c.as_primary, c.latest), reverse=True)
