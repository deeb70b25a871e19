"""The officer's stories: lodging a complaint, and taking its case to a close."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from accounts.models import Agency, User
from complaints import vocabulary
from complaints.clocks import ClockName, clocks
from complaints.letters.delivery import courier
from complaints.letters.drafting import Offer
from complaints.letters.services import issue_letter
from complaints.models import Complaint
from complaints.services import records, timeline, timing, workflow
from complaints.statuses import Status
from core.fields import SEPARATOR
from correspondence.kinds import Kind
from operations.demo.diary import Story
from operations.demo.feeds import Row
from operations.demo.office import Office
from operations.simulator.complaints import OUTCOME_SHARES
from practitioners.models import Practitioner

LATE_SHARE = 0.12
INVESTIGATED_SHARE = 0.3
# A PDF is slow to make, so the earlier cases were answered by phone.
LETTERS_FOR_THE_LAST = 8  # working days
EXCLUDED_BECAUSE = {
    "duplicate": "The same complaint had already come by another channel.",
    "misattributed": "The roster shows that someone else saw the patient that day.",
    "vexatious": "One of a series from this person, none with any particulars.",
}


def lodge(office: Office, respondents: Sequence[dict[str, Any]], **values: Any) -> Complaint:
    name, chance = f"{office.people.first_name()} {office.people.last_name()}", office.chance
    usual: dict[str, Any] = {
        "received": timezone.localdate(),
        "channel": chance.choice(list(vocabulary.CHANNELS)),
        "complainant_kind": "patient",
        "complainant_name": name,
        "complainant_email": office.people.safe_email(),
        "complainant_address": f"{chance.randint(2, 180)} Example Road, Port Averil",
        "patient_name": name,
        "concerns": [],
        "assignee": office.officer,
    }
    actor = office.officer
    if values.get("restricted"):
        actor, usual["named_staff"] = office.supervisor, [office.officer, *office.supervisors]
    return records.lodge_complaint(actor=actor, respondents=respondents, **usual | values)


def new_case(office: Office, rows: Sequence[Row]) -> Story:
    """From the simulator's rows for one complaint."""
    register, first = Practitioner.objects.all(), rows[0]
    respondents = [
        {
            "practitioner": register.filter(registration_number=row["registration_number"]).first(),
            "issues": row["issues"].split(SEPARATOR),
        }
        for row in rows
    ]
    case = lodge(
        office,
        respondents,
        received=date.fromisoformat(first["received"]),
        summary=first["summary"],
        restricted=first["restricted"] == "yes",
    )
    yield _within(office, case, ClockName.ACKNOWLEDGE)
    make_contact(office, case)
    yield office.chance.randint(1, 5)
    for row, respondent in zip(rows, respondents, strict=True):
        if row["excluded"]:
            exclude(office, case, respondent["practitioner"], row["excluded"])
    yield from see_to_a_close(office, case)


def inherited_case(office: Office, case: Complaint) -> Story:
    """One that was open in the earlier system."""
    yield office.chance.randint(1, 10)
    values: dict[str, Any] = {"assignee": _handler(office, case), "concerns": case.concerns or []}
    records.change_complaint(actor=office.supervisor, complaint_id=case.pk, **values)
    make_contact(office, case)
    yield from see_to_a_close(office, case)


def make_contact(office: Office, case: Complaint) -> None:
    """Acknowledges the complaint, and tells its practitioners."""
    actor, today = _handler(office, case), timezone.localdate()
    untold = list(case.respondents.counted().filter(notified=None).exclude(practitioner=None))
    if case.received >= office.diary.ago(LETTERS_FOR_THE_LAST):
        notices = [Offer(case, Kind.NOTICE, row) for row in untold]
        for offer in [Offer(case, Kind.ACKNOWLEDGEMENT), *notices]:
            letter, _ = issue_letter(actor=actor, offer=offer)
            courier.record_posting(actor=actor, letter_id=letter.pk, on=today)
        return
    if case.has_complainant:
        timing.record_acknowledgement(actor=actor, complaint_id=case.pk, on=today, how="By phone.")
    if untold:
        told = [{"practitioner": row.practitioner, "notified": today} for row in untold]
        records.change_complaint(actor=actor, complaint_id=case.pk, respondents=told)


def see_to_a_close(office: Office, case: Complaint) -> Story:
    actor = _handler(office, case)
    workflow.move_case(actor=actor, complaint_id=case.pk, status=Status.ASSESSING)
    yield _within(office, case, ClockName.ASSESS)
    if office.happens(INVESTIGATED_SHARE):
        workflow.move_case(actor=actor, complaint_id=case.pk, status=Status.INVESTIGATING)
        timeline.add_note(
            actor=actor,
            complaint_id=case.pk,
            text="The complainant agrees to our asking for their records.",
            file=SimpleUploadedFile("consent.txt", b"A simulated consent form.\n"),
        )
        yield _within(office, case, ClockName.CLOSE)
    (outcome,) = office.chance.choices(list(OUTCOME_SHARES), list(OUTCOME_SHARES.values()))
    found = [
        {"practitioner": row.practitioner, "outcome": outcome} for row in case.respondents.counted()
    ]
    records.change_complaint(actor=actor, complaint_id=case.pk, respondents=found)
    closer = office.supervisor if case.urgent else actor
    workflow.move_case(actor=closer, complaint_id=case.pk, status=Status.CLOSED)


def exclude(office: Office, case: Complaint, person: Any, ground: str) -> None:
    part = {"practitioner": person, "excluded": ground, "reason": EXCLUDED_BECAUSE[ground]}
    records.change_complaint(actor=office.supervisor, complaint_id=case.pk, respondents=[part])


def _handler(office: Office, case: Complaint) -> User:
    return office.supervisor if case.restricted else office.officer


def _within(office: Office, case: Complaint, name: ClockName) -> int:
    """A wait that mostly keeps to the clock."""
    clock = next(each for each in clocks(case, Agency.objects.get()) if each.name is name)
    share = (1.1, 1.6) if office.happens(LATE_SHARE) else (0.3, 0.95)
    return max(1, round(clock.working_days_left * office.chance.uniform(*share)))
