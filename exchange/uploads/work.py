"""What the worker does at each stage of an import. Any stage may be begun twice."""

from django.db import transaction

from accounts.models import User
from core.errors import Refused
from core.permissions import Can, require
from core.progress import Progress, part
from exchange import mappings, reading, services
from exchange.formats import FORMATS
from exchange.models import ImportJob, State, Upload
from exchange.uploads import refused, storage
from exchange.uploads.report import Report, grouped

OUTDATED = (
    "Stored records or the kept mapping changed after the dry run, so nothing was loaded."
    " This is a new dry run."
)


def carry_on(job: ImportJob, progress: Progress) -> None:
    actor = User.objects.get(username=job.undone_by or job.asked_by)
    require(actor, Can.IMPORT)  # they may have lost the right while the job waited
    if job.state == State.UNDOING:
        services.undo(actor=actor, record=job, progress=progress)
        storage.end(job)
        return
    upload = Upload.objects.get(pk=job.pk)
    upload.record = job
    if not upload.file.exists():
        storage.erase(upload)
        raise Refused("The uploaded file is no longer on the server. Upload it again.")
    if job.state == State.CHECKING:
        share = 0.5 if upload.confirmed else 1
        _check(actor, upload, part(progress, 0, share))
        progress = part(progress, share, 1)
    if job.state == State.LOADING:
        _load(actor, upload, progress)


def _check(actor: User, upload: Upload, progress: Progress, remark: str = "") -> None:
    job, options = upload.record, mappings.with_kept(upload.record.kind, upload.options)
    survey = _survey(upload, options, part(progress, 0, 0.2))
    if not survey.readable or (upload.guided and _unknowns(survey) - _unknowns(upload.survey)):
        with transaction.atomic():
            upload.remember(survey)
            job.state = State.ASKING
            job.finish()
        return
    sheet = reading.read(upload.file, FORMATS[job.kind], options, part(progress, 0.2, 0.55))
    outcome = services.check(
        actor=actor, kind=job.kind, sheet=sheet, progress=part(progress, 0.55, 0.9)
    )
    del sheet
    progress("Listing the refused rows", 0.9)
    refused.write(upload, options, outcome.problems)
    problems, others = grouped(outcome.problems)
    report = Report(
        options=options,
        fingerprint=outcome.fingerprint,
        flags=outcome.flags,
        notes=outcome.notes,
        problems=problems,
        other_problems=others,
    )
    with transaction.atomic():
        upload.remember(survey, report)
        vars(job).update(outcome.counts)
        if upload.confirmed and (upload.skip_invalid or not outcome.refused):
            job.state = State.LOADING
            job.save()
        else:
            job.state = State.READY
            job.finish(remark)


def _survey(upload: Upload, options: reading.Options, progress: Progress) -> reading.Survey:
    try:
        return reading.survey(upload.file, FORMATS[upload.record.kind], options, progress)
    except Refused:
        if not (options.sheet or options.encoding):  # so no other answer could help
            storage.erase(upload)
        raise


def _unknowns(survey: reading.Survey | None) -> set[tuple[str, str]]:
    """The headings and values that a person may still want to map."""
    if survey is None:
        return set()
    headings = {("", c.header) for c in survey.columns if not (c.field or c.ignored)}
    return headings | {(each.field, each.value) for each in survey.unknown}


def _load(actor: User, upload: Upload, progress: Progress) -> None:
    job = upload.record
    try:
        if upload.report and not _is_remapped(upload, upload.report):
            layout, options = FORMATS[job.kind], upload.report.options
            services.load(
                actor=actor,
                record=job,
                sheet=reading.read(upload.file, layout, options, part(progress, 0, 0.4)),
                skip_invalid=upload.skip_invalid,
                checked=upload.report.fingerprint,
                progress=part(progress, 0.4, 1),
            )
    except services.Outdated:
        job.refresh_from_db()
    if job.in_force:
        storage.erase_all_but_refused(upload)
    else:  # what was confirmed is no longer what would happen
        upload.confirmed, upload.revision = False, upload.revision + 1
        _check(actor, upload, progress, OUTDATED)


def _is_remapped(upload: Upload, report: Report) -> bool:
    """Someone who corrects the kept mapping, and then presses Load, means the correction."""
    now = mappings.with_kept(upload.record.kind, upload.options)
    return upload.guided and now != report.options
