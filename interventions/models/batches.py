from functools import cached_property
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Count, Q
from django.urls import reverse
from django.utils import timezone

from core.permissions import Actor
from interventions.models.courses import Intervention
from interventions.models.flags import Flag
from interventions.models.letters import Missive

MOST_IN_A_BATCH = 500


class BatchQuerySet(models.QuerySet["Batch"]):
    def visible_to(self, actor: Actor) -> Self:
        """One's own, latest first. Others find each decision on its flag."""
        return self.filter(asked_by__username=actor.username).order_by("-id")


class Batch(models.Model):
    """One supervisor's acceptance of many flags, which a worker carries out flag by flag."""

    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)
    reason = models.TextField()
    approve = models.BooleanField(help_text="Approve each one's standard letter too.")
    by_email = models.BooleanField(help_text="Email the approved letters, where that is possible.")
    confirm_told = models.BooleanField(
        help_text="Confirm that each practitioner was told of their imported complaints."
    )
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = BatchQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Bulk acceptance {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])

    @cached_property
    def tally(self) -> dict[str, int]:
        counts = self.items.aggregate(
            Count("pk"),
            Count("intervention"),
            Count("letter"),
            ended=Count("pk", filter=Q(done=True)),
        )
        return {
            "size": counts["pk__count"],
            "done": counts["ended"],
            "accepted": counts["intervention__count"],
            "approved": counts["letter__count"],
        }

    def problems_seen_by(self, actor: Actor) -> "models.QuerySet[BatchItem]":
        readable = Flag.objects.visible_to(actor).filter(Q(withheld=False)).values("pk")
        items = self.items.filter(flag__in=readable).exclude(problem="")
        return items.select_related("flag__practitioner", "flag__episode").order_by("pk")


class BatchItem(models.Model):
    batch = models.ForeignKey(Batch, models.PROTECT, db_index=False, related_name="items")
    flag = models.ForeignKey(Flag, models.PROTECT, db_index=False, related_name="+")
    revision = models.PositiveIntegerField(help_text="The flag's, as the supervisor saw it.")
    done = models.BooleanField(default=False)
    intervention = models.ForeignKey(
        Intervention, models.PROTECT, null=True, blank=True, db_index=False, related_name="+"
    )
    letter = models.ForeignKey(
        Missive, models.PROTECT, null=True, blank=True, db_index=False, related_name="+"
    )
    bundled = models.BooleanField(default=False, help_text="Its letter was downloaded to post.")
    problem = models.TextField(blank=True, help_text="Why it was left, or went only part way.")

    class Meta:
        constraints = [models.UniqueConstraint(name="batch_item_once", fields=["batch", "flag"])]
        indexes = [models.Index(name="batch_item_by_flag", fields=["flag"])]

    def __str__(self) -> str:
        return f"Item {self.pk} of a bulk acceptance"
