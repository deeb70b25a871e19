"""Takes the steps in `moves.py`."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Min, Q
from django.utils import timezone
from django.utils.formats import date_format

from accounts.models import User
from complaints.services.steps import A_SECOND_CLICK
from core.errors import Conflict
from core.permissions import Actor, Can, require
from core.validators import not_one_of
from correspondence.notices import notify
from interventions import holds, telling, tracing
from interventions.documents import pack
from interventions.models import Decision, Intervention
from interventions.moves import MOVES, Move, out_of_turn
from interventions.planning import PATIENT_DIED, patient_died
from interventions.services import corrections
from interventions.services.sending import courier
from interventions.services.starting import start_or_join
from interventions.services.steps import (
    WITHHELD,
    enter,
    locked,
    record_step,
    require_seen,
    staff_for,
    tell_staff,
)
from interventions.vocabulary import PACK, REGULATOR_OUTCOMES, SERVICES, State
from scoring.calculation import calculate
from scoring.engine.tiers import TIERS, rank

Values = dict[str, Any]

LATEST_DUE = timedelta(days=731)
STORED = ["topic", "due", "service", "owner", "regulator"]
LABELS = {"tier": TIERS, "service": SERVICES, "result": REGULATOR_OUTCOMES}
# In these the next step is the agency's own, so the practitioner's deadline is over.
NOTHING_DUE = {State.DRAFTING, State.EVIDENCE_IN, State.REPLIED}


@transaction.atomic
def take_step(
    *, actor: User, intervention_id: int, action: str, revision: int | None = None, **given: Any
) -> Intervention:
    """`given` holds what the move asks for."""
    intervention, move = locked(actor, intervention_id), MOVES[action]
    require(actor, move.permission(intervention.kind))
    if problem := out_of_turn(intervention, move) or obstacle(actor, intervention, action):
        raise Conflict(problem)
    if move.adverse and (hold := holds.certain(intervention)):
        raise Conflict(hold)
    if move.on_what_was_seen:
        require_seen(intervention, revision)
    values = _checked(intervention, move, given)
    title, text = _title(move, values), values.get("text", "")
    if _just_done(actor, intervention, title, values):
        return intervention

    changes = {name: values[name] for name in STORED if name in values}
    if move.end:
        changes["approved_by"] = _approver(actor, intervention, move.end)
        changes |= {"due": None} if move.end in NOTHING_DUE else {}
        courier.withdraw_outstanding(actor, intervention, f"Overtaken: {title.lower()}.")
    state = move.end or State(intervention.state)
    if state != intervention.state or changes:
        enter(intervention, state, values.get("result", move.result), **changes)
    record_step(actor, intervention, action, title, text=text, file=values.get("file"))
    if follow := _EFFECTS.get(action):
        follow(actor, intervention, values)
    return intervention


def obstacle(actor: Actor, intervention: Intervention, action: str) -> str | None:
    """Why a step that is in turn still cannot be taken, holds apart."""
    due, practitioner = intervention.due, intervention.practitioner
    if intervention.withheld and action != "cancel":
        return WITHHELD
    match action:
        case "approve" if actor == intervention.started_by:
            return "You proposed this referral, so another supervisor must approve it."
        case "approve" if not _proposed_by_another(actor, intervention):
            return "All that is left of it was your own proposal, so another must approve it."
        case "approve" | "refer" if intervention.unasked:
            return "It has a complaint that they have not been asked about. Send a further notice."
        case "resume" if Intervention.objects.live().filter(episode=intervention.episode).exists():
            return "Another follow-up of this stay is under way."
        case "no_reply" if due and due >= timezone.localdate():
            return f"They have until the end of {date_format(due)} to reply."
        case "review" if not intervention.corrections.filter(answered_at=None).exists():
            return "There is no change to review."
        case "confirm_told" if practitioner and not telling.confirmable(
            telling.parts(practitioner, intervention.complaint_ids)
        ):
            return "There is no imported complaint of which they have not been told."
        case "arrange" | "resume" if patient_died([intervention.subject_id]):
            return PATIENT_DIED
    return None


def _proposed_by_another(actor: Actor, referral: Intervention) -> bool:
    """The decisions that it started with are the proposal of whoever started it."""
    own = Q(decided_by__username=actor.username, decided_at__gt=referral.started_at)
    theirs = referral.decisions.exclude(own).values_list("complaint_ids", flat=True)
    return not referral.basis or any(set(ids) & set(referral.complaint_ids) for ids in theirs)


def choices(intervention: Intervention, name: str) -> dict[str, str]:
    if name == "owner":
        return {user.username: user.username for user in staff_for(intervention)}
    if name == "tier":
        tiers = intervention.kind.tiers.items()
        return {tier: label for tier, label in tiers if rank(tier) > rank(intervention.tier)}
    return dict(LABELS[name])


def _checked(intervention: Intervention, move: Move, given: Values) -> Values:
    values = {name: value for name, value in given.items() if value}
    problems = {name: "This step needs it." for name in move.needs if name not in values}
    for name, value in values.items():
        if problem := _problem(intervention, move, name, value):
            problems[name] = problem
    if problems:
        raise ValidationError(problems)
    if "owner" in values:
        values["owner"] = User.objects.get(username=values["owner"])
    return values


def _problem(intervention: Intervention, move: Move, name: str, value: Any) -> str | None:
    today = timezone.localdate()
    if name not in move.asks:
        return "This step does not take it."
    if name in {*LABELS, "owner"} and value not in (possible := choices(intervention, name)):
        return not_one_of(value, possible)
    if name == "on" and not (first := _earliest_day(intervention, move)) <= value <= today:
        return f"Give a day from {date_format(first)}, the stage before this, to today."
    if name == "due" and not today <= value <= today + LATEST_DUE:
        return "Give a day from today, and within two years."
    if name == "due" and move is MOVES["extend"] and value <= (intervention.due or date.min):
        return "Give a later day than the present one."
    return None


def _earliest_day(intervention: Intervention, move: Move) -> date:
    if intervention.approved_by_id and move.end is not State.REPLIED:
        return timezone.localdate(intervention.steps.filter(action="approve").latest("pk").at)
    first_sent: date | None = intervention.letters.aggregate(day=Min("sent_on"))["day"]
    return first_sent or timezone.localdate(intervention.started_at)


def _title(move: Move, values: Values) -> str:
    days = {name: date_format(value) for name, value in values.items() if isinstance(value, date)}
    labels = {name: LABELS[name][values[name]] for name in LABELS if name in values}
    return move.title.format_map(values | days | labels)


def _just_done(actor: User, intervention: Intervention, title: str, values: Values) -> bool:
    last, name = intervention.steps.latest("pk"), getattr(values.get("file"), "name", "")
    this = (actor.username, title, values.get("text", ""), name)
    recent = last.at > timezone.now() - A_SECOND_CLICK
    return recent and (last.author, last.title, last.text, last.file_name) == this


def _approver(actor: User, intervention: Intervention, state: State) -> User | None:
    """An approval lapses when the referral goes back a stage."""
    if state is State.APPROVED:
        return actor
    return None if state in {State.DRAFTING, State.REPLIED} else intervention.approved_by


def _raise(actor: User, intervention: Intervention, values: Values) -> None:
    decisions = list(Decision.objects.filter(interventions=intervention).select_related("flag"))
    raised = start_or_join(actor, values["tier"], decisions, values["text"])
    # Any fall in the score since those decisions has been reviewed, or this would have been held.
    for drift in tracing.drifts([raised], calculate(raised.kind, [raised.subject_id])):
        raised.score_tier = drift.score_tier
        raised.save(update_fields=["score_tier"])


def _call_a_second_supervisor(actor: User, intervention: Intervention, values: Values) -> None:
    others = set(staff_for(intervention, Can.DECIDE_PRACTITIONER_FLAGS)) - {intervention.started_by}
    notify(actor, others, "A referral needs a second supervisor.", intervention.get_absolute_url())


def _keep_the_pack(actor: User, intervention: Intervention, values: Values) -> None:
    file = ContentFile(
        pack.render(actor, intervention, final=True), f"referral-{intervention.pk}-evidence.pdf"
    )
    record_step(actor, intervention, PACK, "Evidence pack made", file=file)
    tell_staff(actor, intervention, "A referral is approved, and ready to be sent.")


def _tell_the_owner(actor: User, intervention: Intervention, values: Values) -> None:
    text = "An intervention was assigned to you."
    notify(actor, [intervention.owner], text, intervention.get_absolute_url())


def _confirm_told(actor: User, intervention: Intervention, values: Values) -> None:
    if person := intervention.practitioner:
        telling.confirm(actor, telling.parts(person, intervention.complaint_ids))


def _answer_corrections(actor: User, intervention: Intervention, values: Values) -> None:
    corrections.answer(actor, intervention, values["text"])


_EFFECTS: dict[str, Callable[[User, Intervention, Values], None]] = {
    "raise": _raise,
    "evidence": lambda actor, row, _: tell_staff(actor, row, "Evidence of CME has come in."),
    "reply": _call_a_second_supervisor,
    "no_reply": _call_a_second_supervisor,
    "approve": _keep_the_pack,
    "arrange": _tell_the_owner,
    "assign": _tell_the_owner,
    "confirm_told": _confirm_told,
    "review": _answer_corrections,
    "cancel": _answer_corrections,
}
