from collections.abc import Collection
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from core.errors import Refused
from core.permissions import OPERATOR, Actor, Can, require
from correspondence.sheet import long_date
from governance import approval
from governance.calibration import percentiles
from governance.calibration.percentiles import Finding
from governance.drafts import clone
from governance.models import Proposal
from scoring.models import Version


class Calibration(NamedTuple):
    proposal: Proposal
    findings: list[Finding]


def calibrate(
    *, actor: Actor, version: Version, include: Collection[str] | None = None
) -> Calibration:
    """Drafts a version. Without `include`, a weakly predicted profession keeps a tier it has."""
    require(actor, Can.MANAGE_SCORECARDS)
    card = version.card
    if not percentiles.can_calibrate(card):
        raise Refused(f"{card.name} has no cut-off or threshold that is set by a percentile.")
    if card.slug == percentiles.BY_PROFESSION:
        wanted = percentiles.review_thresholds(card) if include is None else include
        found = percentiles.with_thresholds(card, wanted)
    elif include:
        raise Refused(f"{card.name} has no thresholds by profession to include one in.")
    else:
        found = percentiles.with_cutoffs(card)
    heading = f"Calibrated on {long_date(timezone.localdate())}. {found.method}"
    note = "\n".join([heading, *map(str, found.findings)])
    proposal = clone(actor=actor, version=version, note=note, edited=found.card)
    return Calibration(proposal, found.findings)


@transaction.atomic
def start_as_operator(draft: Proposal) -> Proposal:
    """Every step that an administrator would take, each with its audit event."""
    pk, today = draft.pk, timezone.localdate()
    draft = approval.submit(
        actor=OPERATOR, proposal_id=pk, revision=draft.revision, reason=draft.note
    )
    draft = approval.approve(actor=OPERATOR, proposal_id=pk, revision=draft.revision)
    return approval.schedule(actor=OPERATOR, proposal_id=pk, revision=draft.revision, on=today)
