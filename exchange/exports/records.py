"""The lists of records. Those that can be ingested have the columns of their files."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from django.db.models import QuerySet

from audit import reads
from audit.filters import EventFilter
from audit.models import About, BulkRow, Event
from complaints.filters import ApiComplaintFilter
from complaints.models import Complaint, Respondent
from complaints.views.rows import as_listed
from core.permissions import Can
from episodes.filters import EpisodeFilter
from episodes.models import Episode
from exchange.exports.listing import Listing, Row, columns
from exchange.formats import FORMATS, file_fields
from exchange.models import Import
from exchange.writing import joined
from practitioners.filters import ConflictFilter, PractitionerFilter
from practitioners.models import DeclaredConflict, Practitioner

UNIDENTIFIED = "unidentified"


def _with(listing: Listing, rows: Iterable[Row], **changes: Callable[[Any], Any]) -> Iterable[Row]:
    """With the cells of these columns changed."""
    places = [(list(listing.columns).index(name) + 1, change) for name, change in changes.items()]
    for row in map(list, rows):
        for place, change in places:
            row[place] = change(row[place])
        yield row


class Register(Listing):
    title, about, needs = "Practitioners", About.PRACTITIONER, (Can.VIEW_REGISTER, Can.EXPORT)
    filterset = PractitionerFilter
    columns = columns(*FORMATS["practitioners"].fields)

    def visible(self) -> QuerySet[Any]:
        return Practitioner.objects.visible_to(self.actor)

    def rows(self, records: QuerySet[Any]) -> Iterable[Row]:
        # A year alone stays text: as a number among dates, it would pass for a day in 1905.
        return _with(
            self,
            super().rows(records),
            birth_date=lambda born: date.fromisoformat(born) if "-" in born else born,
        )


class Complaints(Listing):
    """A row for each complaint and practitioner."""

    title, about, needs = "Complaints", About.COMPLAINT, (Can.VIEW_COMPLAINTS, Can.EXPORT)
    filterset = ApiComplaintFilter
    columns = columns(
        *FORMATS["complaints"].fields,
        registration_number="practitioner__registration_number",
        **{name: f"complaint__{name}" for name in file_fields(Complaint)},
    )

    def visible(self) -> QuerySet[Any]:
        return Complaint.objects.visible_to(self.actor)

    def rows(self, records: QuerySet[Any]) -> Iterable[Row]:
        named = Respondent.objects.filter(complaint__in=records.values("pk"))
        return _with(self, named.values_list("complaint", *self.columns.values()), issues=joined)


class Cases(Listing):
    """A row for each case, with no narrative, complainant or patient."""

    title, about, needs = "Cases", About.COMPLAINT, Complaints.needs
    filterset = ApiComplaintFilter
    columns = columns(
        *("reference", "received", "status", "urgent", "restricted", "assignee", "deadline"),
        *("overdue", "closed", "practitioners", "registration_numbers", "primary_issues"),
    )

    def visible(self) -> QuerySet[Any]:
        return Complaint.objects.visible_to(self.actor)

    def rows(self, records: Any) -> Iterable[Row]:
        cases: list[Any] = list(as_listed(records))
        named = defaultdict(list)
        respondents = Respondent.objects.filter(complaint__among=[case.pk for case in cases])
        for pk, name, number, issues in respondents.values_list(
            "complaint", "practitioner__name", "practitioner__registration_number", "issues"
        ):
            named[pk].append((name or number or UNIDENTIFIED, number or UNIDENTIFIED, issues[0]))
        for case in cases:
            yield (
                *(case.pk, case.reference, case.received, case.status.value, case.urgent),
                *(case.restricted, case.owner, case.deadline, case.late, case.closed),
                *map("; ".join, zip(*named[case.pk], strict=True)),
            )


class Conflicts(Listing):
    title, about, needs = "Conflicts", About.PRACTITIONER, Register.needs
    filterset = ConflictFilter
    columns = columns(
        *("registration_number", "name", "username", "declared_at"),
        registration_number="practitioner__registration_number",
        name="practitioner__name",
        username="user__username",
    )

    def visible(self) -> QuerySet[Any]:
        return DeclaredConflict.objects.visible_to(self.actor)


class Episodes(Listing):
    title, about, needs = "Episodes", About.EPISODE, (Can.VIEW_EPISODES, Can.EXPORT_EPISODES)
    filterset = EpisodeFilter
    columns = columns(*FORMATS["episodes"].fields)

    def visible(self) -> QuerySet[Any]:
        return Episode.objects.visible_to(self.actor)

    def rows(self, records: QuerySet[Any]) -> Iterable[Row]:
        return _with(self, super().rows(records), diagnoses=joined, admission_drugs=joined)


class Imports(Listing):
    """It holds no record, so to see it is enough."""

    title, about, needs = "Imports", About.USER, (Can.IMPORT,)
    columns = columns(
        *("id", "kind", "file_name", "state", "new", "changed", "unchanged", "refused"),
        *("asked_by", "asked_at", "loaded_by", "loaded_at", "undone_by", "undone_at"),
    )

    def visible(self) -> QuerySet[Any]:
        return Import.objects.visible_to(self.actor)


class Trail(Listing):
    title, about, needs = "Audit trail", About.USER, (Can.VIEW_AUDIT, Can.EXPORT)
    filterset = EventFilter
    columns = columns(
        *("id", "position", "at", "actor", "verb", "about", "subject", "detail", "link"),
        detail="detail__content",
    )

    def visible(self) -> QuerySet[Any]:
        return Event.objects.visible_to(self.actor)

    def chosen(self) -> QuerySet[Any]:
        reads.collect()
        return super().chosen()


class TrailRows(Listing):
    title, about, needs = "Audit rows", About.USER, Trail.needs
    columns = columns("event", "subject", "detail", detail="content")

    def visible(self) -> QuerySet[Any]:
        return BulkRow.objects.visible_to(self.actor).order_by("pk")
