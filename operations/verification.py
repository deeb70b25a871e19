"""Everything that `verify` checks."""

from dataclasses import dataclass, field

from django.db import transaction

from audit import verification as trail
from audit.models import Event
from core import triggers
from interventions import verification as decisions
from interventions.planning import plan
from scoring import crossings, subjects
from scoring import verification as scores
from scoring.engine.card import Kind


@dataclass
class Findings:
    problems: list[str] = field(default_factory=list)
    events: int = 0
    subjects: int = 0
    waiting: int = 0


def verify() -> Findings:
    problems = [
        *(f"The database's trigger {name} is missing or off." for name in triggers.missing()),
        *trail.problems(),
        *decisions.problems(),
        *scores.problems(),
    ]
    findings = Findings(problems, Event.objects.count())
    if wrong_rules := list(scores.version_problems()):
        findings.problems += wrong_rules
        return findings  # a score cannot be judged by rules that are themselves in doubt
    for kind in Kind:
        for batch in subjects.every_batch(kind):
            _verify_batch(kind, batch, findings)
    return findings


@transaction.atomic
def _verify_batch(kind: Kind, batch: range, findings: Findings) -> None:
    comparison = scores.compare(kind, batch)
    ids = comparison.calculation.timeline.ids
    waiting = set(ids[comparison.waiting].tolist())
    plans = plan(comparison.calculation, comparison.pattern_ids)
    misplaced = crossings.changes(comparison.calculation, comparison.pattern_ids).subject_ids
    wrong = {
        **dict.fromkeys(misplaced - waiting, "“may cross” entry"),
        **{each.subject_id: "flag" for each in plans if each.subject_id not in waiting},
        **dict.fromkeys(ids[comparison.wrong].tolist(), "stored score"),
    }
    keys = subjects.keys(kind, wrong.keys())
    findings.problems += [
        f"The {what} of {kind} {keys[pk]} does not follow from the records."
        for pk, what in sorted(wrong.items())
    ]
    findings.subjects += len(ids) - len(waiting)
    findings.waiting += len(waiting)
