"""What every issued letter has, whatever it is about."""

from datetime import datetime
from typing import ClassVar

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format

from core.models import one_of
from correspondence.sheet import MAX_SUBJECT_LENGTH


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


class Issued(models.Model):
    """Triggers refuse a change to anything but how it is being delivered."""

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

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            one_of("delivery", Delivery.values, blank=False),
            models.CheckConstraint(
                name="%(class)s_dated_once_gone",
                condition=Q(delivery__in=GONE, sent_on__isnull=False)
                | (~Q(delivery__in=GONE) & Q(sent_on__isnull=True)),
            ),
        ]
        indexes = [models.Index(name="%(class)s_by_delivery", fields=["delivery"])]

    def get_absolute_url(self) -> str:
        raise NotImplementedError

    @property
    def issued_at(self) -> datetime:
        raise NotImplementedError

    @property
    def file_name(self) -> str:
        raise NotImplementedError

    @property
    def pdf(self) -> bytes:
        """As it was issued."""
        raise NotImplementedError

    @property
    def under_way(self) -> bool:
        return self.delivery in UNDER_WAY

    @property
    def awaits_sending(self) -> bool:
        return not (self.under_way or self.sent_on or self.delivery == Delivery.WITHDRAWN)

    @property
    def progress(self) -> str:
        """For a timeline."""
        if not self.sent_on:
            return self.get_delivery_display().lower()
        how = f"emailed to {self.email}" if self.delivery == Delivery.SENT else "posted"
        return f"{how} on {date_format(self.sent_on)}"

    @property
    def wrong_recipient(self) -> str:
        return f"It is addressed to {self.recipient}, who is no longer its recipient on record."
