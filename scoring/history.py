"""A subject's stored scores through time: their snapshots, and the activations in between."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import zip_longest

from django.utils import timezone

from scoring.engine.card import Kind
from scoring.models import Activation, Cause, Pattern, Points, Snapshot, Version


@dataclass(frozen=True)
class Moment:
    at: datetime
    as_of: date
    cause: Cause
    pattern: Pattern
    versions: list[Version]

    @property
    def points(self) -> dict[int, Points]:
        return {points.version_id: points for points in self.pattern.points.all()}


def activations_of(kind: Kind) -> list[Activation]:
    activations = Activation.objects.filter(version__scorecard__kind=kind)
    found = list(activations.select_related("version").order_by("pk"))
    firsts: dict[int, int] = {}
    for activation in found:
        version = activation.version
        version.activation_id = activation.pk
        version.first_activation_id = firsts.setdefault(version.pk, activation.pk)
    return found


def moments(snapshots: Sequence[Snapshot], activations: Sequence[Activation]) -> Iterator[Moment]:
    """Both are in order, earliest first. A new version moves a score without a new snapshot."""
    following = [max(snapshot.run.activation_ids) for snapshot in snapshots[1:]]
    for snapshot, limit in zip_longest(snapshots, following):
        run, pattern = snapshot.run, snapshot.pattern
        in_force = {a.version.scorecard_id: a for a in activations if a.pk in run.activation_ids}
        moment = Moment(run.at, run.as_of, Cause(run.cause), pattern, _versions(in_force))
        yield moment
        for activation in activations:
            version, current = activation.version, in_force.get(activation.version.scorecard_id)
            if (current and activation.pk <= current.pk) or (limit and activation.pk > limit):
                continue
            # Until a version has scored these facts, the one before it still stands.
            if version.pk in moment.points or version.receipt(pattern) is None:
                in_force[version.scorecard_id] = activation
                day = timezone.localdate(activation.at)
                yield Moment(activation.at, day, Cause.VERSION, pattern, _versions(in_force))


def _versions(in_force: dict[int, Activation]) -> list[Version]:
    return [activation.version for _, activation in sorted(in_force.items())]
