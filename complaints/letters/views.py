from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.models import Agency
from complaints.letters import services
from complaints.letters.delivery import offer_of, standing_objection
from complaints.letters.drafting import Offer
from complaints.letters.forms import LetterForm, PostingForm, WithdrawalForm
from complaints.letters.models import Letter
from complaints.models import Complaint
from core.errors import Refused
from core.forms import attempt
from core.permissions import Can, actor_of, allow
from correspondence import pdf
from correspondence.kinds import CASE_KINDS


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


def _letter(request: HttpRequest, pk: int) -> Letter:
    return get_object_or_404(Letter.objects.visible_to(actor_of(request)), pk=pk)


@allow(Can.VIEW_COMPLAINTS)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    """A POST withdraws the letter, or records that it was posted."""
    actor, letter = actor_of(request), _letter(request, pk)
    withdrawing = "withdraw" in request.POST
    posting = PostingForm(None if withdrawing else request.POST or None)
    withdrawal = WithdrawalForm(request.POST if withdrawing else None)
    form = withdrawal if withdrawing else posting
    act: Callable[..., Letter] = (
        services.withdraw_letter if withdrawing else services.record_posting
    )
    if done := attempt(form, lambda: act(actor=actor, letter_id=pk, **form.cleaned_data)):
        messages.success(request, f"The letter is recorded as {done.delivery}.")
        return redirect(letter.complaint)
    services.read_letter(actor=actor, letter=letter)
    context = {
        "letter": letter,
        "offer": offer_of(letter),
        "form": form,
        "posting": posting,
        "withdrawal": withdrawal,
        "objection": standing_objection(letter),
    }
    return render(request, "complaints/letters/detail.html", context)


@allow(Can.VIEW_COMPLAINTS)
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """Reloads the letter's page once its email is settled. It shows nothing, so is not audited."""
    settled = not _letter(request, pk).under_way
    return HttpResponse(status=204, headers={"HX-Refresh": "true"} if settled else {})


@allow(Can.WORK_COMPLAINTS)
@require_POST
def email(request: HttpRequest, pk: int) -> HttpResponse:
    letter, twice = _letter(request, pk), "even_if_twice" in request.POST
    try:
        services.email_letter(actor=actor_of(request), letter_id=pk, even_if_twice=twice)
    except Refused as error:
        messages.error(request, str(error))
    return redirect(letter)


@allow(Can.VIEW_COMPLAINTS)
def download(request: HttpRequest, pk: int) -> HttpResponse:
    letter = _letter(request, pk)
    copy = services.read_copy(actor=actor_of(request), letter=letter)
    return pdf.download(copy, letter.file_name)
