"""Looking at an intervention and its files, which is audited."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404

from audit.models import About, Verb
from audit.reads import record_read
from core.permissions import Actor
from core.uploads import as_download
from correspondence import pdf
from interventions.documents import pack
from interventions.models import Intervention, Step
from interventions.vocabulary import PACK, REFERRAL
from practitioners.models import Practitioner
from scoring.selectors import score_sheet


def audit_view(
    actor: Actor, intervention: Intervention, verb: Verb | None = None, **detail: Any
) -> None:
    about, detail = About(intervention.kind), {"intervention": intervention.pk, **detail}
    record_read(actor, verb or Verb.INTERVENTION_VIEWED, about, intervention.subject_key, detail)


def step_file(actor: Actor, step_id: int) -> FileResponse:
    step = get_object_or_404(Step.objects.visible_to(actor).exclude(file=""), pk=step_id)
    person = step.intervention.practitioner
    if step.action == PACK and person and _partly_hidden(actor, person):
        raise PermissionDenied("The pack gives a whole history, and you may not see all of it.")
    audit_view(actor, step.intervention, Verb.FILE_DOWNLOADED, file=step.file_name)
    return as_download(step.file, step.file_name)


def draft_pack(actor: Actor, intervention_id: int) -> HttpResponse:
    referrals = Intervention.objects.readable_by(actor).filter(tier=REFERRAL)
    referral, name = get_object_or_404(referrals, pk=intervention_id), "draft-evidence.pdf"
    audit_view(actor, referral, Verb.FILE_DOWNLOADED, file=name)
    return pdf.download(pack.render(actor, referral, final=False), name)


def _partly_hidden(actor: Actor, record: Practitioner) -> bool:
    """A pack was made with its approver's sight, which may be wider than this reader's."""
    return score_sheet(actor, record.merged_into or record).withhold_history
