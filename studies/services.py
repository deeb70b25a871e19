"""Asking for a study, and carrying it out. Only the end of one holds a transaction."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction

from accounts.services import actor_named
from audit.models import Verb
from core.errors import Refused
from core.jobs import Runner
from core.permissions import Actor, Can, require
from core.progress import Progress
from governance import drafts
from governance.leads import claims_held
from governance.models import MAX_NOTE_LENGTH, Proposal
from governance.selectors import active_version
from scoring.engine.card import Card
from scoring.models import Version, leader
from studies import recipes
from studies.findings import Findings
from studies.models import LocalRisks, Study
from studies.options import settings_of
from studies.plan import Plan

# Local risks give way to ones with fewer bands only when those are this much more recent.
RISKS_STALE_AFTER = timedelta(days=365)
_CARD_FIELDS = ["version", "draft", "draft_as_tested"]


def validation(of: Version | Proposal, plan: Plan, **values: Any) -> Study:
    """Not yet asked for: `start` or `run_now` takes it. An approved draft is its version."""
    study = Study(settings=plan.model_dump(mode="json"), **values)
    if isinstance(of, Version):
        study.version = of
    elif of.version:
        study.version = of.version
    else:
        study.draft, study.draft_as_tested = of, of.document
    return study


def derivation(recipe: str, plan: Plan, **values: Any) -> Study:
    chosen, active = recipes.RECIPES[recipe], list(Version.objects.active())
    slug = leader(chosen.kind, chosen.rival_profession(plan), active)
    rival = next(version for version in active if version.card.slug == slug)
    return validation(rival, plan, recipe=recipe, **values)


def repetition(earlier: Study) -> Study:
    """A derived card must beat the card that leads now, which may not be the one that led then."""
    if earlier.recipe:
        return derivation(earlier.recipe, earlier.plan, repeats=earlier)
    tested = {name: getattr(earlier, name) for name in _CARD_FIELDS}
    return Study(settings=earlier.plan.model_dump(mode="json"), repeats=earlier, **tested)


@transaction.atomic
def start(*, actor: Actor, study: Study) -> Study:
    """Leaves it to a worker. A second click gives the study that the first began."""
    require(actor, Can.MANAGE_SCORECARDS)
    study.asked_by = actor.username
    if tested := study.version or study.draft:
        type(tested).objects.select_for_update(no_key=True).get(pk=tested.pk)
    same = [*_CARD_FIELDS, "asked_by", "recipe", "settings", "month", "finished_at"]
    if twin := Study.objects.filter(**{name: getattr(study, name) for name in same}).first():
        return twin
    RUNNER.start(study)
    _record_start(actor, study)
    return study


def run_now(*, actor: Actor, study: Study, progress: Progress) -> Findings:
    """Stores nothing until the end, so that no worker takes up a command that was interrupted."""
    require(actor, Can.MANAGE_SCORECARDS)
    study.asked_by = actor.username
    findings = _find(study, progress)
    with transaction.atomic():
        study.save()
        _record_start(actor, study)
        _conclude(study, findings)
    return findings


def _record_start(actor: Actor, study: Study) -> None:
    study.record(Verb.STUDY_STARTED, actor, **settings_of(Plan(**study.settings), study.recipe))


def _work(study: Study, progress: Progress) -> None:
    _asker(study)
    _conclude(study, _find(study, progress))


RUNNER = Runner(Study, "studies.tasks.run", _work, settings.STUDIES_QUEUE)


def _asker(study: Study) -> Actor:
    actor = actor_named(study.asked_by)
    if not actor.can(Can.MANAGE_SCORECARDS):
        raise Refused(f"{study.asked_by}, who asked for it, may no longer run studies.")
    return actor


def _find(study: Study, progress: Progress) -> Findings:
    from studies.drift.checking import check  # these are slow to import
    from studies.validation import validate

    card, plan = study.card, Plan(**study.settings)
    if study.recipe:
        return recipes.derive(study.recipe, plan, card, progress)
    return (check if study.month else validate)(card, plan, progress)


@transaction.atomic
def _conclude(study: Study, findings: Findings) -> None:
    actor, results = _asker(study), findings.results
    study.document = findings.model_dump_json()
    study.c_statistic = results.get("c_statistic")
    study.recommended, study.drifted = results.get("recommended"), results.get("drifted")
    if findings.card:
        study.draft = _draft(actor, study, findings, findings.card)
    study.finish()
    if findings.local_risks and study.version and not study.recipe:
        _keep_risks(study, findings)


def _draft(actor: Actor, study: Study, findings: Findings, card: Card) -> Proposal:
    advice = "recommends" if study.recommended else "does not recommend"
    note = " ".join([f"{study} derived this card, and {advice} it.", *findings.verdict[:1]])
    # Or starting it would hand the flags back to the card that its last version took them from.
    held = claims_held(card.slug, Version.objects.active())
    card = card.but(leads=[name for name in held if name in card.professions])
    return drafts.start_draft(
        actor=actor, card=card, based_on=active_version(card.slug), note=note[:MAX_NOTE_LENGTH]
    )


def _keep_risks(study: Study, findings: Findings) -> None:
    """A study of long ago, or of a few months, must not displace a better one."""
    plan, bands = findings.plan, [band.model_dump(mode="json") for band in findings.local_risks]
    values: dict[str, Any] = {
        "study": study,
        "start": plan.test_from or plan.start,
        "end": plan.end,
        "bands": bands,
    }
    rows = LocalRisks.objects.select_for_update()
    kept, new = rows.get_or_create(version=study.version, defaults=values)
    wait = RISKS_STALE_AFTER if len(bands) < len(kept.bands) else timedelta()
    if not new and values["end"] >= kept.end + wait:
        rows.filter(pk=kept.pk).update(**values)
