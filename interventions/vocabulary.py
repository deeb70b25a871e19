"""The states that an intervention passes through, and how one can end."""

from django.db import models

REVIEW, LETTER, CME, REFERRAL, FOLLOW_UP = "review", "letter", "cme", "referral", "follow_up"


class State(models.TextChoices):
    REVIEWING = "reviewing", "Being reviewed"
    PROPOSED = "proposed", "Wellbeing check due"
    DRAFTING = "drafting", "Letter to approve"
    SENDING = "sending", "Letter to send"
    STUDYING = "studying", "Awaiting evidence"
    EVIDENCE_IN = "evidence_in", "Evidence to assess"
    AWAITING_REPLY = "awaiting_reply", "Awaiting their reply"
    REPLIED = "replied", "Awaiting a second supervisor"
    APPROVED = "approved", "Approved, to be sent on"
    REFERRED = "referred", "With the regulator"
    ARRANGING = "arranging", "To be arranged"
    ARRANGED = "arranged", "Awaiting contact"
    COMPLETED = "completed", "Completed"
    CANCELLED = "cancelled", "Cancelled"


ENDED = [State.COMPLETED.value, State.CANCELLED.value]
FOR_A_SUPERVISOR = [
    State.REVIEWING,
    State.PROPOSED,
    State.DRAFTING,
    State.EVIDENCE_IN,
    State.REPLIED,
]
_WRITING: dict[str, str] = {State.DRAFTING: "Approve the letter", State.SENDING: "Send it"}
# Each kind's stages in order, when nothing goes back.
COURSES: dict[str, dict[str, str]] = {
    REVIEW: {State.REVIEWING: "Record a finding"},
    LETTER: {**_WRITING},
    CME: {**_WRITING, State.STUDYING: "Their evidence", State.EVIDENCE_IN: "Assess it"},
    REFERRAL: {
        State.PROPOSED: "Wellbeing check",
        State.DRAFTING: "Approve the notice",
        State.SENDING: "Send it",
        State.AWAITING_REPLY: "Their reply",
        State.REPLIED: "Second supervisor",
        State.APPROVED: "Refer",
        State.REFERRED: "Outcome",
    },
    FOLLOW_UP: {State.ARRANGING: "Arrange it", State.ARRANGED: "Confirm contact"},
}

SERVICES = {"gp": "General practitioner", "social_work": "Social work", "pharmacy": "Pharmacy"}
REGULATOR_OUTCOMES = {
    "no_action": "No further action",
    "caution": "Caution or reprimand",
    "undertaking": "Undertaking",
    "conditions": "Conditions on registration",
    "suspended": "Suspended",
    "deregistered": "Registration cancelled",
    "other": "Another outcome",
}
RESULTS = {
    "no_concern": "Closed after review",
    "raised": "Raised to a higher tier",
    "sent": "Letter sent",
    "passed": "Course completed",
    "not_done": "Course not completed",
    "contacted": "Contact confirmed",
    "died": "The patient died",
    **REGULATOR_OUTCOMES,
}

MAX_NAME_LENGTH = 200  # of a topic, or of a regulator
PACK = "pack"  # the action of the step whose file is a referral's evidence pack
