"""Uploaded files on disk, in the home. They hold personal data, so none outstays its use."""

import shutil
import time
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from core.errors import Refused
from exchange.models import Import, State, Upload
from exchange.models.uploads import KEPT_FOR, uploads_folder

# A folder with no row may belong to an upload that is about to be committed.
ABANDONED_AFTER = timedelta(hours=1)


def store(upload: Upload, file: File[Any]) -> None:
    try:
        FileSystemStorage(upload.folder, None, 0o600, 0o700).save(upload.file.name, file)
    except OSError as error:
        erase_files(upload)
        raise Refused(f"The file could not be stored: {error.strerror}.") from None


def erase_files(upload: Upload) -> None:
    shutil.rmtree(upload.folder, ignore_errors=True)  # `tidy` tries again


@transaction.atomic
def erase(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).delete()
    transaction.on_commit(partial(erase_files, upload))


def erase_all_but_refused(upload: Upload) -> None:
    """Once a file is loaded, only the rows that were skipped are of any use."""
    if upload.record.refused:
        upload.file.unlink(missing_ok=True)
    else:
        erase(upload)


def end(record: Import) -> None:
    """Of a locked import that no worker has in hand."""
    if record.state in {State.ASKING, State.READY}:
        record.state = State.DISCARDED
        record.save(update_fields=["state"])
    for upload in Upload.objects.filter(pk=record.pk):
        erase(upload)


def tidy() -> None:
    """Erase what nobody came back for, and what a crash left behind."""
    undone = Q(upload__isnull=False, state=State.UNDONE)
    expired = (Q(upload__touched_at__lt=timezone.now() - KEPT_FOR) | undone) & ~Q(finished_at=None)
    for pk in Import.objects.filter(expired).values_list("pk", flat=True):
        with transaction.atomic():
            if (
                record := Import.objects.select_for_update(of=["self"])
                .filter(expired, pk=pk)
                .first()
            ):
                end(record)
    uploads = list(Upload.objects.select_related("record").defer("survey_json", "report_json"))
    for upload in uploads:
        if upload.record.loaded_at:
            erase_all_but_refused(upload)
    in_use, long_ago = {u.folder for u in uploads}, time.time() - ABANDONED_AFTER.total_seconds()
    for path in {*uploads_folder().glob("*"), *settings.HOME.scratch.glob("*")} - in_use:
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < long_ago:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
