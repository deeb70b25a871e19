"""What gathers round a case while it is worked."""

from typing import Self, TypeAlias

from django.conf import settings
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Q
from django.http import QueryDict
from django.urls import reverse
from django.utils import timezone

from complaints.models.complaint import MAX_TEXT_LENGTH, Complaint
from core.fields import KeyField
from core.models import in_order, one_of
from core.permissions import Actor, Can
from core.uploads import stored_name

LODGED = "Lodged"
ICONS = {"note": "sticky-note", "reply": "reply", "letter": "mail", "attachment": "paperclip"}


class EntryKind(models.TextChoices):
    NOTE = "note"
    REPLY = "reply"
    LETTER = "letter"
    ATTACHMENT = "attachment"
    STEP = "step"


class EntryQuerySet(models.QuerySet["Entry"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first. An entry about a link is for those who may see both cases."""
        entries, hidden = self.order_by("-id"), Complaint.objects.hidden_from(actor)
        if not actor.can(Can.VIEW_COMPLAINTS):
            return entries.none()
        return entries.exclude(complaint__in=hidden).exclude(other_case__in=hidden)


class Entry(models.Model):
    """One line of a case's timeline."""

    Kind: TypeAlias = EntryKind

    complaint = models.ForeignKey(Complaint, models.PROTECT, related_name="entries")
    kind = models.CharField(max_length=20, choices=Kind)
    title = models.CharField(max_length=500)
    text = models.TextField(blank=True, validators=[MaxLengthValidator(MAX_TEXT_LENGTH)])
    author = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)
    other_case = models.ForeignKey(
        Complaint, models.PROTECT, null=True, blank=True, related_name="+"
    )

    objects = EntryQuerySet.as_manager()

    class Meta:
        constraints = [one_of("kind", EntryKind.values, blank=False)]

    def __str__(self) -> str:
        return self.title

    @property
    def icon(self) -> str:
        return ICONS.get(self.kind, "circle-dot")


class AttachmentQuerySet(models.QuerySet["Attachment"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.filter(entry__in=Entry.objects.visible_to(actor))


class Attachment(models.Model):
    entry = models.OneToOneField(Entry, models.PROTECT)
    file = models.FileField(upload_to=stored_name)
    name = models.CharField(max_length=255)
    size = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)

    objects = AttachmentQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("attachment", args=[self.pk])


class ClockChange(models.Model):
    """An extension of one clock by `working_days`, or a pause of them all from `start` to `end`."""

    complaint = models.ForeignKey(Complaint, models.PROTECT, related_name="clock_changes")
    clock = models.CharField(max_length=20, blank=True)
    working_days = models.PositiveSmallIntegerField(default=0)
    start = models.DateField(default=timezone.localdate)
    end = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            in_order("start", "end"),
            models.UniqueConstraint(
                name="one_pause_at_a_time", fields=["complaint"], condition=Q(clock="", end=None)
            ),
        ]

    def __str__(self) -> str:
        return f"Extension of {self.clock}" if self.clock else "Pause"


class Draft(models.Model):
    """What someone has typed so far on the lodging page."""

    id = models.UUIDField(primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="drafts")
    typed = models.TextField(help_text="URL-encoded, as the browser sent it.")
    saved_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Draft {self.pk}"

    @property
    def summary(self) -> str:
        return QueryDict(self.typed).get("summary", "")


class Word(models.Model):
    """The search index: a row for each distinct stem in a case's narrative and names."""

    complaint = models.ForeignKey(Complaint, models.CASCADE, related_name="words")
    stem = KeyField(max_length=40)

    class Meta:
        indexes = [models.Index(name="word_by_stem", fields=["stem", "complaint"])]

    def __str__(self) -> str:
        return self.stem
