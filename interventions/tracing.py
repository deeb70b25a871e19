"""Finds what has changed under an intervention since it was last looked at. Writes nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.utils.formats import date_format

from complaints.models import Complaint, Respondent
from complaints.vocabulary import ISSUES
from core import bulk
from core.fields import SEPARATOR
from interventions.models import Intervention
from interventions.planning import MERGED, leading_results
from scoring.calculation import Calculation, Result
from scoring.engine.tiers import NO_TIER, TIERS, rank
from scoring.models import describe

# For each complaint's id: the day that it was received, and its issues for this practitioner.
Basis = dict[str, list[Any]]


@dataclass(frozen=True)
class Drift:
    intervention: Intervention
    basis: Basis
    score_tier: str
    corrections: list[str]
    fall: str  # how the score fell below the tier that was decided on, if it did


def bases(people: Collection[int]) -> dict[int, Basis]:
    """Every complaint that counts for each of these kept records."""
    found: dict[int, Basis] = defaultdict(dict)
    fields = ["person", "complaint", "complaint__received", "issues"]
    for person, pk, received, issues in bulk.read(
        Respondent.objects.counted().about(people), fields
    ):
        _, known = found[person].get(str(pk), (None, []))
        found[person][str(pk)] = [received, list(dict.fromkeys(known + issues.split(SEPARATOR)))]
    return found


def among(basis: Basis, complaint_ids: Collection[int]) -> Basis:
    return {pk: facts for pk, facts in basis.items() if int(pk) in complaint_ids}


def drifts(interventions: Sequence[Intervention], calculation: Calculation) -> Iterator[Drift]:
    """For those whose complaints or tier differ from what they hold. Each is on a practitioner."""
    ids = sorted({each.subject_id for each in interventions})
    results = {calculation.ids[row]: result for row, _, result in leading_results(calculation, ids)}
    merged = calculation.merged_into
    counting = bases({merged.get(pk, pk) for pk in ids})
    complaints, decided_tiers = _decided(interventions)
    for each in interventions:
        pk, result = each.subject_id, results.get(each.subject_id)
        basis = among(counting[merged.get(pk, pk)], complaints[each.pk])
        tier = min(result[2] if result else NO_TIER, decided_tiers[each.pk], key=rank)
        if basis != each.basis or tier != each.score_tier:
            fell = rank(tier) < rank(each.score_tier)
            fall = (MERGED if pk in merged else _fall(each, result)) if fell else ""
            yield Drift(each, basis, tier, list(_corrections(each.basis, basis)), fall)


def _decided(interventions: Sequence[Intervention]) -> tuple[dict[int, set[int]], dict[int, str]]:
    """For each, the complaints in any of its decisions, and the score's tier in the latest."""
    links = Intervention.decisions.through.objects.order_by("decision")
    theirs = links.filter(intervention__among=[each.pk for each in interventions])
    complaints, tiers = defaultdict(set), {}
    for pk, ids, tier in theirs.values_list(
        "intervention", "decision__complaint_ids", "decision__score_tier"
    ):
        complaints[pk].update(ids)
        tiers[pk] = tier
    return complaints, tiers


def _fall(intervention: Intervention, result: Result | None) -> str:
    now = f"it is now {describe(*result[:3])}" if result else "no scorecard applies now"
    return f"The score has left the {TIERS[intervention.score_tier]} tier: {now}."


def _corrections(before: Basis, after: Basis) -> Iterator[str]:
    changed = [int(pk) for pk in {*before, *after} if before.get(pk) != after.get(pk)]
    for case in Complaint.objects.filter(pk__among=changed).only("reference").order_by("pk"):
        old, new = before.get(str(case.pk)), after.get(str(case.pk))
        if not (old and new):
            yield f"{case} {'counts again' if new else 'no longer counts'}."
            continue
        if old[0] != new[0]:
            yield f"{case} was received on {_day(new[0])}, and not on {_day(old[0])}."
        if old[1] != new[1]:
            yield f"{case} now concerns {_issues(new[1])}, in place of {_issues(old[1])}."


def _day(text: str) -> str:
    return date_format(date.fromisoformat(text))


def _issues(codes: list[str]) -> str:
    return ", ".join(ISSUES[code].lower() for code in codes)
