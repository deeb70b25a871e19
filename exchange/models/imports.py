"""An import, and what it must remember in order to be traced and undone."""

from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from core.jobs import Job
from core.models import Record, one_of
from core.permissions import Actor, Can

MAX_NAME_LENGTH = 255
KINDS = {"practitioners": "Practitioners", "complaints": "Complaints", "episodes": "Episodes"}


class State(models.TextChoices):
    CHECKING = "checking", "Being checked"
    ASKING = "asking", "Needs answers"
    READY = "ready", "Checked"
    LOADING = "loading", "Being loaded"
    LOADED = "loaded", "Loaded"
    UNDOING = "undoing", "Being undone"
    UNDONE = "undone", "Undone"
    FAILED = "failed", "Failed"
    DISCARDED = "discarded", "Discarded"


class ImportQuerySet(models.QuerySet["Import"]):
    def visible_to(self, actor: Actor) -> Self:
        """Latest first."""
        imports = self.order_by("-id")
        return imports if actor.can(Can.IMPORT) else imports.none()

    def in_force(self) -> Self:
        """Loaded and not undone, in the order of their loading."""
        return self.filter(loaded_at__isnull=False, undone_at=None).order_by("last_event_id")

    def last_to_change(self, record: Record) -> "Import | None":
        """Of a practitioner, a complaint or an episode. It may have been edited by hand since."""
        added = Added.objects.holding(record)
        changed = Overwritten.objects.filter(table=table_of(type(record)), record_id=record.pk)
        either = Q(pk__in=added.values("source")) | Q(pk__in=changed.values("source"))
        return self.in_force().filter(either).last()


class Import(Job):
    kind = models.CharField(max_length=20, choices=KINDS)
    file_name = models.CharField(max_length=MAX_NAME_LENGTH)
    state = models.CharField(max_length=20, choices=State, default=State.CHECKING)
    # Counts of the file's rows.
    new = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    refused = models.PositiveIntegerField(default=0)
    loaded_by = models.CharField(max_length=150, blank=True)
    loaded_at = models.DateTimeField(null=True, blank=True)
    undone_by = models.CharField(max_length=150, blank=True)
    undone_at = models.DateTimeField(null=True, blank=True)
    # The latest of each when it was loaded. Ids tell what came after it, whatever the clock did.
    last_event_id = models.BigIntegerField(default=0)
    last_run_id = models.BigIntegerField(default=0)
    last_flag_id = models.BigIntegerField(default=0)
    last_respondent_id = models.BigIntegerField(default=0)

    objects = ImportQuerySet.as_manager()

    class Meta:
        constraints = [
            one_of("kind", KINDS, blank=False),
            one_of("state", State.values, blank=False),
            models.CheckConstraint(
                name="import_undone_after_loading",
                condition=Q(undone_at=None) | Q(loaded_at__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"Import {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def in_force(self) -> bool:
        return self.loaded_at is not None and self.undone_at is None


def table_of(model: type[models.Model]) -> str:
    return str(model._meta.model_name)


class AddedQuerySet(models.QuerySet["Added"]):
    def holding(self, record: Record) -> Self:
        pk = record.pk
        return self.filter(table=table_of(type(record)), first_id__lte=pk, last_id__gte=pk)


class Added(models.Model):
    """An unbroken stretch of ids that an import added. A whole register is usually one."""

    source = models.ForeignKey(Import, models.PROTECT, related_name="added")
    table = models.CharField(max_length=20)
    first_id = models.BigIntegerField()
    last_id = models.BigIntegerField()

    objects = AddedQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.table} {self.first_id} to {self.last_id}"


class Overwritten(models.Model):
    """A stored row that an import changed, or an open flag that its rescore could move."""

    source = models.ForeignKey(Import, models.PROTECT, related_name="overwritten")
    table = models.CharField(max_length=20)
    record_id = models.BigIntegerField()
    before = models.TextField(help_text="JSON: the fields to put back, as the database held them.")

    class Meta:
        indexes = [models.Index(name="overwritten_by_record", fields=["table", "record_id"])]

    def __str__(self) -> str:
        return f"{self.table} {self.record_id}"
