"""A subject's stored scores, as a given person may see them. Pages and the API both read these."""

import json
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from complaints.models import Respondent
from core.permissions import Actor, require
from scoring.engine.card import Kind
from scoring.engine.receipt import Receipt, moves
from scoring.history import Moment, moments
from scoring.models import Activation, Pending, Points, Snapshot, Version
from scoring.subjects import TABLES, Subject, kind_of, leading_card

SNAPSHOTS_SHOWN = 25


@dataclass(frozen=True)
class Score:
    points: Points
    version: Version
    leads: bool
    # Both are None when a restricted case feeds the score. Even its date would say too much.
    receipt: Receipt | None
    moment: Moment | None
    pending: bool


@dataclass(frozen=True)
class Change:
    moment: Moment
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
        snapshots = list(history[:SNAPSHOTS_SHOWN])[::-1]
        due = snapshots[-1].next_change if snapshots else None
        self.pending = owed or (due is not None and due <= timezone.localdate())
        activations = Activation.objects.filter(version__scorecard__kind=self.kind).order_by("pk")
        self._moments = list(moments(snapshots, list(activations.select_related("version"))))

    @cached_property
    def scores(self) -> list[Score]:
        """As they stand, the leading card first."""
        return self._scores(self._moments[-1]) if self._moments else []

    @cached_property
    def history(self) -> list[Change]:
        """Each moment that moved a score, by the versions then in force, latest first."""
        changes: list[Change] = []
        before: list[Score] = []
        for moment in [] if self.withheld else self._moments:
            scores = self._scores(moment)
            if _totals(scores) != _totals(before):
                changes.append(Change(moment, scores, _moved(before, scores)))
            before = scores
        return changes[::-1]

    def _scores(self, moment: Moment) -> list[Score]:
        points = moment.points
        lead = leading_card(self.kind, json.loads(moment.pattern.facts).get("profession"))
        scores = [
            Score(
                points=points[version.pk],
                version=version,
                leads=version.card.slug == lead,
                receipt=None if self.withheld else version.receipt(moment.pattern),
                moment=None if self.withheld else moment,
                pending=self.pending,
            )
            for version in moment.versions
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
