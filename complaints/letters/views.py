from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import Agency
from complaints.letters import services
from complaints.letters.delivery import courier
from complaints.letters.drafting import Offer
from complaints.letters.forms import LetterForm
from complaints.models import Complaint
from core.forms import attempt
from core.permissions import Can, actor_of, allow
from correspondence import pdf
from correspondence.kinds import CASE_KINDS
from correspondence.sending.pages import LetterPages


@allow(Can.WORK_COMPLAINTS)
def write(
    request: HttpRequest, pk: int, kind: str, respondent_id: int | None = None
) -> HttpResponse:
    actor = actor_of(request)
    complaint = get_object_or_404(Complaint.objects.visible_to(actor), pk=pk)
    if kind not in CASE_KINDS:
        raise Http404
    offer = services.offer_for(complaint, kind, respondent_id)
    if offer.obstacle and not request.POST:
        messages.error(request, offer.obstacle)
        return redirect(complaint)
    # The first draft goes through the form too, so that its faults show before any editing.
    first = None if request.POST else vars(services.draft_letter(actor=actor, offer=offer))
    form, sheet = LetterForm(first or request.POST), None
    if "issue" not in request.POST:
        sheet = attempt(
            form, lambda: services.preview_letter(actor=actor, offer=offer, **form.cleaned_data)
        )
        if sheet and request.POST.get("preview") == "pdf":
            return pdf.preview(sheet)
    elif response := attempt(form, lambda: _issue(request, offer, form)):
        return response
    context = {"offer": offer, "form": form, "sheet": sheet, "agency": Agency.objects.get()}
    return render(request, "complaints/letters/write.html", context)


def _issue(request: HttpRequest, offer: Offer, form: LetterForm) -> HttpResponse:
    by_email = request.POST["issue"] == "email"
    letter, new = services.issue_letter(
        actor=actor_of(request), offer=offer, by_email=by_email, **form.cleaned_data
    )
    if not new:
        messages.info(request, "This letter was already issued, so no second one was made.")
    return redirect(letter)


issued = LetterPages(
    courier,
    "complaints/letters/detail.html",
    reading=Can.VIEW_COMPLAINTS,
    sending=Can.WORK_COMPLAINTS,
    about=lambda letter: letter.complaint,
)
