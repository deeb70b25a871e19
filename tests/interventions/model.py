"""PRONE, the flag rule and the holds in plain Python. It imports nothing of the product's."""

from calendar import monthrange
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

NONE, REVIEW, LETTER, CME, REFERRAL = range(5)
TIERS = ["", "review", "letter", "cme", "referral"]
FOR_THE_NTH = [0, 0, 1, 2, 4, 5, 5, 6, 6, 7, 11]
FOR_TRAITS = {"female": 0, "male": 2, "radiology": 0, "general_practice": 2, "plastic_surgery": 6}


def months_after(day, months):
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


@dataclass(eq=False)
class Case:
    record: object
    received: date
    told: bool
    issue: str = "treatment"
    counts: bool = True

    def _repr_pretty_(self, printer, cycle):
        printer.text(f"<complaint {self.record.pk}, received {self.received}>")


class Standing(NamedTuple):
    score: int | None
    tier: int
    cases: frozenset


@dataclass(eq=False)
class Doctor:
    record: object
    points: int
    cases: list = field(default_factory=list)
    scored: Standing | None = None  # as the worker last found them
    decided: Standing | None = None
    queue: int = NONE
    dispute: int | None = None

    def _repr_pretty_(self, printer, cycle):
        printer.text(f"<doctor {self.record.pk}>")

    def standing(self, today):
        counted = frozenset(case for case in self.cases if case.counts)
        if not counted:
            return Standing(None, NONE, counted)
        days = sorted(case.received for case in counted)
        score = self.points + FOR_THE_NTH[min(len(days), 10)]
        if len(days) > 1:
            score += sum(days[-1] < months_after(days[-2], months) for months in [6, 12])
        tier = REFERRAL if score >= 12 else CME if score >= 5 else LETTER if score >= 3 else NONE
        recent = today < months_after(days[-1], 24)
        return Standing(score, tier if recent else NONE, counted)

    def rescore(self, today):
        now, before = self.standing(today), self.decided
        if self.queue or not before or now.tier > before.tier or now.cases - before.cases:
            self.queue = max(self.queue, now.tier)
        self.scored = now


@dataclass(eq=False)
class Letter:
    id: int
    facts: dict
    queued: bool = False


@dataclass(eq=False)
class Course:
    id: int
    doctor: Doctor
    tier: int
    stage: str
    due: date
    cases: frozenset = frozenset()
    decided_tier: int = NONE
    # What a change is measured from.
    known_facts: dict = field(default_factory=dict)
    known_tier: int = NONE
    corrected: bool = False
    asked: frozenset = frozenset()  # the complaints in its last letter to have gone
    letter: Letter | None = None  # approved, and neither gone nor withdrawn

    def _repr_pretty_(self, printer, cycle):
        printer.text(
            f"<{TIERS[self.tier]} {self.id} of doctor {self.doctor.record.pk}, {self.stage}>"
        )

    @classmethod
    def start(cls, pk, doctor, tier, today):
        stage = {REVIEW: "reviewing", REFERRAL: "proposed"}.get(tier, "drafting")
        return cls(pk, doctor, tier, stage, today + timedelta(days=90))

    @property
    def facts(self):
        return {case: (case.received, case.issue) for case in self.cases if case.counts}

    def join(self, standing):
        self.cases |= standing.cases
        seen = {case: facts for case, facts in self.facts.items() if case in standing.cases}
        self.known_facts = seen | self.known_facts
        self.decided_tier = self.known_tier = standing.tier
        self.lapse_approval()

    def lapse_approval(self):
        if self.stage == "approved":
            self.stage = "replied"

    @property
    def unasked(self):
        noticed = self.stage in {"awaiting_reply", "replied", "approved"}
        return noticed and self.facts.keys() - self.asked

    def has_changed(self, today):
        return self.facts != self.known_facts or self.doctor.standing(today).tier < self.known_tier

    def rescore(self, today):
        self.corrected |= self.has_changed(today)
        self.known_facts = self.facts
        self.known_tier = min(self.doctor.standing(today).tier, self.decided_tier)

    def hold(self, today):
        reasons = {
            "no grounds": not self.facts,
            "disputed": self.doctor.dispute,
            "corrected": self.corrected,
            "not yet rescored": self.has_changed(today),
        }
        return next((reason for reason, applies in reasons.items() if applies), None)

    def bar_to_letter(self, today):
        """Why its letter may be neither approved nor sent."""
        reasons = {
            "untold": not all(case.told for case in self.facts),
            "out of date": self.letter and self.letter.facts != self.facts,
            "too late": (self.tier, self.stage) == (CME, "drafting") and self.due <= today,
        }
        found = (reason for reason, applies in reasons.items() if applies)
        return self.hold(today) or next(found, None)

    def sent(self):
        self.letter, self.asked = None, frozenset(self.letter.facts)
        self.stage = {LETTER: "completed", CME: "studying", REFERRAL: "awaiting_reply"}[self.tier]
