"""What staff add to a case's timeline: notes, replies and files."""

from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.formats import date_format

from audit.models import Verb
from complaints.models import Attachment, Complaint, Entry
from complaints.services.steps import case_for, just_done, record_step
from core.permissions import Actor
from core.uploads import file_facts
from core.validators import not_one_of
from correspondence.notices import notify

Upload = UploadedFile[Any]


@transaction.atomic
def add_note(
    *, actor: Actor, complaint_id: int, text: str = "", file: Upload | None = None
) -> Entry:
    complaint = case_for(actor, complaint_id)
    if file:
        return _add(actor, complaint, Verb.FILE_ATTACHED, Entry.Kind.ATTACHMENT, "File", text, file)
    return _add(actor, complaint, Verb.NOTE_ADDED, Entry.Kind.NOTE, "Note", text, file)


@transaction.atomic
def record_reply(
    *,
    actor: Actor,
    complaint_id: int,
    sender: str,
    received: date,
    text: str = "",
    file: Upload | None = None,
) -> Entry:
    """`sender` is a key of `correspondents`."""
    complaint = case_for(actor, complaint_id)
    senders = correspondents(complaint)
    if sender not in senders:
        raise ValidationError({"sender": not_one_of(sender, senders)})
    if not complaint.received <= received <= timezone.localdate():
        raise ValidationError({"received": "A reply comes after the complaint, and by today."})
    title = f"Reply from {senders[sender]}, received {date_format(received)}"
    entry = _add(actor, complaint, Verb.REPLY_RECORDED, Entry.Kind.REPLY, title, text, file)
    notify(
        actor, [complaint.assignee], "A case of yours has a reply.", complaint.get_absolute_url()
    )
    return entry


def correspondents(complaint: Complaint) -> dict[str, str]:
    named = {str(row): row.described for row in complaint.respondents.all() if row.practitioner}
    return {**named, "complainant": "the complainant", "other": "someone else"}


def _add(
    actor: Actor,
    complaint: Complaint,
    verb: Verb,
    kind: Entry.Kind,
    title: str,
    text: str,
    file: Upload | None,
) -> Entry:
    if not (text.strip() or file):
        raise ValidationError({"text": "Write something, or choose a file."})
    facts = file_facts(file) if file else {}
    same_file = {f"attachment__{name}": facts.get(name) for name in ["name", "sha256"]}
    if repeated := just_done(actor, complaint, title, text, **same_file):
        return repeated
    entry = record_step(actor, complaint, verb, title, text=text, detail=facts, kind=kind)
    if file:
        Attachment.objects.create(entry=entry, file=file, **facts)
    return entry
