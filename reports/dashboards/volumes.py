from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from audit.models import About
from complaints.vocabulary import ISSUES, OUTCOMES
from core import bulk
from core.charts import Shape
from core.fields import SEPARATOR
from practitioners.vocabulary import PROFESSIONS
from reports.numbers import counted, percent, written
from reports.report import Figure, Report, Table, share
from reports.scope import PROFESSION
from scoring.engine.calendar import days

FIELDS = ["complaint", "complaint__received", "issues", "outcome"]


class Volumes(Report):
    slug, title, about = "volumes", "Volumes", About.COMPLAINT
    purpose = "How many complaints came, what they were about, and how they ended."

    @cached_property
    def _named(self) -> dict[str, list[Any]]:
        """A row for each practitioner whom a complaint counts against."""
        named = self.scope.respondents().counted().with_person().annotate(profession=PROFESSION)
        return bulk.read_columns(named, [*FIELDS, "person", "profession"])

    @cached_property
    def _received(self) -> dict[int, str]:
        return dict(zip(self._named["complaint"], self._named["complaint__received"], strict=True))

    def _complaints_by(self, field: str) -> Iterable[tuple[int, Any]]:
        return zip(self._named["complaint"], self._named[field], strict=True)

    @cached_property
    def _issues(self) -> Counter[str]:
        listed = self._complaints_by("issues")
        raised = {(pk, issue) for pk, issues in listed for issue in issues.split(SEPARATOR)}
        return Counter(issue for _, issue in raised)

    def figures(self) -> list[Figure]:
        excluded = self.scope.respondents().exclude(excluded="").values_list("complaint", flat=True)
        people = set(self._named["person"]) - {None}
        return [
            Figure("Complaints received", len(self._received)),
            Figure("In an average week", round(len(self._received) / self.period.weeks, 1)),
            Figure("Practitioners named", len(people)),
            Figure(
                "Excluded, and not counted",
                len(set(excluded) - self._received.keys()),
                detail="Duplicate, misattributed or vexatious",
            ),
        ]

    def verdicts(self) -> list[str]:
        if not (total := len(self._received)):
            return ["No complaint was received."]
        issue, count = min(self._issues.items(), key=lambda each: (-each[1], each[0]))
        return [
            f"The agency received {counted(total, 'complaint')}. The commonest issue was"
            f" {ISSUES[issue].lower()}, in {written(percent(count, total))}% of them."
        ]

    def by_month(self) -> Table:
        counts = self.period.tally(self.period.place_days(days(list(self._received.values()))))
        rows = zip(self.period.months, counts, strict=True)
        table = Table("Complaints by month received", ["Month", "Complaints"], rows)
        return table.charted(Shape.BARS, "Complaints", ["Complaints"])

    def by_issue(self) -> Table:
        return self._ranked("Issue", self._issues, ISSUES, "A complaint counts under each issue.")

    def by_profession(self) -> Table:
        labels = PROFESSIONS | {None: "Not yet identified"}
        note = "A complaint counts under each profession that it names."
        return self._ranked("Profession", self._distinct("profession"), labels, note)

    def by_outcome(self) -> Table:
        labels = {**OUTCOMES, "": "No outcome recorded"}
        note = "Each practitioner has their own outcome, so a complaint can count under several."
        return self._ranked("Outcome", self._distinct("outcome"), labels, note)

    def _distinct(self, field: str) -> Counter[Any]:
        return Counter(value for _, value in set(self._complaints_by(field)))

    def _ranked(self, by: str, counts: Counter[Any], labels: Mapping[Any, str], note: str) -> Table:
        total = len(self._received)
        rows = [(labels[key], count, percent(count, total)) for key, count in counts.items()]
        rows.sort(key=lambda row: (-row[1], row[0]))
        table = Table(f"Complaints by {by.lower()}", [by, "Complaints", share("Share")], rows, note)
        return table.charted(Shape.ROWS, "Complaints", ["Complaints"])

    tables = {
        "by-month": by_month,
        "by-issue": by_issue,
        "by-profession": by_profession,
        "by-outcome": by_outcome,
    }
