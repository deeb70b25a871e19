"""Drafting and approving an intervention's letter."""

import hashlib

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import User
from audit.models import Verb
from complaints.letters.drafting import signature
from complaints.models import Respondent
from core.errors import Conflict, Refused
from core.permissions import Actor, Can, require
from core.saving import save
from correspondence import pdf, placeholders
from correspondence.kinds import FIELDS, Kind
from correspondence.sheet import Sheet
from interventions import holds
from interventions.drafting import Draft
from interventions.models import Intervention, Missive
from interventions.services.sending import courier
from interventions.services.steps import WITHHELD, enter, locked, record_step, require_seen
from interventions.vocabulary import State


def draft_for(actor: Actor, intervention: Intervention) -> Draft:
    require(actor, Can.CARRY_OUT)
    if intervention.withheld:
        raise Conflict(WITHHELD)
    if Missive.objects.filter(intervention=intervention).outstanding().exists():
        raise Conflict("Its letter is approved already. Send that one, or withdraw it.")
    if (draft := Draft.needed_by(intervention)) is None:
        raise Conflict(f"It needs no letter at this stage: {intervention.stage.lower()}.")
    return draft


def approver(draft: Draft) -> Can:
    """A reminder only carries out what a supervisor has approved."""
    return Can.CARRY_OUT if draft.kind is Kind.CME_REMINDER else Can.DECIDE_PRACTITIONER_FLAGS


def preview_letter(*, actor: Actor, draft: Draft, **given: str) -> Sheet:
    """`given` is a subject, a body or both. It refuses whatever wording approval would."""
    wording = draft.wording | given
    problems = {n: placeholders.problem(text, FIELDS[draft.kind]) for n, text in wording.items()}
    if any(problems.values()):
        raise ValidationError({name: problem for name, problem in problems.items() if problem})
    sheet = draft.sheet(actor, **wording)
    rows = Respondent.objects.visible_to(actor).about([draft.practitioner.scored_id])
    signer = signature(actor)
    if leak := draft.leak(sheet.subject, sheet.body, signer, rows.select_related("complaint")):
        raise Refused(f"{leak} Take it out.")
    pdf.check(sheet)
    return sheet


@transaction.atomic
def save_draft(*, actor: User, intervention_id: int, revision: int, **given: str) -> Intervention:
    intervention = locked(actor, intervention_id)
    draft = draft_for(actor, intervention)
    require_seen(intervention, revision)
    preview_letter(actor=actor, draft=draft, **given)
    if (wording := draft.wording | given) != draft.wording:
        intervention.draft_subject, intervention.draft_body = wording["subject"], wording["body"]
        intervention.save(update_fields=["draft_subject", "draft_body"])
        record_step(actor, intervention, "draft", "Draft of the letter saved", detail=wording)
    return intervention


@transaction.atomic
def approve_letter(
    *, actor: User, intervention_id: int, revision: int, by_email: bool = False, **given: str
) -> Missive:
    intervention = locked(actor, intervention_id)
    draft = draft_for(actor, intervention)
    require(actor, approver(draft))
    require_seen(intervention, revision)
    if problem := holds.certain(intervention) or draft.obstacle:
        raise Conflict(problem)
    sheet = preview_letter(actor=actor, draft=draft, **given)
    letter = Missive(intervention=intervention, approved_by=actor, copy=pdf.render(sheet))
    content = {name: getattr(sheet, name) for name in ["recipient", "address", "subject", "body"]}
    grounds = {"kind": draft.kind.value, "basis": intervention.basis, "terms": draft.terms}
    save(letter, {**content, **grounds, "signer": signature(actor)})
    state = State.SENDING if intervention.state == State.DRAFTING else State(intervention.state)
    enter(intervention, state, draft_subject="", draft_body="")
    detail = {"letter": letter.pk, "sha256": hashlib.sha256(letter.pdf).hexdigest()}
    title = f"{letter}: approved"
    record_step(actor, intervention, "letter", title, verb=Verb.LETTER_ISSUED, detail=detail)
    return courier.email(actor=actor, letter_id=letter.pk) if by_email else letter
