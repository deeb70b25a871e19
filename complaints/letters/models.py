from datetime import datetime
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils.text import slugify

from complaints.models import Complaint, Entry, Respondent
from core.permissions import Actor, Can
from correspondence.issued import Issued
from correspondence.kinds import CASE_KINDS
from practitioners.models import Practitioner


class LetterQuerySet(models.QuerySet["Letter"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first."""
        letters = self.select_related("entry__complaint", "respondent__practitioner")
        if not actor.can(Can.VIEW_COMPLAINTS):
            return letters.order_by("-id").none()
        hidden = Complaint.objects.hidden_from(actor)
        return letters.exclude(entry__complaint__in=hidden).order_by("-id")


class Letter(Issued):
    """A letter about one case."""

    entry = models.OneToOneField(Entry, models.PROTECT, related_name="letter")
    kind = models.CharField(max_length=30, choices=CASE_KINDS)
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

    objects = LetterQuerySet.as_manager()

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
    def issued_at(self) -> datetime:
        return self.entry.at

    @property
    def pdf(self) -> bytes:
        return bytes(self.copy.content)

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
