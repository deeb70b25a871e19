"""The lists of scores, and of what follows from them."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from audit.models import About
from core.forms import check_filters
from core.permissions import Can, require
from episodes.models import Episode
from exchange.exports.listing import ListingOfObjects, columns
from interventions import holds
from interventions.filters import FlagFilter, InterventionFilter, as_listed
from interventions.insight.crossing import CrossingFilter
from interventions.models import Dispute, Flag, Intervention
from interventions.wards.filters import WardFilter
from interventions.wards.selectors import stays
from scoring.engine.card import Kind
from scoring.subjects import key_of

EXPORTED_BY = {Kind.PRACTITIONER: Can.EXPORT, Kind.EPISODE: Can.EXPORT_EPISODES}
SUBJECT = {
    "subject": lambda row: key_of(row.subject),
    "name": "practitioner.name",
    "profession": "practitioner.profession",
    "specialty": "practitioner.specialty",
    "patient_id": "episode.patient_id",
    "ward": "episode.ward",
}
WHO = [name for name in SUBJECT if name != "subject"]
CARD = {"card": "version.card.slug", "version": "version.number"}


class AboutSubjects(ListingOfObjects):
    """Of practitioners, stays or both. It takes the right to export each kind that is in it."""

    about, needs = About.FLAG, (Can.VIEW_FLAGS,)

    def permitted(self, chosen: QuerySet[Any]) -> QuerySet[Any]:
        barred = {kind: can for kind, can in EXPORTED_BY.items() if not self.actor.can(can)}
        for kind, permission in barred.items():
            if barred == EXPORTED_BY or chosen.exclude((kind, None)).exists():
                require(self.actor, permission)
        return chosen

    def chosen(self) -> QuerySet[Any]:
        return self.permitted(super().chosen())


class Flags(AboutSubjects):
    title, filterset = "Flags", FlagFilter
    columns = columns(
        *("subject", "card", "tier", "status", "version", "score", "score_max"),
        *("backlog", "held_because", "opened_at", *WHO),
        *("risk", "rests_on", "claimed_by", "deferred_until"),
        **SUBJECT,
        **CARD,
        held_because="hold_note",
        risk="risk_in_words",
        claimed_by="claimed_by.username",
    )

    def visible(self) -> QuerySet[Any]:
        return Flag.objects.visible_to(self.actor).with_subjects().prefetch_related("pattern")


class Interventions(AboutSubjects):
    title, filterset = "Interventions", InterventionFilter
    columns = columns(
        *(*SUBJECT, "tier", "state", "result", "owner", "started_at", "due", "overdue"),
        *("ended_at", "corrected", "disputed"),
        **SUBJECT,
        owner="owner.username",
        disputed=lambda row: row.disputed and row.is_live,
    )

    def visible(self) -> QuerySet[Any]:
        return Intervention.objects.visible_to(self.actor)

    def chosen(self) -> QuerySet[Any]:
        return as_listed(super().chosen(), self.filters.get("list", ""))

    def objects(self, records: QuerySet[Any]) -> Iterable[Any]:
        return holds.marked(records.select_related("practitioner", "episode", "owner"))


class MayCross(AboutSubjects):
    title = "May cross"
    columns = columns(
        *(*SUBJECT, *CARD, "score", "score_max", "tier", "may_reach", "unsettled_by"),
        **SUBJECT,
        **CARD,
        **{name: f"receipt.{name}" for name in ["score", "score_max", "tier"]},
        unsettled_by=lambda row: " ".join(gap.text for gap in row.receipt.gaps),
    )

    @cached_property
    def form(self) -> CrossingFilter:
        return CrossingFilter(self.actor, self.filters)

    def visible(self) -> QuerySet[Any]:
        return self.form.rows()

    def chosen(self) -> QuerySet[Any]:
        check_filters(self.form, self.filters)
        self.key = f"{self.form.subjects}_id"  # a rescore replaces the subject's row
        return self.permitted(self.visible())


class Disputes(ListingOfObjects):
    title, about, needs = "Disputes", About.PRACTITIONER, (Can.VIEW_COMPLAINTS, Can.EXPORT)
    columns = columns(
        *("registration_number", "name", "received", "recorded_by"),
        *("standing", "answered_by", "answered_at"),
        registration_number="practitioner.registration_number",
        name="practitioner.name",
        recorded_by="recorded_by.username",
        answered_by="answered_by.username",
    )

    def visible(self) -> QuerySet[Any]:
        return Dispute.objects.visible_to(self.actor).with_people().unanswered_first()


class WardList(ListingOfObjects):
    title, about, needs = "Ward list", About.EPISODE, (Can.VIEW_EPISODES, Can.EXPORT_EPISODES)
    filterset = WardFilter
    columns = {
        **{
            name: f"episode.{name}"
            for name in ["ward", "episode_id", "patient_id", "age", "admitted", "discharged"]
        },
        "destination": "episode.destination",
        "pca": "pca.points.score",
        "pca_max": "pca.points.score_max",
        "provisional": "provisional",
        "updating": "sheet.pending",
        "tier": "pca.points.tier",
        "may_reach": "pca.points.may_reach",
        "missing": lambda stay: ";".join(each.field for each in stay.missing),
        "charlson": "charlson.points.score",
        "charlson_max": "charlson.points.score_max",
        "pccl": "episode.pccl",
        "judged_complex": "episode.judged_complex",
        "disagrees": "disagrees",
    }

    def visible(self) -> QuerySet[Any]:
        return Episode.objects.visible_to(self.actor)

    def objects(self, records: QuerySet[Any]) -> Iterable[Any]:
        return stays(self.actor, list(records))

    def key_of(self, record: Any) -> Any:
        return record.episode.pk
