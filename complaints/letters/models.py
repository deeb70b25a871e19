from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from complaints.models import Complaint, Entry, Respondent
from core.models import one_of
from core.permissions import Actor, Can
from correspondence.kinds import Kind
from correspondence.sheet import MAX_SUBJECT_LENGTH
from practitioners.models import Practitioner


class Delivery(models.TextChoices):
    UNSENT = "unsent", "Not sent yet"
    QUEUED = "queued", "Waiting to be emailed"
    SENDING = "sending", "Being emailed"
    SENT = "sent", "Emailed"
    FAILED = "failed", "Email failed"
    UNCERTAIN = "uncertain", "May not have been emailed"
    POSTED = "posted", "Posted"
    WITHDRAWN = "withdrawn", "Withdrawn"


UNDER_WAY = [Delivery.QUEUED.value, Delivery.SENDING.value]
GONE = [Delivery.SENT.value, Delivery.POSTED.value]


class LetterQuerySet(models.QuerySet["Letter"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first."""
        letters = self.select_related("entry__complaint", "respondent__practitioner")
        if not actor.can(Can.VIEW_COMPLAINTS):
            return letters.order_by("-id").none()
        hidden = Complaint.objects.hidden_from(actor)
        return letters.exclude(entry__complaint__in=hidden).order_by("-id")


class Letter(models.Model):
    """An issued letter. Triggers refuse a change to anything but how it is being delivered."""

    entry = models.OneToOneField(Entry, models.PROTECT, related_name="letter")
    kind = models.CharField(max_length=30, choices=Kind)
    # Null for a letter to the complainant.
    respondent = models.ForeignKey(
        Respondent, models.PROTECT, null=True, blank=True, related_name="letters"
    )
    # The record that it names: the respondent's own, or the one that it was merged into.
    addressee = models.ForeignKey(
        Practitioner, models.PROTECT, null=True, blank=True, related_name="+"
    )
    # As they stood at issue, so that a correction can be noticed.
    outcomes = models.TextField(blank=True)
    signer = models.TextField()
    recipient = models.TextField()
    address = models.TextField(blank=True)
    subject = models.CharField(max_length=MAX_SUBJECT_LENGTH)
    body = models.TextField()

    delivery = models.CharField(max_length=20, choices=Delivery, default=Delivery.UNSENT.value)
    email = models.EmailField(blank=True, help_text="Where it was last emailed.")
    cause = models.TextField(
        blank=True, help_text="Why the email failed or is uncertain, or why it was withdrawn."
    )
    changed_at = models.DateTimeField(default=timezone.now)
    sent_on = models.DateField(null=True, blank=True)

    objects = LetterQuerySet.as_manager()

    class Meta:
        constraints = [
            one_of("delivery", Delivery.values, blank=False),
            models.CheckConstraint(
                name="letter_dated_once_gone",
                condition=Q(delivery__in=GONE, sent_on__isnull=False)
                | (~Q(delivery__in=GONE) & Q(sent_on__isnull=True)),
            ),
        ]
        indexes = [models.Index(name="letter_by_delivery", fields=["delivery"])]

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("letter", args=[self.pk])

    @property
    def complaint(self) -> Complaint:
        return self.entry.complaint

    @property
    def file_name(self) -> str:
        return f"{slugify(f'{self.complaint} {self.kind}'.replace('/', '-'))}.pdf"

    @property
    def under_way(self) -> bool:
        return self.delivery in UNDER_WAY

    @property
    def awaits_sending(self) -> bool:
        return not (self.under_way or self.sent_on or self.delivery == Delivery.WITHDRAWN)

    @property
    def misaddressed(self) -> bool:
        """Whether it names someone other than who its respondent now is."""
        row, record = self.respondent, self.addressee
        return bool(row and record and record.scored_id != row.scored_id)


class Copy(models.Model):
    """A letter's PDF as it was issued. It is apart so that a timeline does not load it."""

    letter = models.OneToOneField(Letter, models.PROTECT, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Copy of letter {self.pk}"
