"""A draft's way into force."""

from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from audit.models import Verb
from core.errors import Conflict
from core.permissions import SYSTEM, Actor, TrustedActor
from core.saving import save
from core.validators import require_reason
from governance.drafts import locked, record
from governance.models import Proposal, Stage
from scoring import services as scoring

FURTHEST_START = timedelta(days=366)
NEXT: dict[str, set[Stage]] = {
    Stage.DRAFT: {Stage.SUBMITTED, Stage.DISCARDED},
    Stage.SUBMITTED: {Stage.APPROVED, Stage.DRAFT, Stage.DISCARDED},
    Stage.APPROVED: {Stage.SCHEDULED, Stage.STARTED, Stage.DISCARDED},
    Stage.SCHEDULED: {Stage.SCHEDULED, Stage.STARTED, Stage.APPROVED, Stage.DISCARDED},
}


def _move(actor: Actor, proposal: Proposal, stage: Stage, **values: object) -> Proposal:
    if stage not in NEXT.get(proposal.stage, ()):
        raise Conflict(f"It is {proposal.stage}, so it cannot become {stage}.")
    changes = save(proposal, {"stage": stage.value, "revision": proposal.revision + 1, **values})
    record(actor, Verb.PROPOSAL_MOVED, proposal, **changes)
    return proposal


@transaction.atomic
def submit(*, actor: Actor, proposal_id: int, revision: int, reason: str) -> Proposal:
    proposal = locked(actor, proposal_id, revision)
    require_reason(reason)
    authors = list(dict.fromkeys([*proposal.authors, actor.username]))
    values = {"note": reason, "authors": authors, "returned_because": ""}
    return _move(actor, proposal, Stage.SUBMITTED, **values)


@transaction.atomic
def send_back(*, actor: Actor, proposal_id: int, revision: int, reason: str) -> Proposal:
    proposal = locked(actor, proposal_id, revision)
    require_reason(reason)
    return _move(actor, proposal, Stage.DRAFT, returned_because=reason)


@transaction.atomic
def approve(*, actor: Actor, proposal_id: int, revision: int) -> Proposal:
    """Whoever runs commands holds the database anyway, and so needs no second person."""
    proposal = locked(actor, proposal_id, revision)
    if proposal.stage != Stage.SUBMITTED:
        raise Conflict(f"It is {proposal.stage}, and only a submitted draft can be approved.")
    if actor.username in proposal.authors and not isinstance(actor, TrustedActor):
        raise Conflict("You worked on this draft, so another administrator must approve it.")
    proposal.version = scoring.add_version(actor=actor, card=proposal.card)
    proposal.save(update_fields=["version"])
    values = {"approved_by": actor.username, "approved_at": timezone.now()}
    return _move(actor, proposal, Stage.APPROVED, **values)


@transaction.atomic
def schedule(*, actor: Actor, proposal_id: int, revision: int, on: date) -> Proposal:
    """Today starts it at once."""
    proposal, today = locked(actor, proposal_id, revision), timezone.localdate()
    if not today <= on <= today + FURTHEST_START:
        raise ValidationError({"on": "Choose today, or a day within a year."})
    if on == today:
        return _start(actor, proposal)
    scoring.lock_card(proposal.slug)
    others = Proposal.objects.filter(slug=proposal.slug, stage=Stage.SCHEDULED)
    if other := others.exclude(pk=proposal.pk).first():
        raise Conflict(f"{other} is scheduled already. Unschedule it first.")
    return _move(actor, proposal, Stage.SCHEDULED, starts_on=on)


@transaction.atomic
def unschedule(*, actor: Actor, proposal_id: int, revision: int) -> Proposal:
    proposal = locked(actor, proposal_id, revision)
    if proposal.stage != Stage.SCHEDULED:
        raise Conflict(f"It is {proposal.stage}, and not scheduled.")
    return _move(actor, proposal, Stage.APPROVED, starts_on=None)


@transaction.atomic
def discard(*, actor: Actor, proposal_id: int, revision: int) -> Proposal:
    return _move(actor, locked(actor, proposal_id, revision), Stage.DISCARDED, starts_on=None)


def start_those_due() -> None:
    due = Proposal.objects.filter(stage=Stage.SCHEDULED, starts_on__lte=timezone.localdate())
    for pk in list(due.values_list("pk", flat=True)):
        with transaction.atomic():
            if proposal := due.select_for_update().filter(pk=pk).first():
                _start(SYSTEM, proposal)


def _start(actor: Actor, proposal: Proposal) -> Proposal:
    _move(actor, proposal, Stage.STARTED, starts_on=timezone.localdate())
    if proposal.version:
        scoring.activate(actor=actor, version=proposal.version)
    return proposal
