"""How a card does on the agency's own records."""

from core.progress import Progress, unwatched
from scoring.engine.card import Card
from studies.cohorts.cohort import Scope
from studies.cohorts.reading import read
from studies.cohorts.records import Records
from studies.cohorts.splitting import tested
from studies.evaluation.appraisal import Appraisal
from studies.evaluation.verdict import advice, flattered, verdict
from studies.findings import Findings, Seen
from studies.plan import Plan


def validate(
    card: Card, plan: Plan, progress: Progress = unwatched, *, records: Records | None = None
) -> Findings:
    progress("Reading the records", 0)
    records = records or read(card.subject)
    plan = records.settle(plan)
    progress("Scoring the past", 0.4)
    cohort = tested(records, Scope.of(card), plan)
    found = Appraisal(card, cohort)
    progress("Measuring the card", 0.6)
    sections = tuple(found.sections())
    ranking, *rest = verdict(found)
    return Findings(
        title=f"How {card.name} does here",
        plan=plan,
        verdict=(ranking, *records.cautions(plan), advice(found), *flattered(found), *rest),
        figures=tuple(found.figures()),
        sections=sections,
        left_out=(*found.left_out(), *records.LEFT_OUT),
        data=Seen(counts=cohort.counts(), digest=records.digest),
        results=found.results(),
        # These are quoted to practitioners, who would never see the caution.
        local_risks=() if records.silences(plan) else found.local_risks,
    )
