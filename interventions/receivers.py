"""Opens and updates flags in the same transaction as the scores that call for it."""

import json
from collections import defaultdict
from typing import Any

from django.dispatch import receiver

from audit import services as audit
from audit.models import About, Verb
from core.permissions import SYSTEM
from interventions.models import Flag
from interventions.planning import Plan, plan
from scoring import subjects
from scoring.calculation import Calculation
from scoring.engine.calendar import Integers
from scoring.engine.card import Kind
from scoring.engine.receipt import moves
from scoring.models import Cause
from scoring.signals import rescored

PATIENT_DIED = "The patient has died."


@receiver(rescored)
def update_flags(calculation: Calculation, pattern_ids: Integers, cause: Cause, **_: Any) -> None:
    plans = list(plan(calculation, pattern_ids))
    events = defaultdict(list)
    for each in plans:
        flag = each.after
        flag.held_because = _hold_reason(each, cause)
        flag.priority = _priority(flag)
        if verb := _verb(each):
            flag.revision += 1
            events[verb].append(each)
        if verb in {Verb.FLAG_OPENED, Verb.FLAG_ESCALATED}:
            flag.backlog = cause is Cause.IMPORT and (each.before is None or flag.backlog)
        if each.before:
            flag.save()
    Flag.objects.bulk_create(each.after for each in plans if not each.before)
    for verb, affected in events.items():
        _audit(calculation.kind, verb, affected)


def _priority(flag: Flag) -> int:
    """Cards have scales of their own, so a queue sorts by published risk and then by score."""
    if flag.score is None:
        return 0
    band = flag.version.card.risk_band(flag.score)
    return round(10 * band.low if band else 0) * 1_000 + flag.score


def _verb(change: Plan) -> Verb | None:
    """None for a change that a person would not notice, such as a birthday that moves no points."""
    before, after = change.before, change.after
    if before is None:
        return Verb.FLAG_OPENED
    if before.tier != after.tier:
        return Verb.FLAG_ESCALATED
    if before.held_because != after.held_because:
        return Verb.FLAG_HELD if after.held_because else Verb.FLAG_RELEASED
    noticed = [(f.version_id, f.score_in_words, f.complaint_ids) for f in (before, after)]
    return Verb.FLAG_UPDATED if noticed[0] != noticed[1] else None


def _hold_reason(change: Plan, cause: Cause) -> str:
    before, after = change.before, change.after
    if change.patient_died:
        return PATIENT_DIED
    if before is None or not change.held:
        return ""
    so_far = before.held_because.removeprefix(PATIENT_DIED)
    if so_far and before.score_in_words == after.score_in_words:
        return so_far
    card = after.version.card
    old, new = (flag.version.receipt(flag.pattern) for flag in (before, after))
    if new is None:
        why = f"{card.name} no longer applies"
    elif new.no_tier_because:
        why = new.no_tier_because
    elif old and before.version.card.slug == card.slug and (moved := moves(old, new)):
        why = ", ".join(f"{factor.lower()} {points:+}" for factor, points in moved.items())
    else:
        why = f"{after.version} gives a lower tier than this queue's"
    went = f"The score went from {before.score_in_words} to {after.score_in_words}"
    return f"{so_far} {went}: {why}. Cause: {cause.label.lower()}.".strip()


def _audit(kind: Kind, verb: Verb, changes: list[Plan]) -> None:
    details = {
        change.subject_id: {
            "flag": change.after.pk,
            "queue": change.after.tier,
            str(change.after.version): change.after.score_in_words,
            **({"held": change.after.held_because} if change.after.held_because else {}),
        }
        for change in changes
    }
    if len(details) > audit.BULK_FROM:
        digest = audit.rows_digest([json.dumps(details).encode()])
        audit.record(SYSTEM, verb, About(kind), "", {"rows": len(details), "digest": digest})
    else:
        keys = subjects.keys(kind, details.keys())
        audit.record_each(SYSTEM, verb, About(kind), {keys[pk]: details[pk] for pk in details})
