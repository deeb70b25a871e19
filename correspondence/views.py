from typing import Any, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.models import User
from core.editing import edit_page
from core.forms import attempt
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from correspondence import mail, pdf, services
from correspondence.digest import FROM_HOUR
from correspondence.forms import DigestForm, TemplateForm
from correspondence.models import LetterTemplate, Notice

TEMPLATE_PAGE = "correspondence/template.html"


@allow(Can.MANAGE_SETTINGS)
def templates(request: HttpRequest) -> HttpResponse:
    rows = LetterTemplate.objects.visible_to(actor_of(request))
    context = {"templates": rows, "can_email": mail.available()}
    return render(request, "correspondence/templates.html", context)


@allow(Can.MANAGE_SETTINGS)
def template(request: HttpRequest, pk: int) -> HttpResponse:
    actor = actor_of(request)
    rows = LetterTemplate.objects.visible_to(actor)
    if "preview" in request.POST:
        return _preview(request, get_object_or_404(rows, pk=pk))

    def save(row: LetterTemplate, values: dict[str, Any]) -> HttpResponse:
        services.change_template(actor=actor, kind=row.kind, values=values)
        messages.success(request, "The template is saved. Letters already issued do not change.")
        return redirect(row)

    return edit_page(request, rows, pk, TemplateForm, save, TEMPLATE_PAGE)


def _preview(request: HttpRequest, row: LetterTemplate) -> HttpResponse:
    actor, form = actor_of(request), TemplateForm(request.POST, instance=row)
    sheet = attempt(
        form, lambda: services.preview_template(actor=actor, kind=row.kind, values=form.values())
    )
    if sheet and request.POST["preview"] == "pdf":
        return pdf.preview(sheet)
    return render(request, TEMPLATE_PAGE, {"row": row, "form": form, "sheet": sheet})


@allow(Can.USE_FOREWARN)
def notices(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    if request.method == "POST":
        services.read_notices(actor=actor)
        return redirect("notices")
    mine = Notice.objects.visible_to(actor)
    context = {
        "page": page_of(mine, request),
        "unread": Notice.objects.unread_count(actor_of(request)),
    }
    return render(request, "correspondence/notices.html", context)


@allow(Can.USE_FOREWARN)
@require_POST
def open_notice(request: HttpRequest, pk: int) -> HttpResponse:
    actor = actor_of(request)
    notice = get_object_or_404(Notice.objects.visible_to(actor), pk=pk)
    services.read_notices(actor=actor, notice_id=pk)
    return redirect(notice.url)


@allow(Can.USE_FOREWARN)
def digest(request: HttpRequest) -> HttpResponse:
    user = cast("User", request.user)
    initial = {name: getattr(user, name) for name in services.OWN_DETAILS}
    form = DigestForm(request.POST or None, initial=initial)
    if saved := attempt(
        form, lambda: services.set_own_details(actor=user, values=form.cleaned_data)
    ):
        messages.success(request, f"Saved. The digest is {'on' if saved.email else 'off'}.")
        return redirect("notices")
    context = {"form": form, "can_email": mail.available(), "hour": FROM_HOUR}
    return render(request, "correspondence/digest.html", context)
