from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from django.db import OperationalError, transaction

from audit import services as audit
from audit.models import About, Verb
from core import bulk
from core.errors import Refused
from core.permissions import Actor, Can, require
from scoring import cards
from scoring.engine import checks
from scoring.engine.card import Card, Kind
from scoring.models import Activation, Cause, Pending, Scorecard, Snapshot, Version
from scoring.rescoring import Rescorer
from scoring.subjects import BATCH_SIZE, every_batch, with_related


@transaction.atomic
def install_published_cards(*, actor: Actor) -> None:
    installed = set(Scorecard.objects.values_list("slug", flat=True))
    for slug in cards.SLUGS:
        if slug not in installed:
            activate_card(actor=actor, card=cards.published(slug))


@transaction.atomic
def activate_card(*, actor: Actor, card: Card) -> Version:
    """Store a document as its card's next version, and put it in force."""
    require(actor, Can.MANAGE_SCORECARDS)
    if problems := checks.problems(card):
        raise Refused("\n".join(problems))
    scorecard, _ = Scorecard.objects.select_for_update().get_or_create(
        slug=card.slug, defaults={"name": card.name, "kind": card.subject}
    )
    if scorecard.kind != card.subject:
        raise Refused(f"subject: {card.slug} scores {scorecard.kind}s, in every version.")
    version = scorecard.versions.create(
        number=scorecard.versions.count() + 1, document=card.model_dump_json(exclude_defaults=True)
    )
    Activation.objects.create(version=version)
    detail = {"version": version.number, "digest": audit.rows_digest([version.document.encode()])}
    audit.record(actor, Verb.VERSION_ACTIVATED, About.SCORECARD, card.slug, detail)
    return version


@transaction.atomic
def rescore_pending(pending_id: int, rescorer: Rescorer | None = None) -> int:
    """Returns how many subjects' facts had changed: none, if someone else got there first."""
    pending = Pending.objects.select_for_update().filter(pk=pending_id).first()
    if pending is None:
        return 0
    kind = Kind(pending.kind)
    # The change could not see a relation that was committed beside it. Asking before any subject
    # is locked lets them all be locked at once and in order, which cannot deadlock.
    ids = with_related(kind, pending.subject_ids)
    changed = (rescorer or Rescorer()).rescore(kind, ids, Cause(pending.cause))
    pending.delete()
    return changed


def rescore_all_pending() -> None:
    _run(_pending_jobs())


def rescore_due() -> None:
    """The nightly pass: only the subjects whose birthday, window or registration date has come."""
    _run(_due_jobs())


def rescore_everyone() -> int:
    """Returns how many subjects were out of date with no rescore on its way."""
    everyone = (_job(k, batch, Cause.FULL_RESCORE) for k in Kind for batch in every_batch(k))
    # What is owed goes first, so that it keeps its true cause.
    return _run(_pending_jobs(), _due_jobs(), everyone)[-1]


class Job(NamedTuple):
    name: str
    run: Callable[[Rescorer], int]


def _job(kind: Kind, ids: Sequence[int], cause: Cause) -> Job:
    name = f"Rescore of {kind} records {ids[0]} to {ids[-1]}"
    return Job(name, lambda rescorer: rescorer.rescore(kind, ids, cause))


def _pending_jobs() -> Iterator[Job]:
    for pending in Pending.objects.order_by("pk").only("pk"):
        yield Job(str(pending), partial(rescore_pending, pending.pk))


def _due_jobs() -> Iterator[Job]:
    due = list(Snapshot.objects.due().values(*Kind))
    for kind in Kind:
        for batch in bulk.chunks(sorted(row[kind] for row in due if row[kind]), BATCH_SIZE[kind]):
            yield _job(kind, batch, Cause.TIME)


def _run(*stages: Iterator[Job]) -> list[int]:
    """Returns each stage's count of changes. A job that fails holds up none of the others."""
    rescorer, changed, failures = Rescorer(), [0] * len(stages), []
    for place, stage in enumerate(stages):
        for job in stage:
            try:
                with transaction.atomic():
                    changed[place] += job.run(rescorer)
            except OperationalError:
                raise  # the database is away, for every job alike
            except Exception as error:
                failures.append(f"{job.name} failed: {error!r}")
                rescorer = Rescorer()  # the patterns that it remembers may have been rolled back
    if failures:
        raise Refused("\n".join([*failures, "Every other rescore was done."]))
    return changed
