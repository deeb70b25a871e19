"""The audit events for looking at cases."""

from collections.abc import Sequence

from audit.models import About, Verb
from audit.reads import record_read
from complaints.models import Complaint
from core.permissions import Actor


def audit_view(actor: Actor, complaint: Complaint) -> None:
    record_read(actor, Verb.COMPLAINT_VIEWED, About.COMPLAINT, complaint.reference)


def audit_listing(actor: Actor, complaints: Sequence[Complaint]) -> None:
    if complaints:
        references = [complaint.reference for complaint in complaints]
        record_read(actor, Verb.NARRATIVES_LISTED, About.COMPLAINT, "", {"cases": references})
