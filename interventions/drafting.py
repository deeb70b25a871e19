"""Which letter an intervention needs now, what fills it, and what it must not say."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from accounts.models import Agency
from complaints.letters import secrecy
from complaints.letters.drafting import signature
from complaints.models import Respondent
from core.permissions import Actor
from core.validators import quoted
from correspondence import placeholders
from correspondence.kinds import Kind
from correspondence.models import LetterTemplate
from correspondence.sheet import Sheet, compose, long_date
from interventions import telling
from interventions.models import Intervention
from interventions.vocabulary import CME, LETTER, REFERRAL, State
from practitioners.models import Practitioner

REPLY_DAYS = 28
NEEDED: dict[tuple[str, str], Kind] = {
    (LETTER, State.DRAFTING): Kind.WARNING,
    (CME, State.DRAFTING): Kind.CME,
    (CME, State.STUDYING): Kind.CME_REMINDER,
    (REFERRAL, State.DRAFTING): Kind.REFERRAL_NOTICE,
}


@dataclass(frozen=True)
class Draft:
    """Its wording keeps its `{fields}` until it is approved, so they follow the record."""

    intervention: Intervention
    practitioner: Practitioner
    kind: Kind

    @classmethod
    def needed_by(cls, intervention: Intervention) -> "Draft | None":
        kind, person = (
            NEEDED.get((intervention.tier, intervention.state)),
            intervention.practitioner,
        )
        return cls(intervention, person, kind) if kind and person else None

    @cached_property
    def template(self) -> LetterTemplate:
        return LetterTemplate.objects.get(kind=self.kind)

    @cached_property
    def parts(self) -> list[telling.Part]:
        return telling.parts(self.practitioner, self.intervention.complaint_ids)

    @property
    def wording(self) -> dict[str, str]:
        return {
            "subject": self.intervention.draft_subject or self.template.subject,
            "body": self.intervention.draft_body or self.template.body,
        }

    @property
    def terms(self) -> str:
        """What a letter about CME asks for, however it is worded."""
        row = self.intervention
        return f"{row.topic} by {row.due}" if row.tier == CME else ""

    @property
    def obstacle(self) -> str | None:
        """Why it cannot go, whatever it says."""
        due = self.intervention.due
        if self.kind is Kind.CME and due and due <= timezone.localdate():
            return "The date for their evidence has come. Set a later one."
        return telling.untold(self.parts)

    @property
    def complaints(self) -> str:
        return "\n".join(
            f"{part.complaint}, received {long_date(part.complaint.received)}"
            + (f": {', '.join(part.issue_labels).lower()}" if part.issue_labels else "")
            for part in self.parts
        )

    def sheet(self, actor: Actor, subject: str, body: str) -> Sheet:
        agency, row, person = Agency.objects.get(), self.intervention, self.practitioner
        values = {
            "agency": str(agency),
            "officer": signature(actor),
            "practitioner": str(person),
            "registration_number": person.registration_number,
            "complaints": self.complaints,
            "topic": row.topic,
            "due": long_date(row.due) if row.due else "",
            "reply_days": str(REPLY_DAYS),
        }
        return compose(
            agency,
            recipient=str(person),
            address=person.address,
            subject=placeholders.fill(subject, values),
            body=placeholders.fill(body, values),
        )

    def leak(self, subject: str, body: str, signer: str, rows: Iterable[Respondent]) -> str | None:
        """What a filled letter gives away about any of these parts in complaints."""
        # The list of complaints is our own, and names nobody.
        text = f"{subject}\n{body}".replace(self.complaints or "\0", "")
        wording = f"{self.template.subject} {self.template.body} {Agency.objects.get()}"
        told = {part.complaint.pk for part in self.parts if part.told}
        for row in rows:
            case = row.complaint
            if not (row.notified or case.pk in told) and secrecy.detail_in(text, [case.reference]):
                return f"The letter has {quoted(case.reference)}, of which they have not been told."
            if found := secrecy.leak(
                case, row, text, recipient=str(self.practitioner), signer=signer, wording=wording
            ):
                return found
        return None
