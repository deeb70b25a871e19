"""A case's statuses, and the one table of the moves between them."""

from typing import NamedTuple

from django.db import models


class Status(models.TextChoices):
    RECEIVED = "received", "New"
    ASSESSING = "assessing", "Being assessed"
    INVESTIGATING = "investigating", "Being investigated"
    AWAITING_REPLY = "awaiting_reply", "Awaiting a reply"
    CLOSED = "closed", "Closed"


STAGES = {status.value: status.label for status in Status if status is not Status.CLOSED}


class Move(NamedTuple):
    label: str
    needs_reason: bool = False


_CLOSE = Move("Close the case")

TRANSITIONS: dict[Status, dict[Status, Move]] = {
    Status.RECEIVED: {Status.ASSESSING: Move("Start the assessment"), Status.CLOSED: _CLOSE},
    Status.ASSESSING: {
        Status.INVESTIGATING: Move("Investigate"),
        Status.AWAITING_REPLY: Move("Wait for a reply"),
        Status.CLOSED: _CLOSE,
    },
    Status.INVESTIGATING: {Status.AWAITING_REPLY: Move("Wait for a reply"), Status.CLOSED: _CLOSE},
    Status.AWAITING_REPLY: {
        Status.ASSESSING: Move("Go on assessing"),
        Status.INVESTIGATING: Move("Investigate"),
        Status.CLOSED: _CLOSE,
    },
    Status.CLOSED: {Status.ASSESSING: Move("Reopen", needs_reason=True)},
}

# Reaching one of these is what ends the assessment.
PAST_ASSESSMENT = {Status.INVESTIGATING, Status.CLOSED}
