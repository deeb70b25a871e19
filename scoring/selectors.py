"""A subject's stored scores, as a given person may see them. Pages and the API both read these."""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Value, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from complaints.models import Complaint, Respondent
from core.permissions import Actor, require
from practitioners.models import Practitioner
from scoring.calculation import PractitionerRecords
from scoring.engine.card import Kind
from scoring.engine.receipt import Receipt, moves
from scoring.history import Moment, activations_of, moments
from scoring.models import Counted, Pending, Points, Snapshot, Version, leader
from scoring.subjects import TABLES, Subject, kind_of

SNAPSHOTS_SHOWN = 25


@dataclass(frozen=True)
class Score:
    points: Points
    version: Version
    leads: bool
    receipt: Receipt | None
    moment: Moment | None
    pending: bool


@dataclass(frozen=True)
class Change:
    moment: Moment
    scores: list[Score]
    moved: dict[str, int]  # on the leading card, since the change before


@dataclass
class ScoreSheet:
    kind: Kind
    subject_id: int
    moments: list[Moment]
    pending: bool
    # A case that the person may not see feeds the score, or once did.
    withhold_receipts: bool
    withhold_history: bool

    @cached_property
    def scores(self) -> list[Score]:
        """As they stand, the leading card first."""
        return self._scores(self.moments[-1]) if self.moments else []

    @property
    def leading(self) -> Score | None:
        return next((score for score in self.scores if score.leads), None)

    @cached_property
    def records(self) -> PractitionerRecords:
        """A practitioner's, as they are today, hidden cases and all. Heed what is withheld."""
        return PractitionerRecords.read([self.subject_id])

    @cached_property
    def history(self) -> list[Change]:
        """Each moment that moved a score, by the versions then in force, latest first."""
        changes: list[Change] = []
        before: list[Score] = []
        for moment in [] if self.withhold_history else self.moments:
            scores = self._scores(moment)
            if _totals(scores) != _totals(before):
                changes.append(Change(moment, scores, _moved(before, scores)))
            before = scores
        return changes[::-1]

    def _scores(self, moment: Moment) -> list[Score]:
        points = moment.points
        profession = json.loads(moment.pattern.facts).get("profession")
        lead = leader(self.kind, profession, moment.versions)
        scores = [
            Score(
                points=points[version.pk],
                version=version,
                leads=version.card.slug == lead,
                receipt=None if self.withhold_receipts else version.receipt(moment.pattern),
                moment=None if self.withhold_history else moment,
                pending=self.pending,
            )
            for version in moment.versions
            if version.pk in points
        ]
        return sorted(scores, key=lambda score: not score.leads)


def score_sheet(actor: Actor, subject: Subject) -> ScoreSheet:
    return score_sheets(actor, kind_of(subject), [subject.pk])[subject.pk]


def score_sheets(actor: Actor, kind: Kind, ids: list[int]) -> dict[int, ScoreSheet]:
    require(actor, TABLES[kind].permission)
    if not ids:
        return {}
    fed = _fed_by_hidden_cases(actor, ids) if kind is Kind.PRACTITIONER else {}
    # Asked before the scores are read, so that old ones are never shown as up to date.
    owed = Pending.objects.waiting(kind, min(ids), max(ids))
    snapshots = _recent_snapshots(kind, ids)
    in_order, today = activations_of(kind), timezone.localdate()
    return {
        pk: ScoreSheet(
            kind,
            pk,
            list(moments(snapshots[pk], in_order)),
            pending=pk in owed
            or any(s.next_change and s.next_change <= today for s in snapshots[pk]),
            withhold_receipts=fed.get(pk, False),
            withhold_history=pk in fed,
        )
        for pk in ids
    }


class RespondentChange(NamedTuple):
    practitioner: Practitioner | None
    change: Change


def changes_during(
    complaint: Complaint, lodged: datetime | None, sheets: dict[int, ScoreSheet]
) -> list[RespondentChange]:
    """Its practitioners' score changes while a case was open. An imported one has no `lodged`."""
    people = {each.scored_id: each.practitioner for each in complaint.respondents.all()}
    return [
        RespondentChange(people[pk], change)
        for pk, sheet in sheets.items()
        for change in sheet.history
        if complaint.received <= change.moment.as_of <= (complaint.closed or date.max)
        and (lodged is None or change.moment.at >= lodged)
    ]


def _fed_by_hidden_cases(actor: Actor, ids: list[int]) -> dict[int, bool]:
    """The practitioners for whom a hidden case has ever counted, and whether one counts now."""
    now = Respondent.objects.hidden_from(actor).counted().about(ids).order_by()
    ever = Counted.objects.filter(
        practitioner__in=ids, complaint__in=Complaint.objects.hidden_from(actor)
    )
    found = ever.values_list("practitioner", Value(False)).union(
        now.values_list("person", Value(True))
    )
    return dict(sorted(found))


def _recent_snapshots(kind: Kind, ids: list[int]) -> dict[int, list[Snapshot]]:
    recency = Window(RowNumber(), partition_by=kind.value, order_by="-id")
    history = Snapshot.objects.filter((f"{kind}__in", ids)).alias(recency=recency)
    recent = history.filter(recency__lte=SNAPSHOTS_SHOWN).order_by("id")
    found: dict[int, list[Snapshot]] = defaultdict(list)
    for snapshot in recent.select_related("run", "pattern").prefetch_related("pattern__points"):
        found[getattr(snapshot, f"{kind}_id")].append(snapshot)
    return found


def _totals(scores: list[Score]) -> dict[str, tuple[str, bool]]:
    return {score.version.card.slug: (str(score.points), score.leads) for score in scores}


def _moved(before: list[Score], after: list[Score]) -> dict[str, int]:
    old, new = (next((s for s in scores if s.leads), None) for scores in (before, after))
    if (
        old
        and new
        and old.receipt
        and new.receipt
        and old.version.card.slug == new.version.card.slug
    ):
        return moves(old.receipt, new.receipt)
    return {}
