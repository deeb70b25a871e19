"""Claiming a flag, and deciding it."""

from datetime import date, timedelta

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from core.errors import Conflict, Refused
from core.permissions import require
from core.saving import save
from correspondence.notices import notify
from interventions.holds import CHANGING
from interventions.models import Decision, Flag
from interventions.models.flags import DECIDED_BY, EVIDENCE_FIELDS, STATUS_AFTER, Outcome
from interventions.planning import bar_in, plan
from interventions.services.starting import start_or_join
from interventions.services.steps import lock_subject
from scoring.calculation import calculate
from scoring.engine.tiers import TIERS, rank

LONGEST_DEFERRAL = timedelta(days=366)


def _open_flag(actor: User, flag_id: int) -> Flag:
    flags = Flag.objects.visible_to(actor).with_subjects()
    flag = get_object_or_404(flags, pk=flag_id)
    require(actor, DECIDED_BY[flag.kind])
    lock_subject(flag)
    flag = get_object_or_404(flags, pk=flag_id)
    if not flag.is_open:
        raise Conflict(f"This flag has already been {flag.status}.")
    return flag


def _require_not_anothers(actor: User, flag: Flag) -> None:
    if flag.claimed_by not in {None, actor}:
        raise Conflict(f"{flag.claimed_by} has claimed this flag. Take it over first.")


@transaction.atomic
def claim_flag(*, actor: User, flag_id: int, claimed: bool = True, take_over: bool = False) -> Flag:
    """A claim keeps colleagues from deciding it, until they take it over."""
    flag = _open_flag(actor, flag_id)
    if not take_over:
        _require_not_anothers(actor, flag)
    before, flag.claimed_by = flag.claimed_by, actor if claimed else None
    if before != flag.claimed_by:
        flag.save(update_fields=["claimed_by"])
        detail = {"flag": flag.pk, "from": str(before or ""), "to": str(flag.claimed_by or "")}
        audit.record(actor, Verb.FLAG_CLAIMED, About(flag.kind), flag.subject_key, detail)
        notify(actor, [before], "A flag of yours was taken over.", flag.get_absolute_url())
    return flag


@transaction.atomic
def decide_flag(
    *,
    actor: User,
    flag_id: int,
    revision: int,
    outcome: str,
    reason: str,
    tier: str = "",
    until: date | None = None,
) -> Decision:
    """`revision` is that of the flag as the person saw it."""
    flag = _open_flag(actor, flag_id)
    _require_not_anothers(actor, flag)
    if flag.revision != revision:
        raise Conflict(changed_since(flag))
    _check_deferral(outcome, until)
    if tier := _tier_chosen(flag, outcome, tier):
        _check_still_holds(flag)
    evidence = {name: getattr(flag, name) for name in EVIDENCE_FIELDS}
    decision = Decision(flag=flag, decided_by=actor, queue=flag.tier, **evidence)
    detail = save(decision, {"outcome": outcome, "reason": reason, "tier": tier, "until": until})
    flag.status, flag.deferred_until, flag.claimed_by = STATUS_AFTER[outcome], until, None
    flag.revision += 1
    flag.save(update_fields=["status", "deferred_until", "claimed_by", "revision"])
    detail |= {"flag": flag.pk, "queue": flag.tier, str(flag.version): flag.score_in_words}
    detail["digest"] = decision.digest
    audit.record(actor, Verb.FLAG_DECIDED, About(flag.kind), flag.subject_key, detail)
    if tier:
        start_or_join(actor, tier, [decision], reason)
    return decision


def changed_since(flag: Flag) -> str:
    if flag.is_deferred:
        return "This flag was deferred after you opened it. Look again, and then decide."
    return (
        f"This flag has changed since you opened it. {flag.version} now gives"
        f" {flag.score_in_words}, and it is in the {flag.get_tier_display()} queue."
        " Look again, and then decide."
    )


def other_tiers(row: Flag, outcome: str) -> dict[str, str]:
    """Those to which it can be raised, or lowered."""
    direction = {Outcome.RAISED.value: 1, Outcome.LOWERED.value: -1}.get(outcome, 0)
    tiers = row.kind.tiers.items()
    return {tier: label for tier, label in tiers if (rank(tier) - rank(row.tier)) * direction > 0}


def _tier_chosen(flag: Flag, outcome: str, tier: str) -> str:
    if outcome not in {Outcome.RAISED, Outcome.LOWERED}:
        if tier and (outcome, tier) != (Outcome.ACCEPTED, flag.tier):
            raise ValidationError({"tier": "Only raising or lowering takes another tier."})
        return flag.tier if outcome == Outcome.ACCEPTED else ""
    if not (possible := other_tiers(flag, outcome)):
        raise ValidationError({"outcome": f"A {TIERS[flag.tier]} flag cannot be {outcome}."})
    if tier not in possible:
        raise ValidationError({"tier": f"It can be {outcome} to: {', '.join(possible)}."})
    return tier


def _check_deferral(outcome: str, until: date | None) -> None:
    today = timezone.localdate()
    if outcome != Outcome.DEFERRED:
        if until:
            raise ValidationError({"until": "Only a deferral takes a date."})
    elif not (until and today < until <= today + LONGEST_DEFERRAL):
        raise ValidationError({"until": "Defer it to a day after today, and within a year."})


def _check_still_holds(flag: Flag) -> None:
    """Nothing starts on a score that the worker is about to change."""
    if any(plan(calculate(flag.kind, [flag.subject_id]), np.array([flag.pattern_id]))):
        raise Conflict(CHANGING)
    if bar := bar_in(flag.held_because):
        raise Refused(f"{bar} The flag can only be dismissed or deferred.")
    if flag.practitioner_id and not flag.complaint_ids:
        raise Refused("No complaint counts any more. The flag can only be dismissed or deferred.")
