"""The complaints behind a score, and whether the practitioner knows of each.

Nothing that is sent to a practitioner may reveal a complaint of which they were not told.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Exists, OuterRef

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from complaints.models import Complaint, Entry, Respondent
from complaints.models.casework import LODGED
from complaints.vocabulary import ISSUES, UNKNOWN_ISSUE
from core.permissions import Can, require
from interventions.models import Confirmation
from practitioners.models import Practitioner

NAMED_AT_MOST = 5


@dataclass(frozen=True)
class Part:
    """One complaint that counts for one person, under whichever of their records."""

    complaint: Complaint
    respondent: Respondent
    issues: list[str]
    told: bool
    imported: bool

    @property
    def issue_labels(self) -> list[str]:
        return [ISSUES[issue] for issue in self.issues if issue != UNKNOWN_ISSUE]


def parts(practitioner: Practitioner, complaint_ids: Collection[int] | None = None) -> list[Part]:
    """Earliest first, whoever may see them. With no ids, every complaint that counts."""
    rows = Respondent.objects.counted().about([practitioner.scored_id])
    if complaint_ids is not None:
        rows = rows.filter(complaint__among=complaint_ids)
    found = rows.select_related("complaint").annotate(
        confirmed=Exists(Confirmation.objects.filter(respondent=OuterRef("pk"))),
        lodged=Exists(Entry.objects.filter(complaint=OuterRef("complaint"), title=LODGED)),
    )
    in_order = found.order_by("complaint__received", "complaint", "id")
    grouped = (list(same) for _, same in groupby(in_order, lambda row: row.complaint_id))
    return [
        Part(
            complaint=same[0].complaint,
            respondent=same[0],
            issues=list(dict.fromkeys(issue for row in same for issue in row.issues)),
            told=any(row.notified or row.confirmed for row in same),
            imported=not same[0].lodged,
        )
        for same in grouped
    ]


def untold(given: Sequence[Part]) -> str | None:
    """Why nothing about these may go to the practitioner yet."""
    if not (secret := [part for part in given if not part.told]):
        return None
    named = ", ".join(part.complaint.reference for part in secret[:NAMED_AT_MOST])
    more = f" and {len(secret) - NAMED_AT_MOST} more" if len(secret) > NAMED_AT_MOST else ""
    remedy = "Send the notice from the case, or record when they were told."
    if any(part.imported for part in secret):
        remedy += " For imported history, a supervisor can confirm that they were."
    return f"The practitioner has not been told of {named}{more}. {remedy}"


def confirmable(given: Sequence[Part]) -> list[Part]:
    return [part for part in given if part.imported and not part.told]


def confirm(actor: User, given: Sequence[Part]) -> list[str]:
    """Gives the references. Call it in a transaction, with complaints that the actor may see."""
    require(actor, Can.DECIDE_PRACTITIONER_FLAGS)
    chosen = confirmable(given)
    Confirmation.objects.bulk_create(
        (Confirmation(respondent=part.respondent, confirmed_by=actor) for part in chosen),
        ignore_conflicts=True,
    )
    details = [(p.complaint.reference, {"practitioner": str(p.respondent)}) for p in chosen]
    audit.record_each(actor, Verb.TELLING_CONFIRMED, About.COMPLAINT, details)
    return [reference for reference, _ in details]
