from typing import Self

from django.db import models

from core.models import one_of
from core.permissions import Actor, Can
from exchange.models.imports import KINDS

LONGEST_TEXT = 200


class MappingQuerySet(models.QuerySet["Mapping"]):
    def visible_to(self, actor: Actor) -> Self:
        """For each kind of file, headings first."""
        mappings = self.order_by("kind", "field", "folded")
        return mappings if actor.can(Can.IMPORT) else mappings.none()


class Mapping(models.Model):
    """What one of the agency's own headings or categories means, said once for every file."""

    kind = models.CharField(max_length=20, choices=KINDS)
    field = models.CharField(max_length=40, blank=True, help_text="Blank for a heading.")
    theirs = models.CharField(max_length=LONGEST_TEXT)
    folded = models.TextField(help_text="`theirs`, as the reader compares it.")
    ours = models.CharField(
        max_length=40, blank=True, help_text="A column or `ignore`; a category or blank."
    )

    objects = MappingQuerySet.as_manager()

    class Meta:
        constraints = [
            one_of("kind", KINDS, blank=False),
            models.UniqueConstraint(name="mapping_said_once", fields=["kind", "field", "folded"]),
        ]

    def __str__(self) -> str:
        return self.theirs
