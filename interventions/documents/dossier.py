"""The records that a referral's evidence pack may draw on, each list earliest first."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from accounts.models import User
from core.permissions import Actor
from correspondence.kinds import Kind
from interventions import telling
from interventions.documents.wording import name_of
from interventions.models import Correction, Decision, Dispute, Intervention, Missive, Step
from practitioners.models import Practitioner

NOTE, WELLBEING = "note", "wellbeing"


class Taken(NamedTuple):
    """As much of a step as may leave the agency."""

    action: str
    at: datetime
    author: str
    title: str
    text: str = ""
    file_name: str = ""


@dataclass(frozen=True)
class Dossier:
    actor: Actor
    intervention: Intervention

    @cached_property
    def person(self) -> Practitioner:
        record = Practitioner.objects.get(pk=self.intervention.subject.pk)
        return record.merged_into or record

    @cached_property
    def decisions(self) -> list[Decision]:
        behind = Decision.objects.filter(interventions=self.intervention)
        return list(behind.select_related("version", "pattern", "decided_by"))

    @cached_property
    def parts(self) -> list[telling.Part]:
        return telling.parts(self.person, self.intervention.complaint_ids)

    @cached_property
    def letters(self) -> list[Missive]:
        sent = self.intervention.letters.exclude(sent_on=None).defer("copy")
        return list(sent.select_related("approved_by").order_by("id"))

    @cached_property
    def notice(self) -> Missive | None:
        return next((m for m in reversed(self.letters) if m.kind == Kind.REFERRAL_NOTICE), None)

    @cached_property
    def unasked(self) -> list[telling.Part]:
        unasked = self.intervention.unasked
        return [part for part in self.parts if part.complaint.pk in unasked]

    @cached_property
    def steps(self) -> list[Taken]:
        steps = list(self.intervention.steps.exclude(action=NOTE).order_by("id"))
        authors = User.objects.filter(username__in={step.author for step in steps})
        names = {user.username: name_of(user) for user in authors}
        return [_taken(step, names.get(step.author, step.author)) for step in steps]

    def latest(self, action: str) -> Taken | None:
        return next((step for step in reversed(self.steps) if step.action == action), None)

    @property
    def approval(self) -> Taken | None:
        return self.latest("approve") if self.intervention.approved_by else None

    @cached_property
    def disputes(self) -> list[Dispute]:
        theirs = Dispute.objects.visible_to(self.actor).about(self.person)
        return list(theirs.select_related("answered_by").order_by("id"))

    @cached_property
    def corrections(self) -> list[Correction]:
        return list(self.intervention.corrections.select_related("answered_by").order_by("id"))

    @cached_property
    def earlier(self) -> list[Intervention]:
        records = Practitioner.objects.records_of([self.person.pk])
        theirs = Intervention.objects.visible_to(self.actor).filter(practitioner__in=records)
        return list(theirs.filter(pk__lt=self.intervention.pk).order_by("id"))


def _taken(step: Step, author: str) -> Taken:
    if step.action == WELLBEING:
        return Taken(step.action, step.at, author, "Wellbeing check done")
    return Taken(step.action, step.at, author, step.title, step.text, step.file_name)
