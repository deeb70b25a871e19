"""Files that people attach: how they are named, checked and handed back."""

import hashlib
import uuid
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models.fields.files import FieldFile
from django.http import FileResponse
from django.template.defaultfilters import filesizeformat


def stored_name(row: object, name: str) -> str:
    """Nothing that the sender chose reaches the file system."""
    return f"attachments/{uuid.uuid4().hex}"


def file_facts(file: File[Any]) -> dict[str, Any]:
    if (file.size or 0) > settings.MAX_ATTACHMENT_SIZE:
        limit = filesizeformat(settings.MAX_ATTACHMENT_SIZE)
        raise ValidationError({"file": f"The file is over the limit of {limit}."})
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return {"name": file.name, "size": file.size, "sha256": digest.hexdigest()}


def as_download(file: FieldFile, name: str) -> FileResponse:
    """Always as bytes to save, whatever the file claims to be, so that it never runs as a page."""
    return FileResponse(
        file.open("rb"),
        as_attachment=True,
        filename=name,
        content_type="application/octet-stream",
        headers={"Content-Security-Policy": "sandbox; default-src 'none'"},
    )
