"""The records that a study reads, once, and the dates that they can support."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import ValidationError

from core.errors import Refused
from scoring.engine.calendar import Days, Integers, days
from scoring.engine.practitioners import PractitionerTimeline
from studies.cohorts.cohort import Floats
from studies.cohorts.coverage import silences, whole_months, without_strays
from studies.plan import Plan

Columns = Mapping[str, list[Any]]


@dataclass(frozen=True)
class Records:
    today: date
    digest: str

    IF_EMPTY: ClassVar[str]
    LEFT_OUT: ClassVar[tuple[str, ...]] = ()

    @property
    def outcome_days(self) -> Days:
        raise NotImplementedError

    def months(self, days: Days) -> tuple[date, date]:
        return whole_months(days)

    def silences(self, plan: Plan) -> list[tuple[date, date]]:
        """Where the study would take missing records for an absence of outcomes."""
        return []

    def cautions(self, plan: Plan) -> Iterator[str]:
        if found := [f"from {a:%B %Y} to {b:%B %Y}" for a, b in self.silences(plan)]:
            yield (
                f"No complaint is on record {', or '.join(found)}. Those months count as free of"
                " complaints, so the risks here may be too low. Choose dates that avoid them."
            )

    def dates(self, plan: Plan) -> tuple[date, date]:
        if plan.start and plan.end and plan.end <= self.today:
            return plan.start, plan.end
        return self.dates(self.settle(plan))

    def settle(self, plan: Plan) -> Plan:
        """Fill in blank dates with whole months, so that no date is that of one case."""
        days = self.outcome_days
        if not len(days):
            raise Refused(self.IF_EMPTY)
        first, last = self.months(days)
        # Or later outcomes could move the day on which training starts.
        if plan.test_from and len(earlier := days[days < np.datetime64(plan.test_from)]):
            first = self.months(earlier)[0]
        # Days that have not come would count as days without a complaint.
        end = plan.end if plan.end and plan.end <= self.today else min(last, self.today)
        dates = {"start": plan.start or first, "end": end}
        try:
            return Plan.model_validate(plan.model_dump() | dates)
        except ValidationError as error:
            problem = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise Refused(
                f"{problem} The records run from {first:%B %Y} to {last:%B %Y}."
            ) from None


@dataclass(frozen=True)
class Register(Records):
    timeline: PractitionerTimeline
    clinical_hours: Floats

    IF_EMPTY = "No complaint is on record, so there is no outcome to study."
    LEFT_OUT = (
        "Restricted cases, if there are any, and practitioners with whom a reader of this report"
        " has declared a conflict.",
        "Complaints that were excluded as duplicate, misattributed or vexatious.",
    )

    @classmethod
    def of(cls, register: Columns, complaints: Columns, today: date) -> Self:
        """With the columns that the timeline takes, in order of id, and `clinical_hours`."""
        timeline = PractitionerTimeline(register, complaints, np.datetime64(today))
        hours = np.array(register["clinical_hours"], np.float64)
        # Ids are left out of the digest, because another database would give other ones.
        named = np.searchsorted(timeline.ids, complaints["practitioner"]).tolist()
        cases = sorted(zip(named, complaints["received"], complaints["issues"], strict=True))
        digest = _digest(
            ";".join(register["profile"]).encode(),
            *(column.tobytes() for column in (timeline.born, *timeline.registration, hours)),
            json.dumps(cases).encode(),
        )
        return cls(today, digest, timeline, hours)

    @cached_property
    def complaint_days(self) -> tuple[Integers, Days]:
        """Each practitioner's place in the register, with each day that brought a complaint."""
        named, received = self.timeline.complaint_days()
        is_new = np.ones(len(named), bool)
        is_new[1:] = (named[1:] != named[:-1]) | (received[1:] != received[:-1])
        return np.searchsorted(self.timeline.ids, named[is_new]), received[is_new]

    @property
    def outcome_days(self) -> Days:
        return self.complaint_days[1]

    def months(self, days: Days) -> tuple[date, date]:
        return whole_months(without_strays(days))

    def silences(self, plan: Plan) -> list[tuple[date, date]]:
        return silences(self.outcome_days, *self.dates(plan))


@dataclass(frozen=True)
class Stays(Records):
    columns: Columns

    IF_EMPTY = (
        "No finished stay says whether a physician judged it complex, so there is no outcome to"
        " study. Record judged_complex for some stays first."
    )

    @classmethod
    def of(cls, columns: Columns, today: date) -> Self:
        """Finished stays: the timeline's columns, `patient_id`, `pccl` and `judged_complex`."""
        values = (json.dumps(cells).encode() for name, cells in columns.items() if name != "id")
        return cls(today, _digest(*values), columns)

    @cached_property
    def outcome_days(self) -> Days:
        verdicts = zip(self.columns["discharged"], self.columns["judged_complex"], strict=True)
        return days([day for day, judged in verdicts if judged is not None])


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()
