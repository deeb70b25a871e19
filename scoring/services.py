from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from django.db import OperationalError, connection, transaction

from audit import services as audit
from audit.models import About, Verb
from core import bulk
from core.errors import Conflict, Refused
from core.permissions import Actor, Can, require
from core.progress import Progress, unwatched
from core.validators import require_reason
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
    version = add_version(actor=actor, card=card)
    activate(actor=actor, version=version)
    return version


def document_of(card: Card) -> str:
    return card.model_dump_json(exclude_defaults=True)


def digest_of(document: str) -> str:
    return audit.rows_digest([document.encode()])


def require_sound(card: Card) -> None:
    if problems := checks.problems(card):
        raise Refused("\n".join(problems))
    if other := Scorecard.objects.filter(slug=card.slug).exclude(kind=card.subject).first():
        raise Refused(f"subject: {card.slug} scores {other.kind}s, in every version.")
    _require_a_way_back(card)


def _require_a_way_back(card: Card) -> None:
    if card.leads and not Activation.objects.filter(scorecard__slug=card.slug).exists():
        raise Refused(
            "leads: a new card starts in shadow, so that a version which leads can be rolled back."
        )


def lock_card(slug: str) -> Scorecard:
    return Scorecard.objects.select_for_update(no_key=True).get(slug=slug)


@transaction.atomic
def add_version(*, actor: Actor, card: Card) -> Version:
    """Store a document as its card's next version, for good."""
    require(actor, Can.MANAGE_SCORECARDS)
    Scorecard.objects.get_or_create(
        slug=card.slug, defaults={"name": card.name, "kind": card.subject}
    )
    versions = lock_card(card.slug).versions
    require_sound(card)
    return versions.create(number=versions.count() + 1, document=document_of(card))


@transaction.atomic
def activate(*, actor: Actor, version: Version) -> Activation:
    """Everyone is then rescored in the background."""
    require(actor, Can.MANAGE_SCORECARDS)
    return _append(actor, version, chain_of(lock_card(version.card.slug)))


@transaction.atomic
def roll_back(*, actor: Actor, version: Version, reason: str) -> Activation:
    """From the active `version` to the one before it. That was approved, so one person may."""
    require(actor, Can.MANAGE_SCORECARDS)
    require_reason(reason)
    chain = chain_of(lock_card(version.card.slug))
    return _append(actor, way_back(version, chain), chain, reason=reason)


def chain_of(scorecard: Scorecard) -> list[Activation]:
    return list(
        Activation.objects.filter(scorecard=scorecard).select_related("version").order_by("pk")
    )


def way_back(version: Version, chain: Sequence[Activation]) -> Version:
    """A second rollback goes further back, and never returns to what the first undid."""
    if not chain or chain[-1].version != version:
        raise Conflict(f"{version} is not the active version.")
    standing: list[Version] = []
    for activation in chain:
        standing = standing[:-1] if activation.rolls_back else [*standing, activation.version]
    if len(standing) == 1:
        raise Conflict(f"There is no earlier version to go back to from {version}.")
    return standing[-2]


def _append(
    actor: Actor, version: Version, chain: Sequence[Activation], **rollback: str
) -> Activation:
    activation = Activation.objects.create(
        scorecard_id=version.scorecard_id,
        version=version,
        replaces=chain[-1] if chain else None,
        rolls_back=bool(rollback),
    )
    detail = {"version": version.number, "digest": digest_of(version.document)}
    verb = Verb.VERSION_ROLLED_BACK if rollback else Verb.VERSION_ACTIVATED
    audit.record(actor, verb, About.SCORECARD, version.card.slug, detail | rollback)
    return activation


@transaction.atomic
def rescore_pending(pending_id: int, rescorer: Rescorer | None = None) -> int:
    """Returns how many subjects' facts had changed: none, if someone else got there first."""
    pending = Pending.objects.select_for_update().filter(pk=pending_id).first()
    if pending is None:
        return 0
    kind = Kind(pending.kind)
    _await_activations()
    # The change could not see a relation that was committed beside it. Asking before any subject
    # is locked lets them all be locked at once and in order, which cannot deadlock.
    ids = bulk.compact(with_related(kind, pending.subject_ids))
    changed = (rescorer or Rescorer()).rescore(kind, ids, Cause(pending.cause))
    pending.delete()
    return changed


def _await_activations() -> None:
    """One that is under way has listed the subjects, and missed any that was added just after."""
    if connection.features.has_select_for_update:  # SQLite has one writer anyway
        with transaction.atomic():
            list(Scorecard.objects.select_for_update(no_key=True).order_by("pk").values("pk"))
            transaction.set_rollback(True)  # which frees the locks at once


def rescore_all_pending(progress: Progress = unwatched) -> None:
    _run(_pending_jobs(progress))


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


def _pending_jobs(progress: Progress = unwatched) -> Iterator[Job]:
    owed = list(Pending.objects.order_by("pk").only("pk"))
    for done, pending in enumerate(owed):
        progress("Scoring", done / len(owed))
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
