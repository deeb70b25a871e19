"""A monthly check: two validations on one reading of the records."""

from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from core.errors import Refused
from core.progress import Progress, part
from scoring.engine.card import Card, Kind
from studies.cohorts.cohort import FOLLOW_UP_YEARS, Rows
from studies.cohorts.reading import read
from studies.cohorts.records import Records
from studies.drift.measures import CONFIDENCE, METHOD, Change, changes
from studies.findings import Findings, Section, Table
from studies.plan import Plan
from studies.report.document import period
from studies.validation import validate

# Of rows, recent and earlier. A risk over two years needs periods that last longer.
YEARS = {Rows.COMPLAINTS: (2, 4), Rows.PERIODS: (3, 4), Rows.EPISODES: (1, 2)}
# At the start of the records nobody has a history yet, so scores there mean something else.
LEAD_IN_YEARS = 1
A_DAY = timedelta(days=1)


class Windows(NamedTuple):
    """No row is in both."""

    earlier: Plan | None
    recent: Plan


def check(card: Card, plan: Plan, progress: Progress) -> Findings:
    progress("Reading the records", 0)
    return check_on(read(card.subject), card, plan, progress)


def check_on(records: Records, card: Card, plan: Plan, progress: Progress) -> Findings:
    """A validation on the most recent records up to the plan's end, with the comparison first."""
    earlier, recent = _windows(card, plan, records)
    findings = validate(card, recent, part(progress, 0.2, 0.6), records=records)
    if earlier is None:
        return _unchecked(findings, "The records do not go back far enough.")
    try:
        before = validate(card, earlier, part(progress, 0.6, 1), records=records)
    except Refused as refusal:
        return _unchecked(findings, f"The earlier records could not be studied. {refusal}")
    return _compared(findings, before)


def _windows(card: Card, plan: Plan, records: Records) -> Windows:
    on_record = records.settle(Plan())
    first, last = on_record.start or date.min, on_record.end or date.max
    # Were an import late, months with no records would pass for months with no complaints.
    end, rows = min(plan.end or last, last), Rows.suiting(card)
    follow_up = FOLLOW_UP_YEARS if rows is Rows.COMPLAINTS else 0
    recent_years, earlier_years = YEARS[rows]
    turn = end + A_DAY - relativedelta(years=recent_years + follow_up)
    lead_in = relativedelta(years=LEAD_IN_YEARS if card.subject is Kind.PRACTITIONER else 0)
    start = max(turn - relativedelta(years=earlier_years), first + lead_in)
    earlier_end = turn + relativedelta(years=follow_up) - A_DAY
    earlier = Plan(start=start, end=earlier_end) if start < turn else None
    return Windows(earlier, Plan(start=min(max(turn, first), end), end=end))


def _compared(findings: Findings, before: Findings) -> Findings:
    found = changes(before.results, findings.results)
    table = Table.of(
        "Recent records beside earlier ones",
        ["Measure", "Earlier", "Recent", "Change", f"{CONFIDENCE}% interval", "Drift"],
        map(_row, found),
        f"Earlier: {period(before)} Recent: {period(findings)} Where these overlap, the earlier"
        " study uses the shared years only to see what followed.",
    )
    section = Section(title="Has it drifted?", text=(METHOD,), tables=(table,))
    return findings.model_copy(
        update={
            "verdict": (_verdict(found), *findings.verdict),
            "sections": (section, *findings.sections),
            "results": {**findings.results, "drifted": any(each.is_drift for each in found)},
        }
    )


def _verdict(found: list[Change]) -> str:
    if warnings := [change.warning for change in found if change.is_drift]:
        return (
            f"The card has drifted: {', and '.join(warnings)}. Check that the records are complete,"
            " and then consider deriving a new card."
        )
    if all(change.rules_out_drift for change in found):
        return "No drift was found: the card does much as it did on earlier records."
    return "No drift was found, though the figures are not precise enough to rule it out."


def _row(change: Change) -> list[str]:
    digits, (low, high) = change.decimals, change.interval
    return [
        change.measure,
        *(f"{value:.{digits}f}" for value in (change.before, change.now)),
        f"{change.now - change.before:+.{digits}f}",
        f"{low:+.{digits}f} to {high:+.{digits}f}",
        "Yes" if change.is_drift else "No",
    ]


def _unchecked(findings: Findings, why: str) -> Findings:
    verdict = (*findings.verdict, f"Drift could not be checked. {why}")
    return findings.model_copy(update={"verdict": verdict})
