"""Takes an intervention through its stages, each after a usual wait."""

from datetime import timedelta
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from accounts.models import User
from interventions import holds
from interventions.drafting import Draft
from interventions.models import Intervention, Missive
from interventions.services import courses, letters
from interventions.services.sending import courier
from interventions.vocabulary import SERVICES, State
from operations.demo.diary import Story
from operations.demo.office import Office

# The fewest and the most working days spent at each stage.
WAITS: dict[str, tuple[int, int]] = {
    State.REVIEWING: (4, 12),
    State.PROPOSED: (2, 3),
    State.DRAFTING: (1, 2),
    State.SENDING: (1, 2),
    State.STUDYING: (35, 55),
    State.EVIDENCE_IN: (2, 6),
    State.AWAITING_REPLY: (12, 16),
    State.REPLIED: (3, 5),
    State.APPROVED: (1, 2),
    State.REFERRED: (50, 70),
    State.ARRANGING: (0, 1),
    State.ARRANGED: (2, 7),
}
WHILE_HELD = 5
CONTACT_WITHIN = timedelta(days=10)
REGULATOR = "Simulated Medical Board"
FINDINGS = [
    "Read each complaint. They are unrelated, and none was about the standard of care.",
    "The practice has since changed how it quotes fees. Nothing more is needed.",
    "Spoke to the practice's principal, who has no concern. No pattern in the complaints.",
]


def carry_out(office: Office, pk: int, stop_at: State | None = None) -> Story:
    while (row := current(pk)).is_live and row.state != stop_at:
        stage = row.state
        yield office.chance.randint(*WAITS[stage])
        row = current(pk)
        if row.state == stage and not _advance(office, row):
            yield WHILE_HELD


def current(pk: int) -> Intervention:
    return Intervention.objects.with_subjects().get(pk=pk)


def step(actor: User, row: Intervention, action: str, **given: Any) -> None:
    courses.take_step(
        actor=actor, intervention_id=row.pk, action=action, revision=row.revision, **given
    )


def approve_letter(actor: User, row: Intervention) -> None:
    letters.approve_letter(actor=actor, intervention_id=row.pk, revision=row.revision)


def post_letter(office: Office, row: Intervention) -> None:
    letter = Missive.objects.filter(intervention=row).outstanding().get()
    actor, today = _carrier(office, row), timezone.localdate()
    if objection := courier.objection(letter):
        courier.withdraw(actor=actor, letter_id=letter.pk, reason=objection)
    else:
        courier.record_posting(actor=actor, letter_id=letter.pk, on=today)


def _advance(office: Office, row: Intervention) -> bool:
    """Takes the next step, and says whether there was one to take."""
    if row.episode_id:
        _follow_up(office, row)
    elif (hold := holds.known(row)) == holds.NO_GROUNDS:
        step(row.started_by, row, "cancel", text="No complaint behind it counts any more.")
    elif hold == holds.CORRECTED:
        step(row.started_by, row, "review", text="The complaints that remain still warrant it.")
    elif hold:
        return False
    elif row.state == State.DRAFTING:
        return _write(row)
    elif row.state == State.SENDING:
        post_letter(office, row)
    else:
        actor, action, given = _next_step(office, row)
        step(actor, row, action, **given)
    return True


def _write(row: Intervention) -> bool:
    if (draft := Draft.needed_by(row)) is None or draft.obstacle:
        return False
    approve_letter(row.started_by, row)
    return True


def _next_step(office: Office, row: Intervention) -> tuple[User, str, dict[str, Any]]:
    carrier, proposer, today = _carrier(office, row), row.started_by, timezone.localdate()
    match row.state:
        case State.REVIEWING:
            return proposer, "finding", {"text": office.chance.choice(FINDINGS)}
        case State.STUDYING:
            file = SimpleUploadedFile("certificate.txt", b"A simulated certificate.\n")
            text = "A two-day accredited course, and a reflective essay."
            return carrier, "evidence", {"on": today, "text": text, "file": file}
        case State.EVIDENCE_IN:
            return proposer, "pass", {"text": "The course covers the topic that we set."}
        case State.PROPOSED:
            text = "Our medical adviser rang them, and gave the doctors' health service's number."
            return proposer, "wellbeing", {"on": today, "text": text}
        case State.AWAITING_REPLY:
            text = "I was covering two practices at the time. I now see fewer patients each day."
            return carrier, "reply", {"on": today, "text": text}
        case State.REPLIED:
            (second,) = set(office.supervisors) - {proposer}
            return second, "approve", {"text": "The reply does not account for the pattern."}
        case State.APPROVED:
            return carrier, "refer", {"regulator": REGULATOR, "on": today}
        case _:
            text = "Supervised practice for twelve months."
            return carrier, "outcome", {"result": "conditions", "on": today, "text": text}


def _follow_up(office: Office, row: Intervention) -> None:
    actor, today = office.coordinator, timezone.localdate()
    if row.state == State.ARRANGING:
        service, due = office.chance.choice(list(SERVICES)), today + CONTACT_WITHIN
        step(actor, row, "arrange", service=service, owner=actor.username, due=due)
    else:
        step(actor, row, "contact", on=today)


def _carrier(office: Office, row: Intervention) -> User:
    """The officer, unless it rests on a restricted case."""
    readable = Intervention.objects.readable_by(office.officer).contains(row)
    return office.officer if readable else row.started_by
