"""Counts the whole register's complaints by profession and specialty, so that no page has to."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from core import bulk
from scoring.calculation import PractitionerRecords
from scoring.engine.card import Kind
from scoring.engine.complaints import RECENT_YEARS
from scoring.models import Cause, Census, CensusEntry, Pending, Run
from scoring.subjects import every_batch

RECENT, EVER = f"complaints_{RECENT_YEARS}y", "complaints"
# The one before the latest may still be being read.
KEPT = 2


def group_of(profession: str, specialty: str | None) -> str:
    return f"{profession}/{specialty or ''}"


def group_with(facts: Mapping[str, Any]) -> str | None:
    """None for someone who is not registered."""
    if facts.get("registered") != "yes":
        return None
    return group_of(facts.get("profession", ""), facts.get("specialty"))


def is_due() -> bool:
    """Once a day, and again once an import has been scored."""
    last = Census.objects.defer("groups").order_by("pk").last()
    if last is None or timezone.localdate(last.at) != timezone.localdate():
        return True
    imported = Run.objects.filter(pk__gt=last.last_run_id, cause=Cause.IMPORT)
    return imported.exists() and not Pending.objects.filter(cause=Cause.IMPORT).exists()


def take() -> None:
    """Reads first and writes after, so that no writer waits for the counting."""
    last_run_id = Run.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    census = Census(last_run_id=last_run_id)
    people: dict[str, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    entries: list[tuple[Any, ...]] = []
    for ids in every_batch(Kind.PRACTITIONER):
        timeline = PractitionerRecords.read(ids).timeline(
            np.datetime64(timezone.localdate(census.at))
        )
        facts = timeline.facts(["registered", "profession", "specialty", RECENT, EVER])
        patterns, pattern_of = facts.patterns()
        for place, row in enumerate(patterns.rows()):
            values = dict(zip(patterns.columns, row, strict=True))
            if (group := group_with(values)) is None:
                continue
            members = np.flatnonzero(pattern_of == place)
            for period in (RECENT, EVER):
                people[group][period][values[period]] += len(members)
            entries += [
                (group, int(timeline.ids[member]), complaint.pk, complaint.recent)
                for member in (members.tolist() if values[EVER] else ())
                for complaint in timeline.history(member)
            ]
    census.groups = {
        group: {
            period: [had[count] for count in range(max(had) + 1)] for period, had in periods.items()
        }
        for group, periods in people.items()
    }
    _store(census, entries)


@transaction.atomic
def _store(census: Census, entries: list[tuple[Any, ...]]) -> None:
    census.save()
    fields = ["census", "group", "practitioner", "complaint", "recent"]
    bulk.insert(CensusEntry, fields, ((census.pk, *entry) for entry in entries))
    old = Census.objects.order_by("-pk").values_list("pk", flat=True)[KEPT:]
    Census.objects.filter(pk__in=list(old)).delete()
