"""What chance alone might leave out. Each scene has a practitioner of its own."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any

from django.utils import timezone

from complaints.models import Complaint
from complaints.services import timing, workflow
from complaints.statuses import Status
from interventions.challenges.disputes import answer_dispute, record_dispute
from interventions.challenges.statements import issue_statement
from interventions.models import Flag
from interventions.models.flags import Outcome
from interventions.services.decisions import claim_flag
from interventions.vocabulary import CME, LETTER, REFERRAL, REVIEW, State
from operations.demo import casework
from operations.demo.courses import approve_letter, carry_out, current, post_letter, step
from operations.demo.deciding import decide
from operations.demo.diary import Story
from operations.demo.office import Office
from practitioners.models import Practitioner
from scoring.engine.tiers import rank

GP = {"profession": "doctor", "specialty": "general_practice", "sex": "male"}
DENTIST = {"profession": "dentist", "sex": "male"}
SUMMARIES = {
    "treatment": [
        "A patient says that a lump was dismissed at two visits, and later needed surgery.",
        "A patient was not told of an abnormal test result for three months.",
        "A patient says that the risks of a treatment were never explained.",
    ],
    "interpersonal": ["A patient says that the practitioner shouted at them in the waiting room."],
    "records_reports": ["A report for a patient's insurer came five months late."],
    "fees_servicing": ["A patient was billed for a long consultation that took five minutes."],
    "substance_use": ["A patient says that the practitioner smelt of alcohol at a morning visit."],
}


class Part:
    """One practitioner's part, from a new complaint on."""

    case: Complaint

    def __init__(self, office: Office, number: str) -> None:
        self.office = office
        self.person = Practitioner.objects.get(registration_number=number)

    @property
    def flag(self) -> Flag:
        return Flag.objects.open().get(practitioner=self.person)

    def lodge(self, issue: str = "treatment", **values: Any) -> None:
        named = [{"practitioner": self.person, "issues": [issue]}]
        summary = self.office.chance.choice(SUMMARIES[issue])
        self.case = casework.lodge(self.office, named, summary=summary, **values)

    def complain(self, issue: str = "treatment", **values: Any) -> Story:
        self.lodge(issue, **values)
        yield 1
        casework.make_contact(self.office, self.case)
        self.office.diary.begin(casework.see_to_a_close(self.office, self.case))
        yield 1

    def reach(self, tier: str, stage: State | None) -> Generator[int, None, int]:
        """Returns the id of the intervention, once it is at that stage."""
        yield from self.complain()
        office, flag = self.office, self.flag
        moved = Outcome.RAISED if rank(tier) > rank(flag.tier) else Outcome.LOWERED
        outcome = Outcome.ACCEPTED if tier == flag.tier else moved
        # The first supervisor is left as the second pair of eyes on each referral.
        actor = office.second_supervisor if tier == REFERRAL else office.supervisor
        started = decide(office, actor, flag, outcome, tier=tier).interventions.get()
        owner = office.officer if tier in {LETTER, CME} else actor
        step(actor, started, "assign", owner=owner.username)
        yield from carry_out(office, started.pk, stage)
        return started.pk


def _at(tier: str, stage: State | None) -> Callable[[Part], Story]:
    def play(part: Part) -> Story:
        yield from part.reach(tier, stage)

    return play


def _overdue_cme(part: Part, *, reminded: bool) -> Story:
    pk = yield from part.reach(CME, State.STUDYING)
    while not current(pk).overdue:
        yield 5
    if reminded:
        approve_letter(part.office.officer, current(pk))
        yield 1
        post_letter(part.office, current(pk))


def _disputed(part: Part, *, answered: bool) -> Story:
    office, person = part.office, part.person
    pk = yield from part.reach(CME, State.STUDYING)
    yield 2
    issue_statement(actor=office.officer, practitioner_id=person.pk)
    yield 4
    dispute, _ = record_dispute(
        actor=office.officer,
        practitioner_id=person.pk,
        received=timezone.localdate(),
        text="My earlier complaints were not substantiated, and should not count against me.",
    )
    if answered:
        yield 6
        answer = (
            "The scorecard counts complaints lodged, whatever the outcome. The record is right."
        )
        answer_dispute(actor=office.supervisor, dispute_id=dispute.pk, upheld=False, answer=answer)
        yield from carry_out(office, pk)


def _excluded(part: Part, *, stage: State | None) -> Story:
    yield from part.reach(LETTER, stage)
    yield 2
    casework.exclude(part.office, part.case, part.person, "misattributed")


def _held_flag(part: Part) -> Story:
    yield from part.complain()
    casework.exclude(part.office, part.case, part.person, "vexatious")


def _claimed(part: Part) -> Story:
    yield from part.complain()
    claim_flag(actor=part.office.supervisor, flag_id=part.flag.pk)


def _deferred(part: Part) -> Story:
    yield from part.complain()
    decide(part.office, part.office.supervisor, part.flag, Outcome.DEFERRED)


def _back_dated(part: Part) -> Story:
    """Another body sat on it, so the score as known then differs from that known now."""
    yield from part.complain(received=timezone.localdate() - timedelta(days=70), channel="referred")


def _urgent(part: Part) -> Story:
    part.lodge(
        "substance_use", concerns=["impairment"], restricted=True, assignee=part.office.supervisor
    )
    yield 1
    casework.make_contact(part.office, part.case)


def _paused(part: Part) -> Story:
    actor = part.office.officer
    part.lodge()
    yield 1
    casework.make_contact(part.office, part.case)
    for status in [Status.ASSESSING, Status.AWAITING_REPLY]:
        workflow.move_case(actor=actor, complaint_id=part.case.pk, status=status)
        yield 2
    timing.pause_clocks(actor=actor, complaint_id=part.case.pk, reason="The coroner has the notes.")


def _unassigned(part: Part) -> Story:
    part.lodge(assignee=None)
    yield 0


@dataclass(frozen=True)
class Scene:
    ago: int  # in working days
    play: Callable[[Part], Story]
    earlier: int = 0  # complaints in the imported history
    who: Mapping[str, str] = field(default_factory=GP.copy)
    unrecorded: tuple[str, ...] = ()  # left out of the register


FOR_CME, FOR_REFERRAL = 2, 9
SCENES = [
    Scene(150, _at(REFERRAL, None), FOR_REFERRAL),
    Scene(55, _at(REFERRAL, State.REFERRED), FOR_REFERRAL),
    Scene(31, _at(REFERRAL, State.APPROVED), FOR_CME),
    Scene(26, _at(REFERRAL, State.REPLIED), FOR_REFERRAL),
    Scene(12, _at(REFERRAL, State.AWAITING_REPLY), FOR_CME),
    Scene(8, _at(REFERRAL, State.SENDING), FOR_CME),
    Scene(6, _at(REFERRAL, State.DRAFTING), FOR_REFERRAL),
    Scene(3, _at(REFERRAL, State.PROPOSED), FOR_REFERRAL),
    Scene(135, partial(_disputed, answered=True), FOR_CME),
    Scene(105, partial(_overdue_cme, reminded=True), FOR_CME),
    Scene(80, partial(_overdue_cme, reminded=False), FOR_CME),
    Scene(62, _at(CME, State.EVIDENCE_IN), FOR_CME),
    Scene(24, partial(_disputed, answered=False), FOR_CME),
    Scene(5, _at(CME, State.SENDING), FOR_CME),
    Scene(3, _at(CME, State.DRAFTING), FOR_CME),
    Scene(45, partial(_excluded, stage=None)),
    Scene(7, partial(_excluded, stage=State.SENDING), 1),
    Scene(4, _at(LETTER, State.SENDING)),
    Scene(2, _at(LETTER, State.DRAFTING)),
    Scene(6, _at(REVIEW, State.REVIEWING), 6, DENTIST),
    Scene(28, partial(Part.complain, issue="substance_use"), 4, DENTIST),
    Scene(4, Part.complain, FOR_REFERRAL),
    Scene(95, Part.complain, unrecorded=("sex",)),  # who may cross a tier
    Scene(5, _claimed, FOR_CME),
    Scene(22, _deferred),
    Scene(40, _held_flag),
    Scene(11, _back_dated, FOR_CME),
    Scene(2, _urgent),
    Scene(120, _paused),
    Scene(9, _unassigned),
    Scene(0, _unassigned),
]
