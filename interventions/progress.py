"""Where an intervention stands, and what a given person can do next."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from core.permissions import Actor, Can
from interventions import holds, telling
from interventions.drafting import Draft
from interventions.models import Correction, Decision, Intervention, Missive, Step
from interventions.moves import Move, in_turn
from interventions.services import courses
from interventions.vocabulary import COURSES, PACK, State

# Offered only when there is something to do, because they are seldom needed.
WHEN_POSSIBLE = {"review", "confirm_told"}


class Offer(NamedTuple):
    action: str
    move: Move
    obstacle: str | None
    leads_on: bool  # it is what the intervention is waiting for


@dataclass(frozen=True)
class Position:
    actor: Actor
    intervention: Intervention

    @cached_property
    def hold(self) -> str | None:
        return holds.known(self.intervention) if self.intervention.is_live else None

    @cached_property
    def offers(self) -> list[Offer]:
        found = [
            Offer(action, move, self._obstacle(action, move), self._leads_on(move))
            for action, move in in_turn(self.intervention, self.actor).items()
        ]
        found.sort(key=lambda each: not each.leads_on)
        return [each for each in found if not (each.obstacle and each.action in WHEN_POSSIBLE)]

    @property
    def stages(self) -> list[tuple[str, str]]:
        """Each stage's name, and whether it is `done`, `current` or still `ahead`."""
        course, state = COURSES[self.intervention.tier], self.intervention.state
        if state == State.CANCELLED:
            return []
        here = len(course) if state == State.COMPLETED else list(course).index(state)
        return [
            (name, "done" if place < here else "current" if place == here else "ahead")
            for place, name in enumerate(course.values())
        ]

    @cached_property
    def steps(self) -> list[Step]:
        return [] if self.intervention.withheld else list(self.intervention.steps.order_by("-id"))

    @cached_property
    def letters(self) -> list[Missive]:
        letters = self.intervention.letters.defer("copy").order_by("-id")
        return [] if self.intervention.withheld else list(letters)

    @cached_property
    def corrections(self) -> list[Correction]:
        """The unanswered ones."""
        waiting = self.intervention.corrections.filter(answered_at=None).order_by("id")
        return [] if self.intervention.withheld else list(waiting)

    @cached_property
    def decisions(self) -> list[Decision]:
        return list(
            Decision.objects.filter(interventions=self.intervention).select_related(
                "version", "decided_by"
            )
        )

    @cached_property
    def parts(self) -> list[telling.Part]:
        row = self.intervention
        if row.withheld or row.practitioner is None:
            return []
        return telling.parts(row.practitioner, row.complaint_ids)

    @property
    def outstanding(self) -> Missive | None:
        return next((each for each in self.letters if each.awaits_sending or each.under_way), None)

    @property
    def draft(self) -> Draft | None:
        """The letter that the person can write now."""
        possible = self.actor.can(Can.CARRY_OUT) and not self.intervention.withheld
        return Draft.needed_by(self.intervention) if possible and not self.outstanding else None

    @property
    def untold(self) -> str | None:
        before_a_letter = self.intervention.state in {State.PROPOSED, State.DRAFTING}
        return telling.untold(self.parts) if before_a_letter else None

    @property
    def pack(self) -> Step | None:
        """The evidence pack, while the approval that made it stands."""
        packs = (step for step in self.steps if step.action == PACK)
        return next(packs, None) if self.intervention.approved_by_id else None

    def _obstacle(self, action: str, move: Move) -> str | None:
        obstacle = courses.obstacle(self.actor, self.intervention, action)
        return obstacle or (self.hold if move.adverse else None)

    def _leads_on(self, move: Move) -> bool:
        course = [*COURSES[self.intervention.tier], State.COMPLETED, State.CANCELLED]
        onwards = move.end in course[course.index(self.intervention.state) + 1 :]
        return onwards or move.on_what_was_seen
