"""The steps that a person takes on a draft. Pages and the API offer the same ones."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import Http404

from core.permissions import Actor, Can
from governance import approval
from governance.forms import ReasonedStepForm, ScheduleForm, StepForm
from governance.models import Proposal, Stage


@dataclass(frozen=True)
class Step:
    label: str
    lead: str
    take: Callable[..., Proposal]
    offered_at: set[Stage]
    form: type[StepForm] = StepForm
    forward: bool = True  # towards being in force, so its page shows the effect first


STEPS = {
    "submit": Step(
        "Submit for approval",
        "It cannot be edited while it waits for an administrator who has not worked on it.",
        approval.submit,
        {Stage.DRAFT},
        ReasonedStepForm,
    ),
    "approve": Step(
        "Approve",
        "Approval fixes its content for good. No score moves until it is started.",
        approval.approve,
        {Stage.SUBMITTED},
    ),
    "send-back": Step(
        "Send back",
        "It becomes a draft again, and its authors see your reason.",
        approval.send_back,
        {Stage.SUBMITTED},
        ReasonedStepForm,
        forward=False,
    ),
    "start": Step(
        "Start today",
        "Everyone is rescored in the background. Earlier scores, decisions and letters stand.",
        approval.start,
        {Stage.APPROVED, Stage.SCHEDULED},
    ),
    "schedule": Step(
        "Schedule",
        "On that day it becomes the active version, and everyone is rescored.",
        approval.schedule,
        {Stage.APPROVED, Stage.SCHEDULED},
        ScheduleForm,
    ),
    "unschedule": Step(
        "Unschedule",
        "It stays approved, with no start date.",
        approval.unschedule,
        {Stage.SCHEDULED},
        forward=False,
    ),
    "discard": Step(
        "Discard",
        "It stays on record, and can never be started.",
        approval.discard,
        {Stage.DRAFT, Stage.SUBMITTED, Stage.APPROVED, Stage.SCHEDULED},
        forward=False,
    ),
}


def step_named(name: str) -> Step:
    if name not in STEPS:
        raise Http404(f"The steps are {', '.join(STEPS)}.")
    return STEPS[name]


def obstacle(actor: Actor, proposal: Proposal, step: Step) -> str:
    """Why a step is not offered, or blank. Its service has the last word."""
    if proposal.stage not in step.offered_at:
        return f"This step is not open: the draft's stage is now “{proposal.stage}”."
    if step.take is approval.approve and not approval.may_approve(actor, proposal):
        return approval.OWN_WORK
    return ""


def open_steps(actor: Actor, proposal: Proposal) -> dict[str, Step]:
    if not actor.can(Can.MANAGE_SCORECARDS):
        return {}
    return {name: step for name, step in STEPS.items() if not obstacle(actor, proposal, step)}
