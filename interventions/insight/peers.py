"""A practitioner's complaints beside those of others in the same profession and specialty.

The figures are those that the last census would have given without the cases hidden from the
reader, so they say nothing of such a case, however small the group.
"""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from complaints.models import Complaint
from core.permissions import Actor
from interventions.insight.issues import counted_today
from practitioners.models import Practitioner
from scoring.census import EVER, RECENT, group_of, group_with
from scoring.models import Census, CensusEntry
from scoring.selectors import ScoreSheet

# In a smaller group, a percentage would mislead.
FEWEST_PEERS = 10


class Standing(NamedTuple):
    complaints: int
    more_than_percent: float  # rounded down
    mean: float


@dataclass(frozen=True)
class Peers:
    group: str
    size: int
    counted_at: datetime
    recent: Standing | None = None
    ever: Standing | None = None


class _Entry(NamedTuple):
    person: int
    recent: bool
    hidden: bool


def peers_of(actor: Actor, practitioner: Practitioner, sheet: ScoreSheet) -> Peers | None:
    """None if it is withheld, if the practitioner has no score, or before the first census."""
    if sheet.withhold_receipts or not sheet.scores:
        return None
    census = Census.objects.order_by("pk").last()
    if census is None:
        return None
    group = group_of(practitioner.profession, practitioner.specialty)
    people = census.groups.get(group, {EVER: []})
    size = sum(people[EVER])
    if size < FEWEST_PEERS:
        return Peers(practitioner.occupation, size, census.at)
    entries, own = _entries(actor, census, group, practitioner.pk), counted_today(sheet)
    recent_entries = [entry for entry in entries if entry.recent]
    subject = practitioner.pk if _group_at(census, sheet) == group else None
    return Peers(
        practitioner.occupation,
        size,
        census.at,
        _standing(people[RECENT], recent_entries, subject, sum(c.recent for c in own)),
        _standing(people[EVER], entries, subject, len(own)),
    )


def _group_at(census: Census, sheet: ScoreSheet) -> str | None:
    """Where the census counted the practitioner, if it did."""
    earlier = [moment for moment in sheet.moments if moment.at <= census.at]
    return group_with(json.loads(earlier[-1].pattern.facts)) if earlier else None


def _entries(actor: Actor, census: Census, group: str, subject: int) -> list[_Entry]:
    """All those of the subject, and of each peer who has a hidden case."""
    # Two plain look-ups: as one, on a new census's statistics, PostgreSQL reads the whole group.
    unseen = CensusEntry.objects.filter(complaint__in=Complaint.objects.hidden_from(actor))
    hidden = {
        (person, complaint)
        for person, complaint, theirs in unseen.values_list("practitioner", "complaint", "group")
        if theirs == group
    }
    people = {subject, *(person for person, _ in hidden)}
    entries = census.entries.filter(practitioner__among=people, group=group)
    return [
        _Entry(person, recent, hidden=(person, complaint) in hidden)
        for person, complaint, recent in entries.values_list("practitioner", "complaint", "recent")
    ]


def _standing(people: list[int], entries: list[_Entry], subject: int | None, own: int) -> Standing:
    """`subject` is None for someone whom the census did not count in this group."""
    had = Counter(dict(enumerate(people)))
    seen = Counter(entry.person for entry in entries if not entry.hidden)
    for person, count in Counter(entry.person for entry in entries).items():
        had[count] -= 1
        had[seen[person]] += 1
    # A complaint since the census must not put the practitioner above themselves.
    above_self = subject is not None and seen[subject] < own
    fewer = max(0, sum(n for count, n in had.items() if count < own) - above_self)
    size, complaints = had.total(), sum(count * n for count, n in had.items())
    return Standing(own, 1_000 * fewer // size / 10, round(complaints / size, 3))
