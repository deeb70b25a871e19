"""Reads a batch of subjects' records and puts them through the engine. Writes nothing."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, Self

import numpy as np
from django.db.models import Func, QuerySet
from django.utils import timezone

from complaints.models import Respondent
from complaints.vocabulary import UNKNOWN_ISSUE
from core import bulk
from core.fields import SEPARATOR
from scoring.engine import tiers
from scoring.engine.calendar import Days, Integers, Mask
from scoring.engine.card import Kind
from scoring.engine.columns import Column, Facts
from scoring.engine.episodes import EPISODE_FIELDS, EpisodeTimeline
from scoring.engine.points import Scores, score
from scoring.engine.practitioners import PROFILE_FIELDS, REGISTER_FIELDS, PractitionerTimeline
from scoring.engine.timeline import Timeline
from scoring.models import Version, leader
from scoring.subjects import TABLES, merges

RESULT_FIELDS = ["score", "score_max", "tier", "may_reach"]
Result = tuple[int, int, str, str]
Row = tuple[Any, ...]
Columns = dict[str, list[Any]]

_PROFILE = Func(*PROFILE_FIELDS, template="%(expressions)s", arg_joiner=" || ',' || ")


@dataclass(frozen=True)
class Calculation:
    """A row is a subject, in order of id. Scores are by pattern, and `pattern_of` joins the two."""

    kind: Kind
    wanted: Collection[int]  # the ids asked for, which may be a range with gaps
    on: date
    timeline: Timeline
    patterns: Facts
    pattern_of: Integers
    scores: dict[Version, Scores]
    merged_into: dict[int, int]

    @cached_property
    def ids(self) -> list[int]:
        return self.timeline.records["id"]

    @property
    def activation_ids(self) -> list[int]:
        return [version.activation_id for version in self.scores]

    @cached_property
    def next_changes(self) -> list[str | None]:
        days = self.timeline.next_change(self.patterns.columns)
        return Column.of_array(days).map(date.isoformat).cells()

    @cached_property
    def pattern_rows(self) -> list[tuple[Any, ...]]:
        return list(self.patterns.rows())

    @cached_property
    def leads(self) -> dict[Version, Mask]:
        """For each version, the patterns for which it leads."""
        unknown = Column(np.zeros(len(self.patterns), np.int64), [None])
        professions = self.patterns.columns.get("profession", unknown)
        slugs = np.array(
            [leader(self.kind, each, self.scores) for each in professions.values], object
        )
        return {v: (slugs == v.card.slug)[professions.codes] for v in self.scores}

    def facts_json(self, pattern: int) -> str:
        return json.dumps(dict(zip(self.patterns.columns, self.pattern_rows[pattern], strict=True)))

    def results(self, version: Version, patterns: Sequence[int] | Integers) -> list[Result | None]:
        """None where the card does not apply."""
        scores, names = self.scores[version], np.array(tiers.BY_RANK, object)
        wanted = np.asarray(patterns, np.int64)
        columns = (
            scores.applies[wanted],
            scores.low[wanted],
            scores.high[wanted],
            names[scores.tier[wanted]],
            names[scores.may_reach[wanted]],
        )
        return [
            (low, high, tier, may_reach) if applies else None
            for applies, low, high, tier, may_reach in zip(
                *(c.tolist() for c in columns), strict=True
            )
        ]


def calculate(
    kind: Kind,
    ids: Collection[int],
    *,
    on: date | None = None,
    days: Days | None = None,
    versions: Sequence[Version] = (),
    lock: bool = False,
) -> Calculation:
    """By the active versions and as of today, unless told otherwise. `days` has one for each row.

    With `lock`, all else is read after the subjects are locked. Of two rescores of one subject,
    the one that writes last has therefore also read last.
    """
    return calculate_from(
        read_records(kind, ids, lock=lock), ids, on=on, days=days, versions=versions
    )


def calculate_from(
    records: "PractitionerRecords | EpisodeRecords",
    ids: Collection[int],
    *,
    on: date | None = None,
    days: Days | None = None,
    versions: Sequence[Version] = (),
) -> Calculation:
    """The records need not be stored ones: a dry run supposes them."""
    kind = Kind.PRACTITIONER if isinstance(records, PractitionerRecords) else Kind.EPISODE
    on = on or timezone.localdate()
    timeline = records.timeline(np.datetime64(on) if days is None else days)
    versions = versions or active_versions(kind)
    names = {name for version in versions for name in version.card.facts}
    # Whatever the cards ask, these say which card leads and who a practitioner's peers are.
    names |= {"profession", "specialty"} & timeline.FACTS.keys()
    patterns, pattern_of = timeline.facts(names).patterns()
    scores = {version: score(version.card, patterns) for version in versions}
    return Calculation(kind, ids, on, timeline, patterns, pattern_of, scores, records.merged_into)


def active_versions(kind: Kind) -> list[Version]:
    return list(Version.objects.active().filter(scorecard__kind=kind))


@dataclass(frozen=True)
class EpisodeRecords:
    rows: Columns
    merged_into: dict[int, int]

    def timeline(self, on: Days | np.datetime64) -> EpisodeTimeline:
        return EpisodeTimeline(self.rows, on)


@dataclass(frozen=True)
class PractitionerRecords:
    rows: Columns
    complaints: Columns
    merged_into: dict[int, int]

    @classmethod
    def read(cls, ids: Collection[int], *, lock: bool = False) -> Self:
        rows, merged_into = read_register(ids, lock=lock), merges(ids)
        return cls(
            rows, complaint_columns(counted_parts(ids, merged_into), merged_into), merged_into
        )

    def timeline(self, on: Days | np.datetime64) -> PractitionerTimeline:
        return PractitionerTimeline(self.rows, self.complaints, on, list(self.merged_into))

    def through(self, days: Days) -> PractitionerTimeline:
        """One practitioner's records, with a row for each of these days."""
        repeated = {name: [value] * len(days) for name, (value,) in self.rows.items()}
        return replace(self, rows=repeated).timeline(days)


def read_records(
    kind: Kind, ids: Collection[int], *, lock: bool
) -> PractitionerRecords | EpisodeRecords:
    if kind is Kind.PRACTITIONER:
        return PractitionerRecords.read(ids, lock=lock)
    return EpisodeRecords(bulk.read_columns(_subjects(kind, ids, lock=lock), EPISODE_FIELDS), {})


def read_register(ids: Collection[int], *, lock: bool = False) -> Columns:
    register = _subjects(Kind.PRACTITIONER, ids, lock=lock).annotate(profile=_PROFILE)
    return bulk.read_columns(register, REGISTER_FIELDS)


def _subjects(kind: Kind, ids: Collection[int], *, lock: bool) -> QuerySet[Any]:
    subjects = TABLES[kind].model.objects.filter(pk__among=ids).order_by("pk")
    return subjects.select_for_update(no_key=True) if lock else subjects


def counted_parts(ids: Collection[int], merged_into: dict[int, int]) -> list[Row]:
    """Of these people's records: each complaint's id, the record, the day received and issues."""
    # With the merges already read, no join to the register is needed, which PostgreSQL would scan.
    counted = Respondent.objects.counted().order_by()
    fields = ["complaint", "practitioner", "complaint__received", "issues"]
    own = bulk.read(counted.filter(practitioner__id__among=ids), fields)
    theirs = bulk.read(counted.filter(practitioner__among=list(merged_into)), fields)
    return [row for row in own if row[1] not in merged_into] + theirs if merged_into else own


def complaint_columns(parts: list[Row], merged_into: dict[int, int]) -> Columns:
    rows = _with_duplicates(parts, merged_into) if merged_into else parts
    return bulk.as_columns(rows, ["id", "practitioner", "received", "issues"])


def _with_duplicates(parts: list[Row], merged_into: dict[int, int]) -> list[Row]:
    """A complaint that names several records of one person counts once, with all their issues."""
    listed = defaultdict(list)
    # The kept record comes first, so that the primary issue does not hang on the order of entry.
    in_order = sorted(parts, key=lambda row: (row[1] in merged_into, row[1]))
    for complaint, record, received, issues in in_order:
        listed[complaint, merged_into.get(record, record), received].append(issues)
    return [
        (*part, SEPARATOR.join(sorted(lists, key=UNKNOWN_ISSUE.__eq__)))
        for part, lists in listed.items()
    ]
