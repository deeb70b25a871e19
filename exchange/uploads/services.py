"""What a person asks of an import. Each of these is quick, and leaves the work to a worker."""

from typing import Any

from django.core.files import File
from django.db import transaction
from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import User
from audit import services as audit
from audit.models import Verb
from audit.reads import record_read
from core.errors import Conflict
from core.permissions import Actor, Can, require
from core.spreadsheets import CONTENT_TYPES
from core.uploads import as_download, file_facts
from exchange import mappings, services
from exchange.formats import FORMATS
from exchange.models import ImportJob, State, Upload
from exchange.reading import MAX_BYTES, Options
from exchange.tasks import RUNNER
from exchange.uploads import storage

MOST_WAITING = 20
OPEN_TO_ANSWERS = {State.ASKING, State.READY, State.FAILED}
CHECKED_AGAIN = "The file has been checked again since you looked. Look at it as it is now."


def receive(
    *,
    actor: Actor,
    kind: str,
    file: File[Any],
    options: Options | None = None,
    guided: bool = False,
    confirmed: bool = False,
    skip_invalid: bool = False,
) -> ImportJob:
    """Starts a check. A file that this person already has waiting stays the one import."""
    require(actor, Can.IMPORT)
    facts, options = file_facts(file, MAX_BYTES), options or Options()
    wishes = {"guided": guided, "confirmed": confirmed, "skip_invalid": skip_invalid}
    upload = Upload(sha256=facts["sha256"], **wishes)
    storage.store(upload, file)  # before any lock
    try:
        with transaction.atomic():
            job = _waiting_or_new(actor, kind, facts)
            if earlier := Upload.objects.filter(pk=job.pk).first():
                if job.state not in OPEN_TO_ANSWERS:
                    return job
                storage.erase(earlier)
                upload.revision += earlier.revision
            _accept(actor, kind, options)
            upload.record, upload.options_json = job, options.model_dump_json()
            _start_check(job, upload)
            return job
    finally:
        if not Upload.objects.filter(token=upload.token).exists():
            storage.erase_files(upload)


def _waiting_or_new(actor: Actor, kind: str, facts: dict[str, Any]) -> ImportJob:
    # Two clicks take turns here, so the second finds the first.
    User.objects.select_for_update(no_key=True).get(username=actor.username)
    own = Upload.objects.visible_to(actor).values("pk")
    waiting = ImportJob.objects.filter(pk__in=own, loaded_at=None)
    same = waiting.filter(kind=kind, pk__in=own.filter(sha256=facts["sha256"]))
    if job := same.select_for_update(no_key=True).first():
        return job
    if waiting.count() >= MOST_WAITING:
        raise Conflict(f"You have {MOST_WAITING} files waiting. Load or discard one first.")
    job = ImportJob.objects.create(kind=kind, file_name=facts["name"], asked_by=actor.username)
    audit.record(actor, Verb.FILE_UPLOADED, FORMATS[kind].about, "", {"import": job.pk, **facts})
    return job


@transaction.atomic
def answer(
    *, actor: Actor, import_id: int, options: Options, revision: int | None = None
) -> ImportJob:
    """Lays these answers over the earlier ones, keeps their mapping, and checks again."""
    job, upload = _own(actor, import_id)
    if job.state not in OPEN_TO_ANSWERS:
        raise _not_now(job)
    _require_seen(upload, revision)
    _accept(actor, job.kind, options)
    # What is kept is not held here too, so that a change to it reaches this file.
    places = mappings.places_in(options.over(upload.options))
    answers = options.model_dump(exclude_unset=True) | {"columns": places, "values": {}}
    upload.options_json = upload.options.model_copy(update=answers).model_dump_json()
    upload.confirmed, upload.revision = False, upload.revision + 1
    _start_check(job, upload)
    return job


@transaction.atomic
def confirm(
    *, actor: Actor, import_id: int, skip_invalid: bool = False, revision: int | None = None
) -> ImportJob:
    """Confirming again does nothing."""
    job = _locked(actor, import_id)
    if job.asked_by == actor.username and job.state in {State.LOADING, State.LOADED}:
        return job
    job, upload = _own(actor, import_id)
    if job.state != State.READY:
        raise _not_now(job)
    _require_seen(upload, revision)
    if job.refused and not skip_invalid:
        raise Conflict(f"Nothing was loaded. Correct or skip the refused rows: {job.refused:,}.")
    upload.confirmed, upload.skip_invalid, upload.touched_at = True, skip_invalid, timezone.now()
    upload.save()
    job.state = State.LOADING
    RUNNER.start(job)
    return job


@transaction.atomic
def discard(*, actor: Actor, import_id: int) -> ImportJob:
    """Erases the file, or after a load its refused rows. What was loaded stays."""
    job = _locked(actor, import_id)
    if job.asked_by != actor.username:
        raise Http404
    if job.finished_at is None:
        raise _not_now(job)
    storage.end(job)
    return job


@transaction.atomic
def start_undo(*, actor: Actor, import_id: int) -> ImportJob:
    """Any administrator may. Asking again does nothing."""
    job = _locked(actor, import_id)
    if job.state in {State.UNDOING, State.UNDONE}:
        return job
    if job.state != State.LOADED:
        raise _not_now(job)
    if obstacle := services.why_not_undo(job):
        raise Conflict(obstacle)
    job.state, job.undone_by = State.UNDOING, actor.username
    RUNNER.start(job)
    return job


def download_refused(*, actor: Actor, import_id: int, file_type: str) -> FileResponse:
    upload = get_object_or_404(Upload.objects.visible_to(actor), pk=import_id)
    job = upload.record
    whole = job.state in {State.READY, State.LOADED}  # a worker may be writing it at other times
    if not (file_type in CONTENT_TYPES and whole and upload.refused_file(file_type).exists()):
        raise Http404
    detail = {"import": job.pk, "refused_rows": job.refused}
    record_read(actor, Verb.FILE_EXPORTED, FORMATS[job.kind].about, detail=detail)
    name = f"{job.kind}-refused-in-import-{job.pk}.{file_type}"
    return as_download(upload.refused_file(file_type), name)


def _accept(actor: Actor, kind: str, options: Options) -> None:
    mappings.keep(actor=actor, kind=kind, options=options)
    options.check(FORMATS[kind])


def _start_check(job: ImportJob, upload: Upload) -> None:
    upload.touched_at = timezone.now()
    upload.remember(upload.survey)
    job.state = State.CHECKING
    job.new = job.changed = job.unchanged = job.refused = 0
    RUNNER.start(job)


def _locked(actor: Actor, import_id: int) -> ImportJob:
    require(actor, Can.IMPORT)
    imports = ImportJob.objects.visible_to(actor).select_for_update(no_key=True)
    return get_object_or_404(imports, pk=import_id)


def _own(actor: Actor, import_id: int) -> tuple[ImportJob, Upload]:
    job = _locked(actor, import_id)
    if upload := Upload.objects.visible_to(actor).filter(pk=import_id).first():
        return job, upload
    raise _not_now(job) if job.asked_by == actor.username else Http404


def _require_seen(upload: Upload, revision: int | None) -> None:
    if revision not in {None, upload.revision}:
        raise Conflict(CHECKED_AGAIN)


def _not_now(job: ImportJob) -> Conflict:
    return Conflict(f"That cannot be done now. {job} stands at “{job.get_state_display()}”.")
