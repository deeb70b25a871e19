"""A subject's stored scores, as a given person may see them. Pages and the API both read these."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from complaints.models import Respondent
from core.permissions import Actor, require
from scoring.engine.card import Kind
from scoring.engine.receipt import Receipt, moves
from scoring.models import Pending, Points, Run, Snapshot, Version
from scoring.subjects import TABLES, Subject, kind_of, leading_card

SNAPSHOTS_SHOWN = 25


@dataclass(frozen=True)
class Score:
    points: Points
    version: Version
    leads: bool
    # Both are None when a restricted case feeds the score. Even its date would say too much.
    receipt: Receipt | None
    run: Run | None
    pending: bool


@dataclass(frozen=True)
class Change:
    run: Run
    scores: list[Score]
    moved: dict[str, int]  # on the leading card, since the change before


class ScoreSheet:
    def __init__(self, actor: Actor, subject: Subject) -> None:
        self.subject, self.kind = subject, kind_of(subject)
        require(actor, TABLES[self.kind].permission)
        self.withheld = (
            self.kind is Kind.PRACTITIONER
            and Respondent.objects.hidden_from(actor).filter(practitioner=subject.pk).exists()
        )
        # Asked before the scores are read, so that old ones are never shown as up to date.
        owed = subject.pk in Pending.objects.waiting(self.kind, subject.pk, subject.pk)
        history = Snapshot.objects.filter((self.kind, subject.pk)).order_by("-id")
        history = history.select_related("run", "pattern").prefetch_related("pattern__points")
        self._snapshots = list(history[:SNAPSHOTS_SHOWN])
        due = self._snapshots[0].next_change if self._snapshots else None
        self.pending = owed or (due is not None and due <= timezone.localdate())

    @cached_property
    def scores(self) -> list[Score]:
        """By the active versions, the leading card first."""
        return self._scores(self._snapshots[0], Version.objects.active()) if self._snapshots else []

    @cached_property
    def history(self) -> list[Change]:
        """Each snapshot that moved a score, by the versions then in force, latest first."""
        if self.withheld:
            return []
        versions = Version.objects.in_bulk(
            {pk for s in self._snapshots for pk in s.run.version_ids}
        )
        changes: list[Change] = []
        before: list[Score] = []
        for snapshot in reversed(self._snapshots):
            scores = self._scores(snapshot, [versions[pk] for pk in snapshot.run.version_ids])
            if _totals(scores) != _totals(before):
                changes.append(Change(snapshot.run, scores, _moved(before, scores)))
            before = scores
        return changes[::-1]

    def _scores(self, snapshot: Snapshot, versions: Iterable[Version]) -> list[Score]:
        points = {each.version_id: each for each in snapshot.pattern.points.all()}
        lead = leading_card(self.kind, json.loads(snapshot.pattern.facts).get("profession"))
        scores = [
            Score(
                points=points[version.pk],
                version=version,
                leads=version.card.slug == lead,
                receipt=None if self.withheld else version.receipt(snapshot.pattern),
                run=None if self.withheld else snapshot.run,
                pending=self.pending,
            )
            for version in versions
            if version.pk in points
        ]
        return sorted(scores, key=lambda score: not score.leads)


def _totals(scores: list[Score]) -> dict[str, str]:
    return {score.version.card.slug: str(score.points) for score in scores}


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
