"""The service that opens and updates flags, as `planning` says."""

from collections import defaultdict

from audit import services as audit
from audit.models import About, Verb
from core import bulk
from core.permissions import SYSTEM
from interventions.models import Flag, Ground
from interventions.planning import Plan, bar_in, plan
from scoring import subjects
from scoring.calculation import Calculation
from scoring.engine.calendar import Integers
from scoring.engine.card import Kind
from scoring.engine.receipt import moves
from scoring.models import Cause


def update_flags(calculation: Calculation, pattern_ids: Integers, cause: Cause) -> None:
    plans = list(plan(calculation, pattern_ids))
    events = defaultdict(list)
    for each in plans:
        flag = each.after
        flag.held_because = _hold_reason(each, cause)
        flag.priority = _priority(flag)
        if verb := _verb(each):
            flag.revision += 1
            events[verb].append(each)
        if verb in {Verb.FLAG_OPENED, Verb.FLAG_ESCALATED} or each.new_complaints:
            flag.deferred_until = None  # whoever deferred it had not seen this
            flag.backlog = cause is Cause.IMPORT and (each.before is None or flag.backlog)
        if each.before:
            flag.save()
    Flag.objects.bulk_create(each.after for each in plans if not each.before)
    grounds = sorted((pk, each.after.pk) for each in plans for pk in each.new_complaints)
    bulk.insert(Ground, ["complaint", "flag"], grounds, skip_existing=True)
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
    if change.bar:
        return change.bar
    if before is None or not change.held:
        return ""
    so_far = "" if bar_in(before.held_because) else before.held_because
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
    keys = subjects.keys(kind, [change.subject_id for change in changes])
    details = [(keys[change.subject_id], _detail(change.after)) for change in changes]
    audit.record_batch(SYSTEM, verb, About(kind), size=len(details), details=lambda: details)


def _detail(flag: Flag) -> audit.Values:
    held = {"held": flag.held_because} if flag.held_because else {}
    return {"flag": flag.pk, "queue": flag.tier, str(flag.version): flag.score_in_words, **held}
