"""All that rests on a complaint, or once did, as far as a given person may see."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from django.db import models
from django.db.models import Exists, QuerySet

from complaints.letters.models import Letter
from complaints.models import Complaint
from core.permissions import Actor
from correspondence.issued import Delivery
from interventions.models import (
    Correction,
    Decision,
    Flag,
    Ground,
    Intervention,
    Missive,
    Statement,
)
from interventions.models.flags import WITHHELD
from practitioners.models import Practitioner


class Sort(models.TextChoices):
    FLAG = "flag"
    DECISION = "decision"
    INTERVENTION = "intervention"
    MISSIVE = "missive", "Intervention's letter"
    LETTER = "letter", "Case's letter"
    STATEMENT = "statement"


@dataclass(frozen=True)
class Dependant:
    kind: Sort
    id: int
    title: str
    url: str
    practitioner: Practitioner | None
    at: datetime
    standing: str
    live: bool = False  # more may yet come of it
    rests_now: bool = True
    sent_on: date | None = None
    corrections: Sequence[str] = ()  # those not yet answered

    @property
    def unsent(self) -> bool:
        return self.live and self.kind in {Sort.MISSIVE, Sort.LETTER}


def anything_rests_on(complaint: Complaint) -> bool:
    """One query, on three indexes. Decisions, interventions and their letters all have a flag."""
    return Complaint.objects.filter(
        Exists(Ground.objects.filter(complaint=complaint))
        | Exists(Statement.complaints.through.objects.filter(complaint=complaint))
        | Exists(Letter.objects.filter(entry__complaint=complaint)),
        pk=complaint.pk,
    ).exists()


def trace(actor: Actor, complaint: Complaint) -> list[Dependant]:
    """Earliest first. The caller has checked that the actor may see the complaint."""
    grounded = Ground.objects.filter(complaint=complaint).values("flag")
    flags = Flag.objects.visible_to(actor).filter(pk__in=grounded).select_related("practitioner")
    on_flags = Decision.objects.filter(flag__in=grounded).select_related("decided_by")
    decisions = [each for each in on_flags if complaint.pk in each.complaint_ids]
    found = [
        *_flags(complaint, flags, decisions),
        *_interventions(actor, complaint, decisions),
        *_case_letters(actor, complaint),
        *_statements(actor, complaint),
    ]
    return sorted(found, key=lambda each: each.at)


def _flags(
    complaint: Complaint, flags: QuerySet[Flag], decisions: list[Decision]
) -> Iterator[Dependant]:
    for flag in flags:
        url = flag.get_absolute_url()
        yield Dependant(
            kind=Sort.FLAG,
            id=flag.pk,
            title=f"{flag.get_tier_display()} flag",
            url=url,
            practitioner=flag.practitioner,
            at=flag.opened_at,
            standing="Held" if flag.is_open and flag.held_because else flag.get_status_display(),
            live=flag.is_open,
            rests_now=complaint.pk in flag.complaint_ids,
        )
        for decision in (each for each in decisions if each.flag_id == flag.pk):
            title = f"Decision on a score of {decision.score_in_words}"
            yield Dependant(
                kind=Sort.DECISION,
                id=decision.pk,
                title=title,
                url=url,
                practitioner=flag.practitioner,
                at=decision.decided_at,
                standing=f"{decision.outcome.capitalize()} by {decision.decided_by}",
            )


def _interventions(
    actor: Actor, complaint: Complaint, decisions: list[Decision]
) -> Iterator[Dependant]:
    links = Intervention.decisions.through.objects.filter(decision__in=decisions)
    following = Intervention.objects.visible_to(actor).filter(pk__in=links.values("intervention"))
    interventions = {each.pk: each for each in following.select_related("practitioner")}
    unanswered = Correction.objects.filter(intervention__in=interventions, answered_at=None)
    corrections = defaultdict(list)
    for pk, what in unanswered.order_by("id").values_list("intervention", "what"):
        corrections[pk].append(WITHHELD if interventions[pk].withheld else what)
    for pk, each in interventions.items():
        title = f"Intervention: {each.get_tier_display()}"
        yield Dependant(
            kind=Sort.INTERVENTION,
            id=pk,
            title=title,
            url=each.get_absolute_url(),
            practitioner=each.practitioner,
            at=each.started_at,
            standing=each.get_result_display() or each.get_state_display(),
            live=each.is_live,
            rests_now=complaint.pk in each.complaint_ids,
            corrections=corrections[pk],
        )
    for missive in Missive.objects.visible_to(actor).filter(intervention__in=interventions):
        if str(complaint.pk) in missive.basis:
            yield _letter(
                Sort.MISSIVE, missive, interventions[missive.intervention_id].practitioner
            )


def _case_letters(actor: Actor, complaint: Complaint) -> Iterator[Dependant]:
    letters = Letter.objects.visible_to(actor).filter(entry__complaint=complaint)
    for letter in letters.select_related("addressee"):
        yield _letter(Sort.LETTER, letter, letter.addressee)


def _letter(kind: Sort, letter: Letter | Missive, to: Practitioner | None) -> Dependant:
    return Dependant(
        kind=kind,
        id=letter.pk,
        title=str(letter),
        url=letter.get_absolute_url(),
        practitioner=to,
        at=letter.issued_at,
        standing=letter.get_delivery_display(),
        live=letter.sent_on is None and letter.delivery != Delivery.WITHDRAWN,
        sent_on=letter.sent_on,
    )


def _statements(actor: Actor, complaint: Complaint) -> Iterator[Dependant]:
    statements = Statement.objects.visible_to(actor).filter(complaints=complaint)
    for each in statements.select_related("practitioner", "issued_by"):
        url = f"{each.practitioner.get_absolute_url()}#challenges"
        yield Dependant(
            kind=Sort.STATEMENT,
            id=each.pk,
            title="Statement of their score",
            url=url,
            practitioner=each.practitioner,
            at=each.issued_at,
            standing=f"Issued by {each.issued_by}",
        )
