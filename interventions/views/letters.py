from typing import Any, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import Agency, User
from core.errors import Conflict
from core.forms import attempt
from core.permissions import Can, allow
from core.views import refusal
from correspondence import mail, pdf
from correspondence.sending.pages import LetterPages
from interventions import holds
from interventions.drafting import Draft
from interventions.forms import MissiveForm
from interventions.services import letters, reading
from interventions.services.sending import courier
from interventions.views.courses import intervention_at

OVERTAKEN = (
    "Something has happened since you opened this, and a colleague may have saved a draft."
    " Your wording is below. Check the intervention's timeline before you save or approve it."
)

issued = LetterPages(
    courier,
    "interventions/missive.html",
    reading=Can.VIEW_COMPLAINTS,
    sending=Can.CARRY_OUT,
    about=lambda letter: letter.intervention,
)


@allow(Can.CARRY_OUT)
def write(request: HttpRequest, pk: int) -> HttpResponse:
    actor, intervention = cast("User", request.user), intervention_at(request, pk)
    try:
        draft = letters.draft_for(actor, intervention)
    except Conflict as error:
        if request.POST:
            return refusal(request, 409, "Nothing was saved", str(error))
        messages.error(request, str(error))
        return redirect(intervention)
    # Read before the wording is filled in, so that it never vouches for more than was shown.
    revision = intervention.revision
    form, sheet = MissiveForm(request.POST or {**draft.wording, "revision": revision}), None
    if form.is_valid() and form.cleaned_data["revision"] != revision:
        form.add_error(None, OVERTAKEN)
    if request.POST.keys() & {"approve", "save"} and (
        response := attempt(form, lambda: _keep(request, pk, form.cleaned_data))
    ):
        return response
    preview = MissiveForm(form.data) if form.errors else form
    sheet = attempt(preview, lambda: _preview(actor, draft, **preview.cleaned_data))
    if sheet and request.POST.get("preview") == "pdf":
        return pdf.preview(sheet)
    reading.audit_view(actor, intervention)
    context = {
        "intervention": intervention,
        "draft": draft,
        "form": form,
        "revision": revision,
        "sheet": sheet,
        "agency": Agency.objects.get(),
        "obstacle": holds.known(intervention) or draft.obstacle,
        "email_obstacle": mail.obstacle(draft.practitioner.email),
        "may_approve": actor.can(letters.approver(draft)),
    }
    return render(request, "interventions/write.html", context)


def _preview(actor: User, draft: Draft, subject: str, body: str, **_: Any) -> Any:
    return letters.preview_letter(actor=actor, draft=draft, subject=subject, body=body)


def _keep(request: HttpRequest, pk: int, values: dict[str, Any]) -> HttpResponse:
    about = {"actor": request.user, "intervention_id": pk, **values}
    if how := request.POST.get("approve"):
        return redirect(letters.approve_letter(**about, by_email=how == "email"))
    saved = letters.save_draft(**about)
    messages.success(request, "The draft is saved.")
    return redirect(saved)
