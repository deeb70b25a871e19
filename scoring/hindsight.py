"""A practitioner's score on a past day: as it was known then, and as it is known now."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from complaints.models import Complaint, Entry
from complaints.models.casework import LODGED
from core.permissions import Actor
from practitioners.models import Practitioner
from scoring.calculation import RESULT_FIELDS, Calculation, PractitionerRecords, calculate
from scoring.engine.card import Kind
from scoring.engine.practitioners import PROFILE_FIELDS, RECORDED, PractitionerTimeline
from scoring.history import Moment, activations_of, moments
from scoring.models import Cause, Counted, Pattern, Points, Run, Snapshot, leader
from scoring.selectors import Score, score_sheet

REGISTER_FACTS = [*PROFILE_FIELDS, "age", "years_registered", "registered"]


class Reason(StrEnum):
    LODGED_LATE = "lodged_late"
    ADDED = "added"
    REMOVED = "removed"
    CORRECTED = "corrected"
    REGISTER = "register"
    OVERDUE = "overdue"
    VERSION = "version"


class Difference(NamedTuple):
    reason: Reason
    text: str
    complaints: Sequence[Complaint] = ()


OVERDUE = Difference(
    Reason.OVERDUE, "The nightly pass had not yet brought the stored score up to that day."
)


@dataclass(frozen=True)
class Hindsight:
    day: date
    withheld: bool = False
    first_scored: date | None = None  # only if that was after the day
    then: list[Score] = field(default_factory=list)
    now: list[Score] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)


def look_back(actor: Actor, practitioner: Practitioner, day: date) -> Hindsight:
    """Both sides are as of the day's end."""
    sheet = score_sheet(actor, practitioner)
    # Even bare totals, asked for day by day, would date a hidden case.
    if sheet.withhold_history:
        return Hindsight(day, withheld=True)
    calculation = calculate(Kind.PRACTITIONER, [practitioner.pk], on=day)
    now = _scores(calculation, practitioner)
    snapshots = Snapshot.objects.filter(practitioner=practitioner).order_by("pk")
    snapshot = snapshots.filter(run__as_of__lte=day).select_related("run", "pattern").last()
    if snapshot is None:
        first_scored = snapshots.values_list("run__as_of", flat=True).first()
        return Hindsight(day, first_scored=first_scored, now=now)
    following = moments([snapshot], activations_of(Kind.PRACTITIONER))
    moment = [each for each in following if each.as_of <= day][-1]
    then = replace(sheet, moments=[moment], pending=False).scores
    if snapshot.next_change and snapshot.next_change <= day:
        # Still current, so it knows its last true day. What changed after that was only time.
        last_true = snapshot.next_change - timedelta(days=1)
        differences = [OVERDUE, *_in_records(actor, sheet.records, moment, last_true)]
    elif _replaced_late(snapshot, snapshots, calculation):
        differences = [OVERDUE]
    else:
        differences = list(_in_records(actor, sheet.records, moment, day))
    differences += _in_versions(moment, calculation, then + now)
    return Hindsight(day, then=then, now=now, differences=differences)


def _replaced_late(snapshot: Snapshot, history: QuerySet[Snapshot], now: Calculation) -> bool:
    """Whether no pass ran on the day, and the first one after it stored the day's very facts."""
    successor = history.filter(pk__gt=snapshot.pk).select_related("run", "pattern").first()
    if not successor or successor.pattern.facts != now.facts_json(0):
        return False
    passes = Run.objects.filter(cause=Cause.TIME, pk__gt=snapshot.run_id, as_of__gte=now.on)
    first = passes.order_by("pk").values_list("as_of", flat=True).first()
    return successor.run.cause == Cause.TIME and first == successor.run.as_of


def _scores(calculation: Calculation, practitioner: Practitioner) -> list[Score]:
    pattern = Pattern(facts=calculation.facts_json(0))
    lead = leader(Kind.PRACTITIONER, practitioner.profession, calculation.scores)
    scores = [
        Score(
            points=Points(**dict(zip(RESULT_FIELDS, result, strict=True))),
            version=version,
            leads=version.card.slug == lead,
            receipt=version.receipt(pattern),
            moment=None,
            pending=False,
        )
        for version in calculation.scores
        if (result := calculation.results(version, [0])[0])
    ]
    return sorted(scores, key=lambda score: not score.leads)


def _in_records(
    actor: Actor, records: PractitionerRecords, moment: Moment, day: date
) -> Iterator[Difference]:
    timeline, then = records.timeline(np.datetime64(day)), json.loads(moment.pattern.facts)
    facts = timeline.facts(then)
    # Through JSON, as the stored ones came.
    now = dict(zip(facts.columns, json.loads(json.dumps(next(facts.rows()))), strict=True))
    changed = {name for name in then if then[name] != now[name]}
    if changed.difference(REGISTER_FACTS, RECORDED):
        yield from _in_complaints(actor, timeline, day, then.get("complaints"))
    for name in REGISTER_FACTS:
        if name in changed:
            label, old, new = timeline.FACTS[name].label, _said(name, then), _said(name, now)
            text = f"The register differs. {label}: {old} then, {new} now."
            yield Difference(Reason.REGISTER, text)


def _said(name: str, facts: dict[str, Any]) -> str:
    value, choices = facts[name], PractitionerTimeline.FACTS[name].choices or {}
    return "not recorded" if value is None else str(choices.get(value, value)).lower()


def _in_complaints(
    actor: Actor, timeline: PractitionerTimeline, day: date, counted_then: int | None
) -> Iterator[Difference]:
    """A snapshot holds how many complaints counted and not which, so the rest is a net change."""
    cases, counted = Complaint.objects.visible_to(actor), timeline.complaint_ids(0)
    lodgings = Entry.objects.filter(complaint__in=counted, title=LODGED, at__date__gt=day)
    late = list(cases.filter(pk__in=lodgings.values("complaint")))
    if late:
        text = f"{_complaints(len(late))} received by then but lodged later."
        yield Difference(Reason.LODGED_LATE, text, late)
    rest = 0 if counted_then is None else len(counted) - len(late) - counted_then
    if rest > 0:
        text = f"{_complaints(rest)} imported, restored, re-dated or moved to this record since."
        yield Difference(Reason.ADDED, text)
    elif rest < 0:
        ever = Counted.objects.filter(practitioner=int(timeline.ids[0])).values("complaint")
        gone = list(cases.filter(pk__in=ever, received__lte=day).exclude(pk__in=counted))
        text = f"{_complaints(-rest)} excluded, re-dated or moved to another record since."
        named = " These once counted, and no longer do:" if gone else ""
        yield Difference(Reason.REMOVED, text + named, gone)
    elif not late:
        text = "A complaint's date or issues were corrected, or one took another's place, since."
        yield Difference(Reason.CORRECTED, text)


def _complaints(count: int) -> str:
    return f"{count} complaint{pluralize(count, ' was,s were')}"


def _in_versions(
    moment: Moment, calculation: Calculation, shown: list[Score]
) -> Iterator[Difference]:
    cards = {score.version.scorecard_id for score in shown}
    then = {version.scorecard_id: version for version in moment.versions}
    for version in calculation.scores:
        old = then.get(version.scorecard_id)
        if version.scorecard_id in cards and old != version:
            before = f"Version {old.number} was" if old else "No version of it was"
            yield Difference(Reason.VERSION, f"{version} is in force now. {before} then.")
