"""Scores the register by the present rules and a draft's, and boils it down. Writes nothing."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
from django.utils import timezone

from complaints.models import Complaint, Respondent
from core import bulk
from core.permissions import Actor
from episodes.models import Episode
from governance.impact.cells import PLACE, Cells, Tally
from governance.impact.change import Change, Placed
from governance.impact.footing import footings
from interventions.models import Flag, Ground, Intervention
from interventions.planning import patient_died
from practitioners.models import Practitioner
from reports.dashboards.flag_rates import AGES
from reports.periods import Period, months_after, this_month
from scoring.calculation import PractitionerRecords, read_records
from scoring.engine.calendar import Days, Integers, Mask, days
from scoring.engine.card import Kind
from scoring.engine.columns import Column, Facts
from scoring.engine.complaints import RECENT_YEARS
from scoring.engine.timeline import Timeline
from scoring.subjects import every_batch

# No shorter than the window for a tier, so that those replayed include all who can have one.
REPLAYED_MONTHS = 12 * RECENT_YEARS
AGE_BANDS = {
    Kind.PRACTITIONER: AGES,
    Kind.EPISODE: {"under 60": 0, "60 to 69": 60, "70 to 79": 70, "80 or over": 80},
}
TRAITS = {Kind.PRACTITIONER: ["sex", "age", "training"], Kind.EPISODE: ["sex", "age"]}


@dataclass(frozen=True)
class Summary:
    """Holds for any thresholds, and names nobody."""

    at: datetime
    replayed: Period
    cells: Mapping[str, Cells]  # by profession, footing, month and each trait


@dataclass(frozen=True)
class Roll:
    """The place of each subject who could have a tier, for naming those who move."""

    at: datetime
    ids: Integers
    places: Facts


def out_of_sight(actor: Actor) -> set[int]:
    """The practitioners whose place would say something of a case that the actor may not see."""
    hidden = Complaint.objects.hidden_from(actor)
    named = Respondent.objects.filter(complaint__in=hidden).with_person()
    grounds = Ground.objects.filter(complaint__in=hidden)
    known = Practitioner.objects.filter(pk__in=Practitioner.objects.in_conflict_with(actor))
    rows = [
        *bulk.read(named, ["practitioner", "person"]),
        *bulk.read(grounds, ["flag__practitioner"]),
        *bulk.read(known, ["id"]),
    ]
    return {pk for row in rows for pk in row if pk}


class Survey:
    def __init__(self, actor: Actor, change: Change) -> None:
        self._change, self._kind, self._at = change, change.kind, timezone.now()
        self._today = np.datetime64(timezone.localdate())
        self._replayed = Period(*(months_after(this_month(), n) for n in (-REPLAYED_MONTHS, -1)))
        names = ["profession", "footing", "month", *TRAITS[self._kind]]
        self._tallies = {name: Tally(name) for name in names}
        self._ids: list[int] = []
        self._places: dict[str, list[object]] = {name: [] for name in PLACE}
        if self._kind is Kind.PRACTITIONER:
            self._take_practitioners(sorted(self._in_play() - out_of_sight(actor)))
        else:
            for batch in every_batch(Kind.EPISODE):
                self._take_episodes(batch)

    def summary(self) -> Summary:
        cells = {name: tally.cells() for name, tally in self._tallies.items()}
        return Summary(self._at, self._replayed, cells)

    def roll(self) -> Roll:
        places = Facts({name: Column.of(cells) for name, cells in self._places.items()})
        return Roll(self._at, np.array(self._ids, np.int64), places)

    def _in_play(self) -> set[int]:
        """Nobody else has a tier, a flag or an intervention for a version to change."""
        recent = Respondent.objects.counted().filter(complaint__received__gte=self._replayed.first)
        rows = [
            *bulk.read(recent.order_by().with_person(), ["person"]),
            *bulk.read(Flag.objects.open().filter(episode=None), ["practitioner"]),
            *bulk.read(Intervention.objects.live(), ["practitioner"]),
        ]
        return {pk for (pk,) in rows if pk}

    def _take_practitioners(self, ids: list[int]) -> None:
        records = PractitionerRecords.read(ids)
        timeline = records.timeline(self._today)
        traits = timeline.facts(TRAITS[self._kind]).columns
        self._take(timeline, traits, died=set(), merged=set(records.merged_into))

        complaints = zip(
            *(records.complaints[n] for n in ["practitioner", "received"]), strict=True
        )
        first = self._replayed.first.isoformat()
        occasions = sorted({(pk, day) for pk, day in complaints if day >= first})
        rows = np.searchsorted(timeline.ids, [pk for pk, _ in occasions]).tolist()
        repeated = {name: [cells[row] for row in rows] for name, cells in records.rows.items()}
        on = days([day for _, day in occasions])
        placed = self._change.place(replace(records, rows=repeated).timeline(on))
        self._replay(placed, on, placed.in_reach)

    def _take_episodes(self, ids: range) -> None:
        timeline = read_records(Kind.EPISODE, ids, lock=False).timeline(self._today)
        sexes = dict(bulk.read(Episode.objects.filter(pk__among=ids), ["id", "sex"]))
        found = timeline.ids.tolist()
        traits = {"sex": Column.of([sexes.get(pk) for pk in found])}
        died = patient_died(found)
        placed = self._take(timeline, {**traits, **timeline.facts(["age"]).columns}, died, set())
        alive = ~np.isin(timeline.ids, list(died))
        self._replay(placed, days(timeline.records["discharged"]), placed.in_reach & alive)

    def _take(
        self, timeline: Timeline, traits: Mapping[str, Column], died: set[int], merged: set[int]
    ) -> Placed:
        places, in_reach = placed = self._change.place(timeline)
        footing = Column.of(footings(self._kind, timeline, died, merged))
        self._tallies["footing"].add(places, footing, np.ones_like(in_reach))
        professions, concerned = places["profession"], self._change.concerned
        self._tallies["profession"].add(places, professions, in_reach)
        # Other professions would only water down what this card does to each group.
        theirs = np.array([p in concerned or not concerned for p in professions.values], bool)
        for name, values in {**traits, "age": traits["age"].map(self._band)}.items():
            self._tallies[name].add(places, values, in_reach & theirs[professions.codes])
        rows = np.flatnonzero(in_reach)
        self._ids += timeline.ids[rows].tolist()
        for name, cells in self._places.items():
            cells += places[name].take(rows).cells()
        return placed

    def _replay(self, placed: Placed, on: Days, counted: Mask) -> None:
        months = self._replayed.place_days(on)
        inside = (months >= 0) & (months < REPLAYED_MONTHS)
        self._tallies["month"].add(placed.places, Column.of_array(months), counted & inside)

    def _band(self, age: int) -> str:
        bands = AGE_BANDS[self._kind]
        return list(bands)[bisect_right(list(bands.values())[1:], age)]
