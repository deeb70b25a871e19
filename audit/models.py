import json
from contextlib import suppress
from typing import Any, Self

from django.db import models
from django.db.models import Q

from core.models import one_of
from core.permissions import Actor, Can


class Verb(models.TextChoices):
    PRACTITIONER_ADDED = "practitioner.added", "Practitioner added"
    PRACTITIONER_CHANGED = "practitioner.changed", "Practitioner changed"
    PRACTITIONERS_MERGED = "practitioner.merged", "Records merged"
    MERGE_UNDONE = "practitioner.unmerged", "Merge undone"
    CONFLICT_DECLARED = "conflict.declared", "Conflict declared"
    CONFLICT_LIFTED = "conflict.lifted", "Conflict lifted"
    COMPLAINT_LODGED = "complaint.lodged", "Complaint lodged"
    COMPLAINT_CHANGED = "complaint.changed", "Complaint changed"
    COMPLAINT_VIEWED = "complaint.viewed", "Case viewed"
    NARRATIVES_LISTED = "complaint.listed", "Narratives listed"
    STATUS_CHANGED = "complaint.moved", "Status changed"
    COMPLAINT_ASSIGNED = "complaint.assigned", "Case assigned"
    COMPLAINT_SCREENED = "complaint.screened", "Urgency screened"
    COMPLAINT_EXCLUDED = "complaint.excluded", "Complaint excluded"
    COMPLAINT_RESTORED = "complaint.restored", "Complaint counted again"
    ACCESS_CHANGED = "complaint.access", "Restriction changed"
    LINK_CHANGED = "complaint.linked", "Link changed"
    CLOCK_CHANGED = "complaint.clock", "Clock changed"
    NOTE_ADDED = "complaint.noted", "Note added"
    REPLY_RECORDED = "complaint.replied", "Reply recorded"
    FILE_ATTACHED = "complaint.attached", "File attached"
    FILE_DOWNLOADED = "complaint.downloaded", "File downloaded"
    LETTER_ISSUED = "letter.issued", "Letter issued"
    DELIVERY_CHANGED = "letter.delivery", "Letter's delivery changed"
    DIGEST_SENT = "digest.sent", "Digest sent"
    NOTICES_READ = "notice.read", "Notices read"
    LETTER_SENT = "letter.sent", "Letter sent"
    TEMPLATE_CHANGED = "template.changed", "Letter template changed"
    SETTINGS_CHANGED = "settings.changed", "Settings changed"
    USER_CHANGED = "user.changed", "User changed"
    EPISODE_ADDED = "episode.added", "Episode added"
    EPISODE_CHANGED = "episode.changed", "Episode changed"
    FILE_IMPORTED = "file.imported", "File imported"
    FILE_UPLOADED = "file.uploaded", "File uploaded"
    IMPORT_UNDONE = "file.undone", "Import undone"
    MAPPING_CHANGED = "file.mapped", "Mapping of columns or values changed"
    FILE_EXPORTED = "file.exported", "File exported"
    SCORED = "score.stored", "Scored"
    FLAG_OPENED = "flag.opened", "Flag opened"
    FLAG_ESCALATED = "flag.escalated", "Flag escalated"
    FLAG_HELD = "flag.held", "Flag held"
    FLAG_RELEASED = "flag.released", "Flag no longer held"
    FLAG_UPDATED = "flag.updated", "Flag updated"
    FLAG_WITHDRAWN = "flag.withdrawn", "Flag withdrawn with its import"
    FLAG_DECIDED = "flag.decided", "Flag decided"
    FLAG_CLAIMED = "flag.claimed", "Flag claimed or given up"
    BATCH_STARTED = "flag.batch", "Bulk acceptance started"
    INTERVENTION_STARTED = "intervention.started", "Intervention started or joined"
    INTERVENTION_STEP = "intervention.step", "Step of an intervention"
    INTERVENTION_VIEWED = "intervention.viewed", "Intervention viewed"
    CORRECTION_FOUND = "correction.found", "Correction traced"
    CORRECTION_ANSWERED = "correction.answered", "Correction reviewed"
    TELLING_CONFIRMED = "complaint.told", "Notice of imported complaints confirmed"
    STATEMENT_ISSUED = "statement.issued", "Statement issued"
    DISPUTE_RECORDED = "dispute.recorded", "Dispute recorded"
    DISPUTE_VIEWED = "dispute.viewed", "Dispute viewed"
    DISPUTE_ANSWERED = "dispute.answered", "Dispute answered"
    DRAFT_SAVED = "version.drafted", "Scorecard draft saved"
    PROPOSAL_MOVED = "version.moved", "Scorecard draft's stage changed"
    VERSION_ROLLED_BACK = "version.rolled_back", "Scorecard version rolled back"
    VERSION_ACTIVATED = "version.activated", "Scorecard version activated"
    STUDY_STARTED = "study.started", "Study started"
    STUDY_FINISHED = "study.finished", "Study finished"
    BACKUP_TAKEN = "backup.taken", "Backup taken"
    BACKUP_RESTORED = "backup.restored", "Backup restored"
    USER_ADDED = "user.added", "User added"
    USER_INVITED = "user.invited", "Password link made"
    INVITATION_ACCEPTED = "user.accepted", "Password link used"
    ROLES_CHANGED = "user.roles", "Roles changed"
    USER_DISABLED = "user.disabled", "Account disabled"
    USER_ENABLED = "user.enabled", "Account enabled"
    DEVICE_ENROLLED = "device.enrolled", "Authenticator set up"
    DEVICE_RESET = "device.reset", "Authenticator reset"
    RECOVERY_CODES_MADE = "device.codes_made", "Recovery codes replaced"
    RECOVERY_CODE_USED = "device.code_used", "Recovery code used"
    TOKEN_ISSUED = "token.issued", "API token issued"
    PASSWORD_CHANGED = "password.changed", "Password changed"
    SIGNED_IN = "user.signed_in", "Signed in"
    SIGN_IN_FAILED = "user.sign_in_failed", "Sign-in failed"
    SIGNED_OUT = "user.signed_out", "Signed out"


class About(models.TextChoices):
    PRACTITIONER = "practitioner"
    COMPLAINT = "complaint"
    EPISODE = "episode"
    FLAG = "flag"
    SCORECARD = "scorecard"
    SETTING = "setting"
    USER = "user"


class EventQuerySet(models.QuerySet["Event"]):
    def visible_to(self, actor: Actor) -> Self:
        """Newest first."""
        events = self.select_related("detail").order_by("-id")
        return events if actor.can(Can.VIEW_AUDIT) else events.none()


class Event(models.Model):
    """One thing that happened. It has no foreign keys, so it outlives whatever it is about.

    The signature is made with the event. The sealer adds `position` and `link` just after the
    commit, and triggers refuse every other change.
    """

    at = models.DateTimeField()
    actor = models.CharField(max_length=150)
    verb = models.CharField(max_length=40, choices=Verb)
    about = models.CharField(max_length=20, choices=About)
    subject = models.CharField(max_length=150, blank=True, help_text="Blank for a bulk job.")
    detail_digest = models.CharField(max_length=64)
    signature = models.CharField(max_length=64)
    position = models.PositiveBigIntegerField(null=True, unique=True)
    link = models.CharField(max_length=64, null=True)  # noqa: DJ001 - set once, from null

    objects = EventQuerySet.as_manager()

    class Meta:
        constraints = [
            one_of("about", About.values, blank=False),
            models.CheckConstraint(
                name="event_sealed_whole",
                condition=Q(position__isnull=True, link__isnull=True)
                | Q(position__isnull=False, link__isnull=False),
            ),
        ]
        indexes = [
            models.Index(name="event_by_subject", fields=["subject", "id"]),
            models.Index(name="event_by_actor", fields=["actor", "id"]),
            models.Index(name="event_by_verb", fields=["verb", "id"]),
        ]

    def __str__(self) -> str:
        return f"Event {self.pk}"


class Detail(models.Model):
    """An event's values. They may be personal, so the chain holds only their salted digest."""

    event = models.OneToOneField(Event, models.PROTECT, primary_key=True)
    salt = models.CharField(max_length=32)
    # Text, because the digest is of these exact characters.
    content = models.TextField()

    def __str__(self) -> str:
        return f"Detail of event {self.pk}"

    @property
    def values(self) -> dict[str, Any]:
        """Content that was tampered with is shown as it stands, and `verify` names it."""
        with suppress(ValueError, RecursionError):
            values = json.loads(self.content)
            json.dumps(values, allow_nan=False, ensure_ascii=False).encode()  # or no page could
            if isinstance(values, dict):
                return values
        return {"unreadable": self.content}


class BulkRowQuerySet(models.QuerySet["BulkRow"]):
    def visible_to(self, actor: Actor) -> Self:
        return self if actor.can(Can.VIEW_AUDIT) else self.none()


class BulkRow(models.Model):
    """One subject's values in a bulk job, kept apart so that the trail stays quick to read."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="rows")
    subject = models.CharField(max_length=150)
    content = models.TextField()

    objects = BulkRowQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Row of event {self.event_id}"
