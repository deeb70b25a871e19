"""Which letters a case can have, whom they go to, and what fills their fields."""

from dataclasses import dataclass

from accounts.models import Agency, User
from complaints import vocabulary
from complaints.clocks import ClockName, clocks
from complaints.letters import secrecy
from complaints.models import Complaint, Respondent
from core.errors import Refused
from core.permissions import Actor
from correspondence import mail, placeholders
from correspondence.kinds import TO_PRACTITIONER, Kind
from correspondence.models import LetterTemplate
from correspondence.sheet import Sheet, compose, long_date
from practitioners.models import Practitioner

NOT_PURSUED = "not taken further"


@dataclass(frozen=True)
class Offer:
    """One kind of letter to one person: the respondent or, with none, the complainant."""

    complaint: Complaint
    kind: Kind
    respondent: Respondent | None = None

    @property
    def obstacle(self) -> str | None:
        """Why it cannot be written."""
        row = self.respondent
        if self.kind in TO_PRACTITIONER:
            return self._practitioner_obstacle(row) if row else "Say which practitioner it is for."
        if row:
            return "This letter goes to the complainant, and not to a practitioner."
        if not self.complaint.has_complainant:
            return "The case has no complainant to write to."
        if self.kind is Kind.COMPLAINANT_OUTCOME and not all(
            map(_outcome, self.complaint.respondents.all())
        ):
            return "Record every practitioner's outcome first."
        return None

    def require_possible(self) -> None:
        if self.obstacle:
            raise Refused(self.obstacle)

    def _practitioner_obstacle(self, row: Respondent) -> str | None:
        if row.practitioner is None:
            return "Identify the practitioner first."
        if self.kind is Kind.NOTICE:
            return "The complaint is not about them." if _misattributed(row) else None
        if not row.notified:
            return "The practitioner has not been told of the complaint."
        return None if _outcome(row) else "Record this practitioner's outcome first."

    @property
    def addressee(self) -> Practitioner | None:
        """The record whose name and addresses are used."""
        record = self.respondent.practitioner if self.respondent else None
        return (record.merged_into or record) if record else None

    @property
    def outcomes(self) -> str:
        """What an outcome letter rests on, however an officer words it."""
        if self.kind is Kind.COMPLAINANT_OUTCOME:
            rows = self.complaint.respondents.all()
            return "\n".join(f"{row}: {_outcome(row)}" for row in rows if not _misattributed(row))
        row = self.respondent
        return _outcome(row) if row and self.kind is Kind.PRACTITIONER_OUTCOME else ""

    @property
    def caution(self) -> str | None:
        return secrecy.caution(self.complaint) if self.respondent else None

    @property
    def contact(self) -> tuple[str, str, str]:
        """The name, the postal address and the email address."""
        case = self.complaint
        record = self.respondent.practitioner if self.respondent else None
        if record and (person := self.addressee):
            return str(person), person.address or record.address, person.email or record.email
        name = case.complainant_name or "Complainant"
        return name, case.complainant_address, case.complainant_email

    @property
    def email(self) -> str:
        return self.contact[2]

    @property
    def email_obstacle(self) -> str | None:
        return mail.obstacle(self.email)


def offers(complaint: Complaint) -> list[Offer]:
    rows = complaint.respondents.all()
    return [
        Offer(complaint, Kind.ACKNOWLEDGEMENT),
        *(Offer(complaint, Kind.NOTICE, row) for row in rows),
        Offer(complaint, Kind.COMPLAINANT_OUTCOME),
        *(Offer(complaint, Kind.PRACTITIONER_OUTCOME, row) for row in rows if row.practitioner),
    ]


def signature(actor: Actor) -> str:
    return (actor.full_name if isinstance(actor, User) else "") or actor.username


def draft(actor: Actor, offer: Offer, subject: str = "", body: str = "") -> Sheet:
    """The template gives what is not given. What an officer typed is never filled in."""
    offer.require_possible()
    template, agency = LetterTemplate.objects.get(kind=offer.kind), Agency.objects.get()
    case, (name, address, _) = offer.complaint, offer.contact
    values = {
        "agency": str(agency),
        "reference": case.reference,
        "received": long_date(case.received),
        "officer": signature(actor),
        "patient": case.patient_name or "the patient",
    }
    if offer.respondent:
        values |= {"practitioner": name, **_for_practitioner(case, offer.respondent)}
    else:
        values |= {"complainant": name, **_for_complainant(case, agency)}
    return compose(
        agency,
        recipient=name,
        address=address,
        subject=subject or placeholders.fill(template.subject, values),
        body=body or placeholders.fill(template.body, values),
    )


def _for_complainant(case: Complaint, agency: Agency) -> dict[str, str]:
    rows = [row for row in case.respondents.all() if not _misattributed(row)]
    named = [(str(row.practitioner or "a practitioner not yet identified"), row) for row in rows]
    due = {clock.name: clock.due for clock in clocks(case, agency)}
    return {
        "practitioners": _listed([name for name, _ in named]) or "a practitioner",
        "assess_by": long_date(due[ClockName.ASSESS]),
        "outcomes": "\n".join(f"{name}: {_outcome(row)}" for name, row in named) or NOT_PURSUED,
    }


def _for_practitioner(case: Complaint, row: Respondent) -> dict[str, str]:
    issues = [vocabulary.ISSUES[each] for each in row.issues if each != vocabulary.UNKNOWN_ISSUE]
    name = "" if case.confidential else case.complainant_name
    return {
        "registration_number": str(row),
        "complainant": name or "a person whom we cannot name",
        "issues": _listed(issues).lower() or "your practice",
        "summary": case.summary or "No summary was recorded.",
        "outcome": _outcome(row),
        **({"patient": "the patient"} if secrecy.patient_gives_away(case) else {}),
    }


def _misattributed(row: Respondent) -> bool:
    return row.excluded == "misattributed"


def _outcome(row: Respondent) -> str:
    return row.get_outcome_display().lower() or (NOT_PURSUED if row.excluded else "")


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
