from django.db import transaction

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
from scoring.subjects import BATCH_SIZE, every_batch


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
def rescore_pending(pending_id: int, rescorer: Rescorer | None = None) -> None:
    """Does nothing if someone else got there first."""
    if pending := Pending.objects.select_for_update().filter(pk=pending_id).first():
        (rescorer or Rescorer()).rescore(
            Kind(pending.kind), pending.subject_ids, Cause(pending.cause)
        )
        pending.delete()


def rescore_all_pending() -> None:
    rescorer = Rescorer()
    for pending_id in list(Pending.objects.order_by("pk").values_list("pk", flat=True)):
        rescore_pending(pending_id, rescorer)


def rescore_due() -> None:
    """The nightly pass: only the subjects whose birthday, window or registration date has come."""
    rescorer = Rescorer()
    due = list(Snapshot.objects.due().values(*Kind))
    for kind in Kind:
        for batch in bulk.chunks(sorted(row[kind] for row in due if row[kind]), BATCH_SIZE[kind]):
            rescorer.rescore(kind, batch, Cause.TIME)


def rescore_everyone() -> int:
    """Returns how many subjects were out of date with no rescore on its way."""
    # What is owed goes first, so that it keeps its true cause.
    rescore_all_pending()
    rescore_due()
    rescorer = Rescorer()
    return sum(
        rescorer.rescore(kind, batch, Cause.FULL_RESCORE)
        for kind in Kind
        for batch in every_batch(kind)
    )
