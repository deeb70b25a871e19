"""The supervisors' and the coordinator's routine: working the queues."""

from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from interventions.models import Decision, Flag
from interventions.models.flags import Outcome
from interventions.services import batches
from interventions.services.decisions import decide_flag, other_tiers
from interventions.vocabulary import FOLLOW_UP, LETTER
from operations.demo.courses import carry_out
from operations.demo.diary import Story
from operations.demo.office import Office

DEFERRED_FOR = timedelta(days=42)
SHARES = {
    Outcome.ACCEPTED: 58,
    Outcome.DISMISSED: 18,
    Outcome.LOWERED: 11,
    Outcome.DEFERRED: 8,
    Outcome.RAISED: 5,
}
REASONS: dict[str, list[str]] = {
    Outcome.ACCEPTED: [
        "Read the file. The tier is a fair response to this record.",
        "The latest complaint is specific and credible. The usual step applies.",
        "Nothing on the file argues for a different response.",
    ],
    Outcome.RAISED: [
        "The latest complaint is graver than the score shows.",
        "The employer has reported a like concern.",
    ],
    Outcome.LOWERED: [
        "They have already acted on the complaint, unprompted.",
        "The points owe more to their specialty than to anything that they did.",
    ],
    Outcome.DEFERRED: [
        "Wait for the assessment of the latest complaint.",
        "They are on extended leave. Look again when they are back.",
    ],
    Outcome.DISMISSED: [
        "The complaint is about the clinic's systems, and not about their own conduct.",
        "A misunderstanding, settled with the patient at the time.",
        "Their college is already dealing with it.",
    ],
}
FOLLOWED_UP_SHARE = 0.55
FOLLOWED_UP = [
    "Lives alone, and goes home on several new medicines.",
    "Several conditions, and no recent contact with a GP.",
    "The family is worried about coping at home.",
]
NOT_FOLLOWED_UP = ["The outpatient clinic will see them this week.", "Community nursing is booked."]
DEALT_WITH = "This history was dealt with under the earlier system."
BULK_SIZE = 12


def decide(
    office: Office, actor: User, flag: Flag, outcome: Outcome, reason: str = "", tier: str = ""
) -> Decision:
    return decide_flag(
        actor=actor,
        flag_id=flag.pk,
        revision=flag.revision,
        outcome=outcome,
        reason=reason or office.chance.choice(REASONS[outcome]),
        tier=tier,
        until=timezone.localdate() + DEFERRED_FOR if outcome is Outcome.DEFERRED else None,
    )


def work_off_the_backlog(office: Office, cast: Collection[str]) -> Story:
    """The riskiest letters go in bulk. The foot of the queues is never reached."""
    yield 3
    actor = office.supervisor
    backlog = Flag.objects.visible_to(actor).filter(backlog=True, episode=None)
    plain = backlog.plain_for(actor).filter(tier=LETTER)
    chosen = plain.exclude(practitioner__registration_number__in=cast)[:BULK_SIZE]
    batch = batches.start_batch(
        actor=actor,
        seen={flag.pk: flag.revision for flag in chosen},
        reason="Imported history. A letter is the usual first step.",
        approve=True,
        confirm_told=True,
    )
    batches.run(batch.pk)
    for item in batch.items.order_by("pk"):
        if item.intervention_id:
            office.diary.begin(carry_out(office, item.intervention_id))
    in_cast = backlog.filter(practitioner__registration_number__in=cast)
    others = list(backlog.open().exclude(pk__in=in_cast).values_list("pk", flat=True))
    for pk in [*in_cast.values_list("pk", flat=True), *others[: len(others) * 3 // 4]]:
        yield int(office.happens(0.25))
        if flag := backlog.open().filter(pk=pk).first():
            decide(
                office,
                office.chance.choice(office.supervisors),
                flag,
                Outcome.DISMISSED,
                DEALT_WITH,
            )


def supervise(office: Office, cast: Collection[str]) -> Story:
    """The cast's flags are left to their own scenes."""
    while True:
        yield office.chance.randint(3, 7)
        actor = office.chance.choice(office.supervisors)
        waiting = Flag.objects.visible_to(actor).waiting().filter(backlog=False, episode=None)
        for flag in waiting.exclude(practitioner__registration_number__in=cast):
            if not flag.withheld and office.happens(0.7):
                _start(office, _weigh(office, actor, flag))


def _weigh(office: Office, actor: User, flag: Flag) -> Decision:
    if flag.held_because:
        return decide(office, actor, flag, Outcome.DISMISSED, "The score has left this tier.")
    (outcome,) = office.chance.choices(list(SHARES), list(SHARES.values()))
    if tiers := list(other_tiers(flag, outcome)):
        nearest = tiers[0] if outcome is Outcome.RAISED else tiers[-1]
        return decide(office, actor, flag, outcome, tier=nearest)
    moves_tier = outcome in {Outcome.RAISED, Outcome.LOWERED}
    return decide(office, actor, flag, Outcome.ACCEPTED if moves_tier else outcome)


def work_the_follow_ups(office: Office, imported: Collection[str]) -> None:
    actor = office.coordinator
    waiting = Flag.objects.visible_to(actor).waiting().filter(tier=FOLLOW_UP).with_subjects()
    for flag in waiting.filter(episode__episode_id__among=imported).exclude(
        episode__discharged=None
    ):
        if flag.held_because:
            decide(office, actor, flag, Outcome.DISMISSED, flag.held_because)
        elif office.happens(FOLLOWED_UP_SHARE):
            reason = office.chance.choice(FOLLOWED_UP)
            _start(office, decide(office, actor, flag, Outcome.ACCEPTED, reason))
        else:
            decide(office, actor, flag, Outcome.DISMISSED, office.chance.choice(NOT_FOLLOWED_UP))


def _start(office: Office, decision: Decision) -> None:
    """One that the decision only joined has a story already."""
    if decision.tier and (started := decision.interventions.get()).decisions.count() == 1:
        office.diary.begin(carry_out(office, started.pk))
