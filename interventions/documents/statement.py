"""The statement that a practitioner is given of their own score.

Of a complaint it reads only the reference, the date and this person's own issues.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.utils import timezone

from accounts.models import User
from audit.services import rows_digest
from correspondence import pdf
from correspondence.report import (
    Block,
    Bullets,
    Column,
    Facts,
    Figures,
    Heading,
    Report,
    Table,
    Text,
)
from correspondence.sheet import long_date
from interventions.documents.scores import receipt_blocks, risk_blocks
from interventions.documents.wording import NOT_RECORDED, counted, issues_of, name_of
from interventions.telling import Part
from interventions.vocabulary import CME, LETTER, REFERRAL, REVIEW
from practitioners.models import Practitioner
from scoring.engine.practitioners import PROFILE_FIELDS
from scoring.engine.receipt import Receipt, span
from scoring.engine.tiers import TIERS
from scoring.models import Pattern, Version, describe

MEANINGS = {
    REVIEW: "Reading the history of complaints, and recording a finding.",
    LETTER: "Writing to you about the complaints.",
    CME: "Asking you to complete a course of continuing medical education (CME).",
    REFERRAL: "Proposing a referral to the regulator. You would be invited to reply first, and a"
    " second supervisor would have to approve it.",
}
COMPLAINT_COLUMNS = [Column("Reference", 26), Column("Received", 26), Column("Issues", 48)]
TIER_COLUMNS = [Column("Tier", 16), Column("Score", 18), Column("A supervisor considers", 66)]
DISPUTING = [
    "Write to the agency, and give your registration number and the date of this statement.",
    "Say what you believe is wrong. It may be a detail from the register, a complaint that is not"
    " about you or is counted twice, a date or an issue, or the way that the points were applied.",
    "Once the agency has recorded your dispute, any action on this score is held until a"
    " supervisor has answered it, with reasons.",
    "If a record is corrected, the score is worked out again, and any action that rested on it is"
    " reviewed.",
]


@dataclass(frozen=True)
class Contents:
    """All that a statement says about its practitioner."""

    practitioner: Practitioner
    version: Version
    pattern: Pattern
    receipt: Receipt
    parts: Sequence[Part]

    @property
    def score_in_words(self) -> str:
        return describe(self.receipt.score, self.receipt.score_max, self.receipt.tier)

    @property
    def details(self) -> list[tuple[str, str]]:
        """Those of the register's that the card reads."""
        card, person = self.version.card, self.practitioner
        rows = [
            (card.timeline.FACTS[name].label, getattr(person, f"get_{name}_display")())
            for name in PROFILE_FIELDS
            if name in card.facts
        ]
        if "age" in card.facts:
            born = person.born
            rows.append(("Born", long_date(born) if isinstance(born, date) else born))
        return [(label, value or NOT_RECORDED) for label, value in rows]

    @property
    def complaints(self) -> list[list[str]]:
        return [
            [part.complaint.reference, long_date(part.complaint.received), issues_of(part)]
            for part in self.parts
        ]

    @cached_property
    def fingerprint(self) -> str:
        person = self.practitioner
        points = [(each.factor, each.level, each.points) for each in self.receipt.lines]
        said = [person.name, person.address, self.version.pk, self.receipt.tier, points]
        return rows_digest([ascii([said, self.details, self.complaints]).encode()])

    def are_in(self, copy: bytes) -> bool:
        """Whether an issued PDF says the same. Each has its fingerprint among its properties."""
        return self.fingerprint.encode() in copy


def render(issuer: User, contents: Contents) -> bytes:
    person, today = contents.practitioner, long_date(timezone.localdate())
    report = Report(
        title="Statement of your score",
        subtitle=f"Private and confidential. As it stood on {today}.",
        blocks=list(_blocks(issuer, contents)),
        footer=f"Statement for {person.registration_number}, {today}",
        keywords=contents.fingerprint,
    )
    return pdf.render_report(report)


def _blocks(issuer: User, contents: Contents) -> Iterator[Block]:
    person, receipt, card = contents.practitioner, contents.receipt, contents.version.card
    address = ", ".join(filter(None, person.address.splitlines()))
    about = [
        ("For", person.name),
        ("Registration number", person.registration_number),
        ("Address", address),
        ("Scorecard", str(contents.version)),
        ("Issued by", name_of(issuer)),
    ]
    yield Facts([(label, value) for label, value in about if value])
    yield Figures(
        [
            ("Your score", span(receipt.score, receipt.score_max)),
            ("Tier", TIERS.get(receipt.tier, "None")),
            ("Complaints counted", str(len(contents.parts))),
        ]
    )
    yield Text(
        "The agency uses a scorecard to choose whose history of complaints a supervisor should"
        " look at. This statement shows your score, the records behind it and how to dispute it.\n"
        "A score is not a finding against you, and nothing is done on a score alone. A supervisor"
        " reads the history, decides whether to act, and records the reasons. They may do less or"
        " more than the tier suggests, or nothing."
    )
    yield Heading("How your score adds up")
    yield Text(f"The scorecard follows a published paper: {card.citation}.")
    yield from receipt_blocks(receipt)
    yield Heading("The details used from the register")
    yield Facts(contents.details) if contents.details else Text("This scorecard uses none.")
    yield Heading("The complaints counted")
    yield from _complaints(contents)
    yield Heading("What the tier means")
    yield from _tiers(receipt)
    yield Heading("The published risk, and its limits")
    yield from risk_blocks(card, receipt)
    yield Heading("How to dispute this score")
    yield Bullets(DISPUTING)


def _complaints(contents: Contents) -> Iterator[Block]:
    if not contents.parts:
        yield Text("No complaint counts towards your score.")
        return
    yield Text(
        f"The scorecard was given {counted(len(contents.parts), 'complaint')}. A complaint counts"
        " whatever its outcome, unless it is excluded as a duplicate, misattributed or vexatious."
        " Where a factor names a period, only the complaints in that period affect it."
    )
    yield Table(COMPLAINT_COLUMNS, contents.complaints)


def _tiers(receipt: Receipt) -> Iterator[Block]:
    if not receipt.thresholds:
        yield Text("This scorecard has no tiers for your profession, so it suggests no action.")
        return
    if receipt.tier:
        yield Text(f"Your score is in the {TIERS[receipt.tier]} tier.")
    else:
        why = receipt.no_tier_because or "it is below the lowest threshold"
        yield Text(f"Your score is in no tier, because {why}. It suggests no action.")
    rows = [
        [TIERS[each.tier], f"{each.at_least} or more", MEANINGS[each.tier]]
        for each in receipt.thresholds
    ]
    yield Table(TIER_COLUMNS, rows)
