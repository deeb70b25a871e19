"""The one table of what can be done to an intervention, by whom, and what each step asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.permissions import Actor, Can
from interventions.models import Intervention
from interventions.models.flags import DECIDED_BY
from interventions.vocabulary import CME, ENDED, FOLLOW_UP, LETTER, REFERRAL, REVIEW, State
from scoring.engine.card import Kind

CARRIED_OUT_BY = {Kind.PRACTITIONER: Can.CARRY_OUT, Kind.EPISODE: Can.DECIDE_EPISODE_FLAGS}
ON_PRACTITIONERS = [REVIEW, LETTER, CME, REFERRAL]
EVERY_KIND = [*ON_PRACTITIONERS, FOLLOW_UP]
LIVE = [state for state in State if state not in ENDED]


@dataclass(frozen=True)
class Move:
    label: str
    title: str  # its line in the timeline, with the values that it was given
    kinds: list[str]
    start: list[State]
    end: State | None = None  # None leaves the state as it is
    # Each value's name and label.
    needs: Mapping[str, str] = field(default_factory=dict)
    may_have: Mapping[str, str] = field(default_factory=dict)
    result: str = ""
    lead: str = ""
    decides: bool = False  # so it is for whoever decides flags
    adverse: bool = False  # so a hold stops it
    on_what_was_seen: bool = False  # so it takes the intervention's revision
    aside: bool = False  # not what the intervention is waiting for

    @property
    def asks(self) -> dict[str, str]:
        return {**self.needs, **self.may_have}

    def permission(self, kind: Kind) -> Can:
        return (DECIDED_BY if self.decides else CARRIED_OUT_BY)[kind]


_REASON = {"text": "Reason"}
_FILE = {"file": "Attach a file"}

MOVES = {
    "finding": Move(
        "Close with a finding",
        "Closed with a finding",
        [REVIEW],
        [State.REVIEWING],
        State.COMPLETED,
        {"text": "Finding"},
        result="no_concern",
        lead="Read the complaints first. Nothing is sent to the practitioner.",
        decides=True,
    ),
    "terms": Move(
        "Change the topic or date",
        "Topic set to “{topic}”, due {due}",
        [CME],
        [State.DRAFTING],
        needs={"topic": "Topic", "due": "Evidence due by"},
        decides=True,
    ),
    "evidence": Move(
        "Record their evidence",
        "Evidence received on {on}",
        [CME],
        [State.STUDYING],
        State.EVIDENCE_IN,
        {"on": "Received on", "text": "What they completed"},
        _FILE,
    ),
    "pass": Move(
        "Accept the evidence",
        "Evidence accepted",
        [CME],
        [State.EVIDENCE_IN],
        State.COMPLETED,
        may_have={"text": "Note"},
        result="passed",
        decides=True,
    ),
    "ask_again": Move(
        "Ask for more",
        "More evidence is needed by {due}",
        [CME],
        [State.EVIDENCE_IN],
        State.STUDYING,
        {"text": "What is missing", "due": "Due by"},
        lead="Then tell the practitioner, with a reminder.",
        decides=True,
    ),
    "not_done": Move(
        "Close as not completed",
        "Closed as not completed",
        [CME],
        [State.STUDYING, State.EVIDENCE_IN],
        State.COMPLETED,
        _REASON,
        result="not_done",
        decides=True,
        adverse=True,
        aside=True,
    ),
    "raise": Move(
        "Raise to a higher tier",
        "Raised to {tier}",
        [REVIEW, CME],
        [State.REVIEWING, State.STUDYING, State.EVIDENCE_IN],
        State.COMPLETED,
        {"tier": "Raise to", "text": "Finding"},
        result="raised",
        lead="This one ends, and the other starts on the same evidence.",
        decides=True,
        adverse=True,
        aside=True,
    ),
    "wellbeing": Move(
        "Confirm the wellbeing check",
        "Wellbeing check made on {on}",
        [REFERRAL],
        [State.PROPOSED],
        State.DRAFTING,
        {"on": "Made on", "text": "Who spoke to them, and what support was offered"},
        lead="This comes before the notice. What you write stays out of the evidence pack.",
        decides=True,
    ),
    "reply": Move(
        "Record their reply",
        "Reply received on {on}",
        [REFERRAL],
        [State.AWAITING_REPLY, State.REPLIED, State.APPROVED],
        State.REPLIED,
        {"on": "Received on", "text": "What they said"},
        _FILE,
        lead="It goes into the evidence pack in full, and a second supervisor must read it.",
    ),
    "no_reply": Move(
        "Record that no reply came",
        "No reply came in time",
        [REFERRAL],
        [State.AWAITING_REPLY],
        State.REPLIED,
        may_have={"text": "Note"},
        adverse=True,
    ),
    "notify_again": Move(
        "Send a further notice",
        "A further notice is needed",
        [REFERRAL],
        [State.AWAITING_REPLY, State.REPLIED, State.APPROVED, State.REFERRED],
        State.DRAFTING,
        _REASON,
        lead="The practitioner gets a new notice, and a new time in which to reply.",
        decides=True,
        aside=True,
    ),
    "approve": Move(
        "Approve the referral",
        "Referral approved",
        [REFERRAL],
        [State.REPLIED],
        State.APPROVED,
        _REASON,
        lead="The evidence pack is made now, and cannot be changed.",
        decides=True,
        adverse=True,
        on_what_was_seen=True,
    ),
    "refer": Move(
        "Record that it was sent",
        "Sent to {regulator} on {on}",
        [REFERRAL],
        [State.APPROVED],
        State.REFERRED,
        {"regulator": "Sent to", "on": "Sent on"},
        {"text": "Their reference, or a note"},
        lead="Send the evidence pack by the regulator's own channel first.",
        adverse=True,
    ),
    "outcome": Move(
        "Record the regulator's outcome",
        "Outcome on {on}: {result}",
        [REFERRAL],
        [State.REFERRED],
        State.COMPLETED,
        {"result": "Outcome", "on": "Decided on"},
        {"text": "Details", **_FILE},
    ),
    "arrange": Move(
        "Arrange the follow-up",
        "Arranged: {service}, by {due}, with {owner} to confirm",
        [FOLLOW_UP],
        [State.ARRANGING, State.ARRANGED],
        State.ARRANGED,
        {"service": "With", "owner": "Owner", "due": "Contact due by"},
        {"text": "Note"},
    ),
    "contact": Move(
        "Confirm contact",
        "Contact confirmed on {on}",
        [FOLLOW_UP],
        [State.ARRANGED],
        State.COMPLETED,
        {"on": "Contact made on"},
        {"text": "Note"},
        result="contacted",
    ),
    "resume": Move(
        "Start it again",
        "Started again",
        [FOLLOW_UP],
        [State.CANCELLED],
        State.ARRANGING,
        _REASON,
        aside=True,
    ),
    "review": Move(
        "Review the change",
        "The change was reviewed",
        ON_PRACTITIONERS,
        list(State),
        needs={"text": "What you decided, and why"},
        lead="This lifts the hold. If the intervention is no longer right, cancel it instead.",
        decides=True,
        on_what_was_seen=True,
    ),
    "confirm_told": Move(
        "Confirm that they were told",
        "Confirmed that they were told of their imported complaints",
        ON_PRACTITIONERS,
        LIVE,
        lead="Confirm only what the earlier system's records show.",
        decides=True,
        on_what_was_seen=True,
    ),
    "extend": Move(
        "Give more time",
        "Now due by {due}",
        [CME, REFERRAL],
        [State.STUDYING, State.AWAITING_REPLY],
        needs={"due": "Due by", **_REASON},
        aside=True,
    ),
    "assign": Move(
        "Assign", "Assigned to {owner}", EVERY_KIND, LIVE, needs={"owner": "Owner"}, aside=True
    ),
    "note": Move(
        "Add a note", "Note", EVERY_KIND, list(State), None, {"text": "Note"}, _FILE, aside=True
    ),
    "cancel": Move(
        "Cancel",
        "Cancelled",
        EVERY_KIND,
        LIVE,
        State.CANCELLED,
        _REASON,
        lead="Any letter that has not gone is withdrawn.",
        decides=True,
        aside=True,
    ),
}


def out_of_turn(intervention: Intervention, move: Move) -> str | None:
    kind = intervention.get_tier_display()
    if intervention.tier not in move.kinds:
        return f"“{move.label}” is no step of this kind of intervention ({kind})."
    if intervention.state not in move.start:
        return f"“{move.label}” is not possible at this stage: {intervention.stage.lower()}."
    return None


def in_turn(intervention: Intervention, actor: Actor) -> dict[str, Move]:
    """Those that suit its state, and the actor's role."""
    return {
        name: move
        for name, move in MOVES.items()
        if actor.can(move.permission(intervention.kind)) and not out_of_turn(intervention, move)
    }
