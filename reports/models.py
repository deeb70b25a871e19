"""The register, counted ahead of time. It holds nothing about complaints or flags."""

from django.db import models


class Census(models.Model):
    taken_at = models.DateTimeField()
    last_id = models.BigIntegerField(help_text="Later entries are counted when they are asked for.")

    def __str__(self) -> str:
        return f"Census {self.pk}"


class Headcount(models.Model):
    """Running totals by trait. Those registered at any time in a period are those who had joined
    by its last month, less those who had left before its first."""

    census = models.ForeignKey(Census, models.CASCADE, db_index=False, related_name="+")
    month = models.DateField()
    profession = models.CharField(max_length=30)
    joined = models.JSONField(help_text="By the end of the month.")
    left = models.JSONField(help_text="Before the start of the month.")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="headcount_once", fields=["month", "profession", "census"])
        ]

    def __str__(self) -> str:
        return f"Headcount of {self.month:%Y-%m}"
