from django.http import FileResponse
from django.shortcuts import get_object_or_404

from audit.models import About, Verb
from audit.reads import record_read
from complaints.models import Attachment
from core.permissions import Actor
from core.uploads import as_download


def download(actor: Actor, attachment_id: int) -> FileResponse:
    attachments = Attachment.objects.visible_to(actor).select_related("entry__complaint")
    attachment = get_object_or_404(attachments, pk=attachment_id)
    reference, detail = attachment.entry.complaint.reference, {"file": attachment.name}
    record_read(actor, Verb.FILE_DOWNLOADED, About.COMPLAINT, reference, detail)
    return as_download(attachment.file, attachment.name)
