"""Files that people attach: how they are named, checked and handed back."""

import hashlib
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, ValidationError
from django.core.files import File
from django.db.models.fields.files import FieldFile
from django.http import FileResponse
from django.template.defaultfilters import filesizeformat

from core.permissions import Can, View


class Allowance(NamedTuple):
    permission: Can
    size: int


class FileTooBig(RequestDataTooBig):
    def __init__(self, limit: int) -> None:
        super().__init__(f"The file is over the limit of {filesizeformat(limit)}.")


def takes_large_files(permission: Can, size: int) -> Callable[[View], View]:
    """Lets a page or an API view be sent more than an attachment, by those with `permission`."""

    def state(view: View) -> View:
        vars(view).update(allowance=Allowance(permission, size))
        return view

    return state


def stored_name(row: object, name: str) -> str:
    """Nothing that the sender chose reaches the file system."""
    return f"attachments/{uuid.uuid4().hex}"


def file_facts(file: File[Any], largest: int | None = None) -> dict[str, Any]:
    largest = largest or settings.MAX_ATTACHMENT_SIZE
    if (file.size or 0) > largest:
        raise ValidationError({"file": str(FileTooBig(largest))})
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return {"name": file.name, "size": file.size, "sha256": digest.hexdigest()}


def as_download(file: FieldFile | Path, name: str) -> FileResponse:
    """Always as bytes to save, whatever the file claims to be, so that it never runs as a page."""
    return FileResponse(
        file.open("rb"),
        as_attachment=True,
        filename=name,
        content_type="application/octet-stream",
        headers={"Content-Security-Policy": "sandbox; default-src 'none'"},
    )
