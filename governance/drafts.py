"""Starting and changing a draft. The editor, an import and calibration all come through here."""

from django.db import transaction
from django.shortcuts import get_object_or_404

from audit import services as audit
from audit.models import About, Verb
from core.errors import Conflict
from core.permissions import Actor, Can, require
from core.saving import save
from governance.leads import claims_held
from governance.models import Proposal, Stage
from governance.selectors import active_version
from governance.vetting import vet
from scoring.engine.card import Card
from scoring.models import Scorecard, Version
from scoring.services import digest_of, document_of, require_sound


def locked(actor: Actor, proposal_id: int, revision: int | None = None) -> Proposal:
    require(actor, Can.MANAGE_SCORECARDS)
    proposal = get_object_or_404(Proposal.objects.select_for_update(), pk=proposal_id)
    if revision is not None and revision != proposal.revision:
        raise Conflict("Someone has changed this since you opened it. Look again.")
    return proposal


def record(actor: Actor, verb: Verb, proposal: Proposal, **detail: object) -> None:
    if proposal.version:
        detail["version"] = proposal.version.number
    digest = digest_of((proposal.version or proposal).document)
    detail = {"proposal": proposal.pk, "digest": digest, **detail}
    audit.record(actor, verb, About.SCORECARD, proposal.slug, detail)


@transaction.atomic
def start_draft(
    *, actor: Actor, card: Card, based_on: Version | None = None, note: str = ""
) -> Proposal:
    require(actor, Can.MANAGE_SCORECARDS)
    proposal = Proposal(slug=card.slug, based_on=based_on, authors=[actor.username])
    save(proposal, {"document": document_of(vet(card, based_on)), "note": note})
    record(actor, Verb.DRAFT_SAVED, proposal, based_on=str(based_on or ""), note=note)
    return proposal


@transaction.atomic
def change_draft(
    *, actor: Actor, proposal_id: int, revision: int, card: Card, note: str | None = None
) -> Proposal:
    proposal = locked(actor, proposal_id, revision)
    if proposal.stage != Stage.DRAFT:
        raise Conflict(f"It is {proposal.stage}, and only a draft can be changed.")
    if card.slug != proposal.slug:
        raise Conflict(f"slug: this is a draft of {proposal.slug}. Start a new card instead.")
    values = {"document": document_of(vet(card, proposal.based_on))}
    if changes := save(proposal, values if note is None else {**values, "note": note}):
        authors = list(dict.fromkeys([*proposal.authors, actor.username]))
        save(proposal, {"authors": authors, "revision": proposal.revision + 1})
        record(actor, Verb.DRAFT_SAVED, proposal, **changes)
    return proposal


@transaction.atomic
def clone(
    *, actor: Actor, version: Version, note: str = "", edited: Card | None = None
) -> Proposal:
    """It claims only what its card holds today, so that an edit takes no lead back by accident."""
    leads = claims_held(version.card.slug, Version.objects.active())
    return _start_once(actor, (edited or version.card).but(leads=leads), version, note)


@transaction.atomic
def import_card(*, actor: Actor, card: Card, note: str = "") -> Proposal:
    require(actor, Can.MANAGE_SCORECARDS)
    require_sound(card)  # before its slug is looked up
    return _start_once(actor, card, active_version(card.slug), note)


def _start_once(actor: Actor, card: Card, based_on: Version | None, note: str) -> Proposal:
    """A second click gives the draft that the first made, if nobody has touched it."""
    require(actor, Can.MANAGE_SCORECARDS)
    document = document_of(vet(card, based_on))
    Scorecard.objects.select_for_update(no_key=True).filter(slug=card.slug).first()
    twins = Proposal.objects.filter(
        revision=1, authors=[actor.username], based_on=based_on, document=document, note=note
    )
    return twins.first() or start_draft(actor=actor, card=card, based_on=based_on, note=note)
