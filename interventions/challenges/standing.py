"""What a statement would say now, whether it may be issued, and which issued ones still hold."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from core.permissions import Actor
from interventions import telling
from interventions.documents.statement import Contents
from interventions.models import Statement
from practitioners.models import Practitioner
from scoring.selectors import score_sheet

MERGED = "This record was merged into another. Issue the statement from the one that was kept."
WITHHELD = "You may not see all that lies behind this score, so you cannot issue its statement."
PENDING = "A change is being scored. Try again in a moment."
UNSCORED = "The leading scorecard does not apply to this practitioner, so there is no score."


@dataclass(frozen=True)
class Standing:
    """`parts` and `contents` hold nothing that the person who asked may not see."""

    obstacle: str | None
    parts: list[telling.Part]
    contents: Contents | None = None

    @property
    def confirmable(self) -> list[telling.Part]:
        return telling.confirmable(self.parts)


def standing_of(actor: Actor, practitioner: Practitioner) -> Standing:
    if practitioner.merged_into_id:
        return Standing(MERGED, [])
    # The complaints are read first. Under the practitioner's lock, any change to them that the
    # score lacks must then still show as pending.
    parts = telling.parts(practitioner)
    sheet = score_sheet(actor, practitioner)
    if sheet.withhold_history:
        return Standing(WITHHELD, [])
    if sheet.pending:
        return Standing(PENDING, parts)
    score = sheet.leading
    if not (score and score.moment and score.receipt):
        return Standing(UNSCORED, parts)
    contents = Contents(practitioner, score.version, score.moment.pattern, score.receipt, parts)
    return Standing(telling.untold(parts), parts, contents)


class Checked(NamedTuple):
    statement: Statement
    out_of_date: list[str]


def checked(actor: Actor, statements: Iterable[Statement]) -> list[Checked]:
    """Each with what has changed since it was issued. They come from `in_full`."""
    now = cache(lambda practitioner: standing_of(actor, practitioner))
    return [Checked(each, _changes(each, now(each.practitioner))) for each in statements]


def _changes(statement: Statement, now: Standing) -> list[str]:
    if now.contents is None:
        return {
            MERGED: ["The record has been merged into another."],
            UNSCORED: ["The scorecard no longer applies."],
            PENDING: ["A change is being scored, so it may no longer hold."],
        }.get(now.obstacle or "", [])
    if now.contents.are_in(bytes(statement.copy)):
        return []
    changes = []
    if now.contents.version != statement.version:
        changes.append(f"{now.contents.version} is now in force.")
    if now.contents.score_in_words != statement.score_in_words:
        changes.append(f"The score is now {now.contents.score_in_words}.")
    listed = statement.references
    counted = [part.complaint.reference for part in now.parts]
    if dropped := [reference for reference in listed if reference not in counted]:
        changes.append(f"No longer counted: {', '.join(dropped)}.")
    if added := [reference for reference in counted if reference not in listed]:
        changes.append(f"Counted since: {', '.join(added)}.")
    return changes or ["A detail of the register entry, a complaint or the points has changed."]
