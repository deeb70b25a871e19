"""Closing a published card's bounds with the figures in the journal's table."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

from django.core.exceptions import ValidationError
from django.db import transaction

from core.errors import Refused
from core.permissions import Actor
from governance.drafts import change_draft, locked
from governance.models import Proposal
from governance.vetting import FROM_THE_JOURNAL, cell_key, reach, span_of
from scoring import cards
from scoring.engine.card import Card, Factor, Level, Provenance
from scoring.engine.receipt import span

# PRONE-HP's paper has ten groups of doctors, and the register has three more.
_NOT_IN_THE_TABLE = [("ophthalmology",), ("dermatology",), ("other",)]


class DoesNotAddUp(Refused):
    """The figures cannot give the paper's maximum."""


@dataclass(frozen=True)
class Cell:
    """One that the published card has as a bound."""

    name: str
    factor: Factor
    bound: Level
    drafted: Level

    @property
    def completed(self) -> int | None:
        exact = self.drafted.low == self.drafted.high
        return self.drafted.low if exact and self.drafted.provenance in FROM_THE_JOURNAL else None

    @property
    def reference(self) -> str:
        """The level whose hazard ratio is 1."""
        nil = [level.label for level in self.factor.levels if level.high == 0]
        return nil[-1] if nil else "No such issue"

    @property
    def has_own_row(self) -> bool:
        return self.bound.when.get("specialty") not in _NOT_IN_THE_TABLE


@dataclass(frozen=True)
class Figure:
    """What the journal prints for a cell. With neither, the cell is a bound again."""

    points: int | None = None
    hazard_ratio: float | None = None


class Table:
    """A draft beside the published card."""

    def __init__(self, card: Card) -> None:
        if card.slug not in cards.SCALES:
            raise Refused(f"{card.name} has no cells to complete from a journal.")
        self.card, self.scale = card, cards.SCALES[card.slug]
        self.paper = cards.published(card.slug)

    @cached_property
    def cells(self) -> dict[str, Cell]:
        """Named by their place in the published card, which no edit moves."""
        drafted = {cell_key(f, level): level for f in self.card.factors for level in f.levels}
        return {
            f"{f}-{n}": Cell(f"{f}-{n}", factor, level, drafted[cell_key(factor, level)])
            for f, factor in enumerate(self.paper.factors, 1)
            for n, level in enumerate(factor.levels, 1)
            if level.low < level.high
            and not cards.spans_the_others(level)
            and cell_key(factor, level) in drafted
        }

    @property
    def still_open(self) -> int:
        return sum(cell.drafted.low < cell.drafted.high for cell in self.cells.values())

    @property
    def adds_up(self) -> bool:
        least, most = reach(self._journal)
        return least <= self.scale.maximum <= most

    @property
    def verdict(self) -> str:
        (least, most), published = reach(self._journal), self.scale.maximum
        found = f"The highest cells of the factors add up to {span(least, most)}"
        if self.adds_up:
            verb = "is" if least == most else "allows"
            return f"{found}, which {verb} the published maximum of {published}."
        gap = (
            f"{least - published} too many" if least > published else f"{published - most} too few"
        )
        parts = ", ".join(f"{factor.name} {span(*reach([factor]))}" for factor in self._journal)
        return (
            f"{found}, and the published maximum is {published}:"
            f" {'' if least == most else 'at least '}{gap}. They are: {parts}."
        )

    def filled(self, figures: Mapping[str, Figure]) -> "Table":
        levels, errors = {}, {}
        for name, figure in figures.items():
            try:
                if (cell := self.cells.get(name)) is None:
                    raise Refused("This draft has no such open cell.")
                levels[cell_key(cell.factor, cell.bound)] = self._level(cell, figure)
            except Refused as error:
                errors[name] = str(error)
        if errors:
            raise ValidationError(errors)
        return Table(self.card.but(factors=[_with(each, levels) for each in self.card.factors]))

    @cached_property
    def _journal(self) -> list[Factor]:
        """The paper's table as far as it is known, whatever the agency has changed besides."""
        known = {
            cell_key(cell.factor, cell.bound): cell.drafted
            for cell in self.cells.values()
            if cell.completed is not None
        }
        return [_with(factor, known) for factor in self.paper.factors]

    def _level(self, cell: Cell, figure: Figure) -> Level:
        points, ratio, bound = figure.points, figure.hazard_ratio, cell.bound
        source, said = Provenance.PRINTED, f"{points}"
        if ratio is not None:
            if not 0 < ratio < math.inf:
                raise Refused("A hazard ratio is a number above 0.")
            derived = self.scale.points(ratio)
            said = f"A hazard ratio of {ratio:g} against “{cell.reference}” gives {derived}"
            if points is None:
                points, source = derived, Provenance.DERIVED
            elif points != derived:
                raise Refused(f"{said}, and not {points}. Give one of the two.")
            said += ", which"
        if points is None:
            reopened = cell.drafted.but(points=bound.points, provenance=bound.provenance)
            return cell.drafted if cell.completed is None else reopened
        if not bound.low <= points <= bound.high:
            raise Refused(f"{said} is outside this cell's bounds of {span(bound.low, bound.high)}.")
        if points == cell.completed and ratio is None:
            return cell.drafted
        return cell.drafted.but(points=points, provenance=source)


def _with(factor: Factor, changed: Mapping[Hashable, Level]) -> Factor:
    levels = [changed.get(cell_key(factor, level), level) for level in factor.levels]
    before, after = span_of(factor.levels), span_of(levels)
    return factor.but(
        levels=[
            level.but(points=after)
            if cards.spans_the_others(level) and (level.low, level.high) == before != after
            else level
            for level in levels
        ]
    )


@transaction.atomic
def complete_draft(
    *,
    actor: Actor,
    proposal_id: int,
    revision: int,
    figures: Mapping[str, Figure],
    despite_maximum: bool = False,
) -> Proposal:
    table = Table(locked(actor, proposal_id, revision).card).filled(figures)
    if not table.adds_up and not despite_maximum:
        raise DoesNotAddUp(table.verdict)
    return change_draft(actor=actor, proposal_id=proposal_id, revision=revision, card=table.card)
