from collections.abc import Callable

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from core.errors import Refused
from core.forms import attempt
from core.jobs import ended_meanwhile
from core.paging import page_of
from core.permissions import Can, actor_of, allow
from core.uploads import takes_large_files
from exchange import blanks
from exchange.forms import AnswersForm, ConfirmForm, UploadForm
from exchange.models import Import, State, Upload
from exchange.models.imports import KINDS
from exchange.reading import MAX_BYTES
from exchange.services import why_not_undo
from exchange.uploads import services
from scoring.engine.tiers import TIERS


@allow(Can.IMPORT)
def list_imports(request: HttpRequest) -> HttpResponse:
    page = page_of(Import.objects.visible_to(actor_of(request)), request)
    return render(request, "exchange/imports.html", {"page": page})


@takes_large_files(Can.IMPORT, MAX_BYTES)
@allow(Can.IMPORT)
def upload_file(request: HttpRequest) -> HttpResponse:
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form, actor = UploadForm(*posted, initial=request.GET.dict()), actor_of(request)  # type: ignore[misc]
    if job := attempt(
        form, lambda: services.receive(actor=actor, guided=True, **form.cleaned_data)
    ):
        return redirect(job)
    return render(request, "exchange/upload.html", {"form": form})


@allow(Can.IMPORT)
def show_import(request: HttpRequest, pk: int) -> HttpResponse:
    job = _import(request, pk)
    if ended := ended_meanwhile(request, job):
        return ended
    upload = Upload.objects.visible_to(actor_of(request)).filter(pk=pk).first()
    if upload and job.state == State.ASKING:
        return redirect("import-answers", pk)
    context = {
        "job": job,
        "own": job.asked_by == actor_of(request).username,
        "upload": upload,
        "tiers": TIERS,
        "obstacle": job.state == State.LOADED and why_not_undo(job),
    }
    return render(request, "exchange/import.html", context)


@allow(Can.IMPORT)
def answer(request: HttpRequest, pk: int) -> HttpResponse:
    job, actor = _import(request, pk), actor_of(request)
    upload = Upload.objects.visible_to(actor).filter(pk=pk).first()
    if not upload or job.state not in services.OPEN_TO_ANSWERS:
        return redirect(job)
    form = AnswersForm(request.POST if request.method == "POST" else None, upload)
    # The fields are numbered by the survey, so those of an earlier one mean nothing now.
    if form.is_bound and request.POST.get("revision") != str(upload.revision):
        messages.warning(request, services.CHECKED_AGAIN)
        return redirect(job)
    about = {"actor": actor, "import_id": pk, "revision": upload.revision}
    if attempt(form, lambda: services.answer(**about, options=form.options())):  # type: ignore[arg-type]
        return redirect(job)
    return render(request, "exchange/answers.html", {"job": job, "form": form})


@allow(Can.IMPORT)
@require_POST
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    form = ConfirmForm(request.POST)
    if not form.is_valid():
        return redirect(_import(request, pk))
    return _act(request, pk, services.confirm, **form.cleaned_data)


@allow(Can.IMPORT)
@require_POST
def discard(request: HttpRequest, pk: int) -> HttpResponse:
    return _act(request, pk, services.discard)


@allow(Can.IMPORT)
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        return _act(request, pk, services.start_undo)
    job = _import(request, pk)
    if job.state != State.LOADED:
        return redirect(job)
    return render(request, "exchange/undo.html", {"job": job})


@allow(Can.IMPORT)
def refused_rows(request: HttpRequest, pk: int, file_type: str) -> FileResponse:
    return services.download_refused(actor=actor_of(request), import_id=pk, file_type=file_type)


@allow(Can.IMPORT)
def list_templates(request: HttpRequest) -> HttpResponse:
    guides = [(kind, label, blanks.guide(kind)) for kind, label in KINDS.items()]
    return render(request, "exchange/templates.html", {"guides": guides})


@allow(Can.IMPORT)
def blank_template(request: HttpRequest, records: str, file_type: str) -> StreamingHttpResponse:
    return blanks.download(records, file_type)


def _import(request: HttpRequest, pk: int) -> Import:
    return get_object_or_404(Import.objects.visible_to(actor_of(request)), pk=pk)


def _act(
    request: HttpRequest, pk: int, service: Callable[..., Import], **arguments: object
) -> HttpResponse:
    try:
        service(actor=actor_of(request), import_id=pk, **arguments)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("import", pk)
