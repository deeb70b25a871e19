"""What is worked out ahead across the register, so that no page has to."""

from datetime import date

from django.db import models
from django.db.models import Q
from django.utils import timezone

from complaints.models import Complaint
from practitioners.models import Practitioner
from scoring.engine.receipt import Receipt
from scoring.engine.tiers import BY_RANK
from scoring.models.scores import AboutSubject, Pattern
from scoring.models.versions import Version


class Crossing(AboutSubject):
    """A subject whose leading card reaches a tier only at its high end. Rescores keep the list."""

    version = models.ForeignKey(Version, models.PROTECT, db_index=False, related_name="+")
    pattern = models.ForeignKey(Pattern, models.PROTECT, db_index=False, related_name="+")
    rank = models.SmallIntegerField(help_text="Of the tier that it may reach.")
    lacks_input = models.BooleanField()
    lacks_figure = models.BooleanField()
    # Copied from a stay, so that one index finds the recent ones. Otherwise the last day of all.
    discharged = models.DateField(default=date.max)

    class Meta(AboutSubject.Meta):
        indexes = [
            *AboutSubject.Meta.indexes,
            models.Index(
                name="crossing_by_rank",
                fields=["rank", "practitioner"],
                condition=Q(practitioner__isnull=False),
            ),
            models.Index(
                name="crossing_by_discharge",
                fields=["discharged", "episode"],
                condition=Q(episode__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"Crossing {self.pk}"

    @property
    def may_reach(self) -> str:
        return BY_RANK[self.rank]

    @property
    def receipt(self) -> Receipt | None:
        return self.version.receipt(self.pattern)


class Census(models.Model):
    """How many complaints the registered practitioners of each profession and specialty had."""

    at = models.DateTimeField(default=timezone.now)
    last_run_id = models.BigIntegerField()
    # By group, then by period: how many people had no complaint, one, two, and so on.
    groups = models.JSONField()

    def __str__(self) -> str:
        return f"Census {self.pk}"


class CensusEntry(models.Model):
    """A complaint in a census, so that it can be taken out for someone who may not see it."""

    census = models.ForeignKey(Census, models.CASCADE, db_index=False, related_name="entries")
    group = models.CharField(max_length=61)
    practitioner = models.ForeignKey(Practitioner, models.CASCADE, db_index=False, related_name="+")
    complaint = models.ForeignKey(Complaint, models.CASCADE, db_index=False, related_name="+")
    recent = models.BooleanField()

    class Meta:
        indexes = [
            models.Index(name="census_by_practitioner", fields=["practitioner"]),
            models.Index(name="census_by_complaint", fields=["complaint"]),
        ]

    def __str__(self) -> str:
        return f"Census entry {self.pk}"
