"""A draft's way into force, and the way back."""

from datetime import date, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from accounts.models import User
from audit.models import Verb
from core.errors import Conflict
from core.permissions import OPERATOR, SYSTEM, Actor, Can, TrustedActor
from core.saving import save
from core.validators import require_reason
from correspondence.notices import notify
from governance.drafts import import_card, locked, record
from governance.models import Proposal, Stage
from scoring import services as scoring
from scoring.engine.card import Card
from scoring.models import Activation, Version

FURTHEST_START = timedelta(days=366)
NEXT: dict[str, set[Stage]] = {
    Stage.DRAFT: {Stage.SUBMITTED, Stage.DISCARDED},
    Stage.SUBMITTED: {Stage.APPROVED, Stage.DRAFT, Stage.DISCARDED},
    Stage.APPROVED: {Stage.SCHEDULED, Stage.STARTED, Stage.DISCARDED},
    Stage.SCHEDULED: {Stage.SCHEDULED, Stage.STARTED, Stage.APPROVED, Stage.DISCARDED},
}
OWN_WORK = "You worked on this draft, so another administrator must approve it."


def may_approve(actor: Actor, proposal: Proposal) -> bool:
    """Whoever runs commands holds the database anyway, and so needs no second person."""
    return actor.username not in proposal.authors or isinstance(actor, TrustedActor)


@transaction.atomic
def submit(*, actor: Actor, proposal_id: int, revision: int, reason: str) -> Proposal:
    proposal = _submit(actor, locked(actor, proposal_id, revision), reason)
    return _tell(actor, proposal, "awaits a second administrator's approval")


@transaction.atomic
def send_back(*, actor: Actor, proposal_id: int, revision: int, reason: str) -> Proposal:
    proposal = locked(actor, proposal_id, revision)
    require_reason(reason)
    _move(actor, proposal, Stage.DRAFT, reason, returned_because=reason)
    return _tell(actor, proposal, "was sent back")


@transaction.atomic
def approve(*, actor: Actor, proposal_id: int, revision: int) -> Proposal:
    proposal = _approve(actor, locked(actor, proposal_id, revision))
    return _tell(actor, proposal, "is approved, and has no start date yet")


@transaction.atomic
def start(*, actor: Actor, proposal_id: int, revision: int) -> Proposal:
    return _start(actor, locked(actor, proposal_id, revision))


@transaction.atomic
def schedule(*, actor: Actor, proposal_id: int, revision: int, on: date) -> Proposal:
    """Today starts it at once."""
    proposal, today = locked(actor, proposal_id, revision), timezone.localdate()
    if not today <= on <= today + FURTHEST_START:
        raise ValidationError({"on": "Choose today, or a day within a year."})
    if on == today:
        return _start(actor, proposal)
    _require_next(proposal, Stage.SCHEDULED)
    scoring.lock_card(proposal.slug)
    others = Proposal.objects.filter(slug=proposal.slug, stage=Stage.SCHEDULED)
    if other := others.exclude(pk=proposal.pk).first():
        raise Conflict(f"{other} is scheduled already. Unschedule it first.")
    _move(actor, proposal, Stage.SCHEDULED, starts_on=on)
    return _tell(actor, proposal, f"starts on {date_format(on)}")


@transaction.atomic
def unschedule(*, actor: Actor, proposal_id: int, revision: int) -> Proposal:
    proposal = locked(actor, proposal_id, revision)
    if proposal.stage != Stage.SCHEDULED:
        raise Conflict(f"It is {proposal.stage}, and not scheduled.")
    _move(actor, proposal, Stage.APPROVED, starts_on=None)
    return _tell(actor, proposal, "is no longer scheduled")


@transaction.atomic
def discard(*, actor: Actor, proposal_id: int, revision: int) -> Proposal:
    proposal = locked(actor, proposal_id, revision)
    others_know_of_it = proposal.stage != Stage.DRAFT or proposal.authors != [actor.username]
    _move(actor, proposal, Stage.DISCARDED, starts_on=None)
    return _tell(actor, proposal, "was discarded") if others_know_of_it else proposal


@transaction.atomic
def roll_back(*, actor: Actor, version: Version, reason: str) -> Activation:
    activation = scoring.roll_back(actor=actor, version=version, reason=reason)
    text = f"{version} was rolled back to version {activation.version.number}."
    notify(actor, _administrators(), text, reverse("scorecard", args=[version.card.slug]))
    return activation


@transaction.atomic
def impose(*, card: Card, reason: str) -> Proposal:
    """The operator's import: every stage at once, and each one audited."""
    draft = locked(OPERATOR, import_card(actor=OPERATOR, card=card, note=reason).pk)
    return _start(OPERATOR, _approve(OPERATOR, _submit(OPERATOR, draft, reason)))


def start_those_due() -> None:
    due = Proposal.objects.filter(stage=Stage.SCHEDULED, starts_on__lte=timezone.localdate())
    for pk in list(due.order_by("starts_on", "pk").values_list("pk", flat=True)):
        with transaction.atomic():
            if proposal := due.select_for_update().filter(pk=pk).first():
                _start(SYSTEM, proposal)


def _submit(actor: Actor, proposal: Proposal, reason: str) -> Proposal:
    require_reason(reason)
    authors = list(dict.fromkeys([*proposal.authors, actor.username]))
    values = {"note": reason, "authors": authors, "returned_because": ""}
    return _move(actor, proposal, Stage.SUBMITTED, reason, **values)


def _approve(actor: Actor, proposal: Proposal) -> Proposal:
    if proposal.stage != Stage.SUBMITTED:
        raise Conflict(f"It is {proposal.stage}, and only a submitted draft can be approved.")
    if not may_approve(actor, proposal):
        raise Conflict(OWN_WORK)
    proposal.version = scoring.add_version(actor=actor, card=proposal.card)
    proposal.save(update_fields=["version"])
    values = {"approved_by": actor.username, "approved_at": timezone.now()}
    return _move(actor, proposal, Stage.APPROVED, "", **values)


def _start(actor: Actor, proposal: Proposal) -> Proposal:
    _move(actor, proposal, Stage.STARTED, starts_on=timezone.localdate())
    if proposal.version:
        scoring.activate(actor=actor, version=proposal.version)
    return _tell(actor, proposal, "is now active")


def _require_next(proposal: Proposal, stage: Stage) -> None:
    if stage not in NEXT.get(proposal.stage, ()):
        raise Conflict(f"It cannot go from {proposal.stage} to {stage}.")


def _move(
    actor: Actor, proposal: Proposal, stage: Stage, reason: str = "", **values: object
) -> Proposal:
    _require_next(proposal, stage)
    changes = save(proposal, {"stage": stage.value, "revision": proposal.revision + 1, **values})
    record(actor, Verb.PROPOSAL_MOVED, proposal, **changes, **{"reason": reason} if reason else {})
    return proposal


def _tell(actor: Actor, proposal: Proposal, news: str) -> Proposal:
    notify(actor, _administrators(), f"{proposal} {news}.", proposal.get_absolute_url())
    return proposal


def _administrators() -> list[User]:
    return [user for user in User.objects.all() if user.can(Can.MANAGE_SCORECARDS)]
