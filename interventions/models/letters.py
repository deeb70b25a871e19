from datetime import datetime
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from complaints.models import Respondent
from core.permissions import Actor
from correspondence.issued import Delivery, Issued
from correspondence.kinds import INTERVENTION_KINDS
from interventions.models.courses import Intervention


class MissiveQuerySet(models.QuerySet["Missive"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first."""
        readable = Intervention.objects.readable_by(actor)
        return self.filter(intervention__in=readable.values("pk")).defer("copy").order_by("-id")

    def outstanding(self) -> Self:
        """Neither gone nor withdrawn."""
        return self.filter(sent_on=None).exclude(delivery=Delivery.WITHDRAWN)


class Missive(Issued):
    """An intervention's letter to the practitioner, as a person approved it."""

    intervention = models.ForeignKey(Intervention, models.PROTECT, related_name="letters")
    kind = models.CharField(max_length=30, choices=INTERVENTION_KINDS)
    approved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    approved_at = models.DateTimeField(default=timezone.now)
    # The intervention's, at approval, so that a later change can be noticed.
    basis = models.JSONField(blank=True)
    terms = models.TextField(blank=True)
    copy = models.BinaryField()

    objects = MissiveQuerySet.as_manager()

    class Meta(Issued.Meta):
        constraints = [
            *Issued.Meta.constraints,
            models.UniqueConstraint(
                name="missive_one_outstanding",
                fields=["intervention"],
                condition=Q(sent_on=None) & ~Q(delivery=Delivery.WITHDRAWN.value),
            ),
        ]

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("missive", args=[self.pk])

    @property
    def issued_at(self) -> datetime:
        return self.approved_at

    @property
    def file_name(self) -> str:
        return f"{self.kind}-{self.pk}.pdf"

    @property
    def pdf(self) -> bytes:
        return bytes(self.copy)


class Confirmation(models.Model):
    """A supervisor's word that a practitioner was told of an imported complaint."""

    respondent = models.OneToOneField(Respondent, models.PROTECT, related_name="confirmation")
    confirmed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    confirmed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Confirmation {self.pk}"
