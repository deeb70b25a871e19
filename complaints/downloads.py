from django.http import FileResponse
from django.shortcuts import get_object_or_404

from audit.models import About, Verb
from audit.reads import record_read
from complaints.models import Attachment
from core.permissions import Actor


def download(actor: Actor, attachment_id: int) -> FileResponse:
    """Always as bytes to save, whatever the file claims to be, so that it never runs as a page."""
    attachments = Attachment.objects.visible_to(actor).select_related("entry__complaint")
    attachment = get_object_or_404(attachments, pk=attachment_id)
    reference, detail = attachment.entry.complaint.reference, {"file": attachment.name}
    record_read(actor, Verb.FILE_DOWNLOADED, About.COMPLAINT, reference, detail)
    return FileResponse(
        attachment.file.open("rb"),
        as_attachment=True,
        filename=attachment.name,
        content_type="application/octet-stream",
        headers={"Content-Security-Policy": "sandbox; default-src 'none'"},
    )
